-- Layers that show values as they are given: points, lines, functions and bands.

local Layer = require "vela.plot.layer"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local style = require "vela.plot.style"

local series = {}

local NAN, CURVE_POINTS, CROWD, MOST_CATEGORIES = 0 / 0, 241, 150, 28

---@param layer vela.Layer
---@param name "x_error"|"y_error"
---@param count integer
---@return number[] minus
---@return number[] plus
local function errors(layer, name, count)
  local given = layer.options[name] or NAN ---@type any
  local is_lopsided = type(given) == "table" and (given.minus or given.plus)
  local sides = is_lopsided and { given.minus or 0, given.plus or 0 } or { given, given }
  local both = list.map(sides, function(side)
    local sizes = layer:_numbers(name, count, side)
    for i, size in ipairs(sizes) do
      if size < 0 then fail("%s of plot.points is negative in row %d: %g", name, i, size) end
    end
    return sizes
  end)
  return both[1], both[2]
end

---@class vela.PointsOptions: vela.LayerOptions
---@field x vela.Values|number the horizontal positions
---@field y vela.Values|number the vertical positions
---@field x_error? vela.Values|number|{ minus: vela.Values, plus: vela.Values } the lengths of horizontal bars
---@field y_error? vela.Values|number|{ minus: vela.Values, plus: vela.Values } the lengths of vertical bars
---@field shape? "circle"|"square"|"triangle"|"diamond"|"cross"|"plus" the next of the first four by default
---@field open? boolean draws the outline only
---@field size? number relative to the usual size
---@field colour_by? vela.Values colours each point: numbers by a colour bar, and text or booleans by a legend

---@param options vela.PointsOptions
---@param name string a column of text or booleans
---@return vela.Layer[] layers one for each of its values
local function by_category(options, name)
  local labels = list.map(options.data:column(name), function(value)
    return value == nil and "missing" or tostring(value)
  end)
  local categories = list.keys(list.positions(labels))
  if #categories > MOST_CATEGORIES then
    fail('colour_by can tell %d values apart, but "%s" has %d', MOST_CATEGORIES, name, #categories)
  end
  return list.map(categories, function(category)
    local rows = list.filter(list.numbers(#labels), function(i) return labels[i] == category end)
    local own = list.merged(options, { data = options.data:take(rows),
      label = options.data:column(name):kind() == "text" and category or ("%s: %s"):format(name, category) })
    own.colour_by = nil
    return series.points(own)
  end)
end

---Points, with error bars if errors are given. Rows with a missing position are left out, with a note.
---@param options vela.PointsOptions
---@return vela.Layer layer or a list of them, if text or booleans colour it
function series.points(options)
  local layer = Layer._new("points", options, { "x", "y", "x_error", "y_error", "shape", "open", "size", "colour_by" })
  local by = options.colour_by
  if by and options.colour then fail "plot.points takes colour or colour_by, not both" end
  local kind = type(by) == "string" and options.data and options.data:column(by):kind()
  if kind == "text" or kind == "boolean" then return by_category(options, by --[[@as string]]) end
  local x = layer:_numbers "x"
  local y = layer:_numbers("y", #x)
  local left, right = errors(layer, "x_error", #x)
  local below, above = errors(layer, "y_error", #x)
  local shades = by and layer:_numbers("colour_by", #x)
  if shades then
    y = list.map(y, function(value, i) return value + 0 * shades[i] end) -- a point with no colour is left out
    layer.colour = style.colour "grey"
  end
  x, y, left, right, below, above, shades = layer:_complete(x, y, left, right, below, above, shades)
  local crowded = #x > CROWD
  local bars = { kind = "line", x = {}, y = {}, bars = true, width = crowded and style.THIN or 0.9,
    opacity = (options.opacity or 1) * (crowded and 0.35 or 1) }
  local function add_bar(x1, y1, x2, y2)
    if x1 + y1 + x2 + y2 ~= x1 + y1 + x2 + y2 then return end
    table.move({ x1, x2, NAN }, 1, 3, #bars.x + 1, bars.x)
    table.move({ y1, y2, NAN }, 1, 3, #bars.y + 1, bars.y)
  end
  for i = 1, #x do
    add_bar(x[i] - left[i], y[i], x[i] + right[i], y[i])
    add_bar(x[i], y[i] - below[i], x[i], y[i] + above[i])
  end
  return layer:_add(bars, { kind = "points", x = x, y = y, shape = options.shape, open = options.open,
    size = options.size or crowded and 0.6 or 1, opacity = options.opacity, shades = shades })
end

---@class vela.LineStyle: vela.LayerOptions
---@field width? number in points
---@field dash? "solid"|"dashed"|"dotted"|"dash-dot" solid by default

---@class vela.LineOptions: vela.LineStyle
---@field x vela.Values the horizontal positions
---@field y vela.Values|number the vertical positions

---A line through points in their order, broken where a value is missing.
---@param options vela.LineOptions
---@return vela.Layer
function series.line(options)
  local layer = Layer._new("line", options, { "x", "y", "width", "dash" })
  local x = layer:_numbers "x"
  return layer:_add(layer:_line(x, layer:_numbers("y", #x), { flush = "x" }))
end

---@param low number
---@param high number
---@param log boolean
---@return number[]
local function grid(low, high, log)
  if not log or low <= 0 then return list.even_edges(low, high, CURVE_POINTS - 1) end
  local x = list.generate(CURVE_POINTS - 1, function(i) return low * (high / low) ^ ((i - 1) / (CURVE_POINTS - 1)) end)
  return list.join(x, { high })
end

---Lets a layer sample functions over its own range, or else over the plot's.
---@param layer vela.Layer
---@param strokes fun(x: number[], sample: fun(name: string): number[]): vela.Stroke[]
---@return vela.Layer
local function sampled(layer, strokes)
  if layer.options.range then layer:_add { kind = "line", x = { Layer._pair(layer.options.range, "range") },
    y = { NAN, NAN }, flush = "x" } end
  function layer.across(low, high, log)
    local range = layer.options.range or { low, high }
    local x = grid(range[1], range[2], log)
    return strokes(x, function(name)
      local f = layer.options[name]
      if type(f) ~= "function" then return layer:_numbers(name, #x, f) end
      return layer:_numbers(name, #x, list.map(x, function(at) return f(at) or NAN end))
    end)
  end
  return layer
end

---@class vela.CurveOptions: vela.LineStyle
---@field f? fun(x: number): number? the function, which may also be given as the first item
---@field range? number[] where to draw it; by default, across the plot

---The graph of a function: `plot.curve { math.sin, range = { 0, 6 } }`. It breaks where there is no finite value.
---@param options vela.CurveOptions|function
---@return vela.Layer
function series.curve(options)
  local layer = Layer._new("curve", options, { "f", "range", "width", "dash" }, "f")
  if type(layer.options.f) ~= "function" then
    fail("plot.curve needs a function, not %s", check.describe(layer.options.f))
  end
  return sampled(layer, function(x, sample) return { layer:_line(x, sample "f") } end)
end

---@class vela.BandOptions: vela.LayerOptions
---@field x? vela.Values positions for `lower` and `upper`; alone, the two ends of a vertical strip
---@field y? number[] the two ends of a horizontal strip
---@field lower? vela.Values|number|fun(x: number): number the lower edge
---@field upper? vela.Values|number|fun(x: number): number the upper edge
---@field range? number[] where to draw edges that are functions; by default, across the plot

---A shaded band between two edges, or a strip right across the plot: `plot.band { y = { 66.9, 67.9 } }`.
---@param options vela.BandOptions
---@return vela.Layer
function series.band(options)
  local layer = Layer._new("band", options, { "x", "y", "lower", "upper", "range" })
  options = layer.options
  local function between(x, lower, upper, flush)
    local fill = { kind = "fill", x = {}, y = {}, opacity = options.opacity or 0.25, flush = flush }
    local rows = list.filter(list.map(x, function(at, i) return { at, lower[i], upper[i] } end), function(row)
      return row[1] == row[1] and row[2] == row[2] and row[3] == row[3]
    end)
    for i, row in ipairs(rows) do
      local back = 2 * #rows + 1 - i
      fill.x[i], fill.y[i], fill.x[back], fill.y[back] = row[1], row[2], row[1], row[3]
    end
    return fill
  end
  local everywhere = { -math.huge, math.huge }
  if not options.lower and not options.upper then
    if (options.x == nil) == (options.y == nil) then fail "plot.band needs lower and upper, or the ends of x or y" end
    local x = options.x and { Layer._pair(options.x, "x of a strip") } or everywhere
    local y = options.y and { Layer._pair(options.y, "y of a strip") } or everywhere
    return layer:_add(between(x, { y[1], y[1] }, { y[2], y[2] }))
  end
  if not options.x then
    return sampled(layer, function(x, sample) return { between(x, sample "lower", sample "upper") } end)
  end
  local x = layer:_numbers "x"
  return layer:_add(between(x, layer:_numbers("lower", #x), layer:_numbers("upper", #x), "x"))
end

return series
