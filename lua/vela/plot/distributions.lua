-- Layers that show how values are distributed: histograms, smoothed densities and contours.

local Layer = require "vela.plot.layer"
local check = require "vela.base.check"
local column_math = require "vela.core.column_math"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local style = require "vela.plot.style"
local surface = require "vela.core.surface"

local distributions = {}

local NAN, MOST_BINS, FEWEST_EVENED = 0 / 0, 10000, 1000

---Draws of one weight that stand for weighted ones: each is repeated in proportion to its weight, in its place.
---@param shares number[] the weights
---@param values number[]
---@return number[]
local function evened(shares, values)
  local count, total = math.max(#values, FEWEST_EVENED), list.sum(shares)
  local passed, drawn = 0, {}
  for i, share in ipairs(shares) do
    passed = passed + share
    while #drawn + 0.5 < count * passed / total do drawn[#drawn + 1] = values[i] end
  end
  return drawn
end

---The complete rows of a layer's draws, all of one weight.
---@param layer vela.Layer
---@param shares number[]? a chain's weights
---@param x number[]
---@param y? number[]
---@return number[] x
---@return number[] y
local function draws_of(layer, shares, x, y)
  if not shares then return layer:_complete(x, y) end
  x, y, shares = layer:_complete(x, y or x, shares)
  return evened(shares, x), evened(shares, y)
end

---Equal bins; their number follows Freedman and Diaconis unless it is given.
---@param values number[]
---@param options table
---@return number[]
local function equal_edges(values, options)
  local sorted = list.join(values)
  table.sort(sorted)
  local n, low, high = #sorted, sorted[1] or 0, sorted[#sorted] or 1
  if options.range then
    low, high = Layer._pair(options.range, "range")
    if low >= high then fail "the range of plot.histogram must rise" end
  elseif low == high then
    low, high = low - math.max(0.5, 1e-3 * math.abs(low)), high + math.max(0.5, 1e-3 * math.abs(high))
  end
  local width = n > 0 and 2 * (sorted[n - n // 4] - sorted[1 + n // 4]) / n ^ (1 / 3) or 0
  local bins = options.bins or math.ceil(math.max(5, math.min(80, (high - low) / width)))
  return list.even_edges(low, high, check.count(bins, "bins", 1, MOST_BINS))
end

---Swaps a layer's axes if it is to be horizontal.
---@param layer vela.Layer
---@return vela.Layer
local function turned(layer)
  if not layer.options.horizontal then return layer end
  layer.names = { y = layer.names.x }
  for _, stroke in ipairs(layer.strokes) do
    stroke.x, stroke.y, stroke.flush, stroke.floor = stroke.y, stroke.x, stroke.flush and "y", stroke.floor and "x"
  end
  return layer
end

---@class vela.HistogramOptions: vela.LineStyle
---@field values? vela.Values the values, which may also be given as the first item
---@field bins? integer|number[] how many, or their edges
---@field range? number[] the span of the bins; by default, that of the values
---@field weights? vela.Values|number what each value counts for; by default 1, or a chain's weights
---@field density? boolean divides by the bin width and the total weight, that outside the bins included
---@field filled? boolean false draws the outline only
---@field horizontal? boolean puts the values along the y axis

---A histogram.
---@param options vela.HistogramOptions|vela.Values
---@return vela.Layer
function distributions.histogram(options)
  local layer = Layer._new("histogram", options,
    { "values", "bins", "range", "weights", "density", "filled", "horizontal", "width", "dash" }, "values")
  options = layer.options
  local values = layer:_numbers "values"
  local shares = not options.weights and layer:_weights "values"
  local weights = layer:_numbers("weights", #values, options.weights or shares or 1)
  values, weights = layer:_complete(values, weights)
  local edges = type(options.bins) == "table" and layer:_numbers "bins"
    or equal_edges(shares and evened(weights, values) or values, options)
  for i = 2, math.max(2, #edges) do
    local rises = edges[i] and edges[i] > edges[i - 1]
    if not rises then fail "the bins of plot.histogram need two or more rising edges" end
  end
  local sums, total = {}, 0
  for i, value in ipairs(values) do
    local bin = list.bin_of(edges, value) or 0
    sums[bin], total = (sums[bin] or 0) + weights[i], total + weights[i]
  end
  local x, y = { edges[1] }, { 0 }
  for bin = 1, #edges - 1 do
    local height = sums[bin] or 0
    if sums[bin] and options.density then height = height / (total * (edges[bin + 1] - edges[bin])) end
    x[2 * bin], y[2 * bin], x[2 * bin + 1], y[2 * bin + 1] = edges[bin], height, edges[bin + 1], height
  end
  x[#x + 1], y[#y + 1] = edges[#edges], 0
  if options.filled ~= false then layer:_add { kind = "fill", x = x, y = y, opacity = options.opacity or 0.25 } end
  return turned(layer:_add(layer:_line(x, y, { width = 1, floor = "y" })))
end

---Hard bounds as `vela.core.surface` takes them.
---@param values number[]
---@param bounds any
---@param what string
---@param a number with `b`, picks the axis
---@param b number
---@return number[]
local function walls(values, bounds, what, a, b)
  local low, high = Layer._pair(bounds or {}, what, true)
  if not (low or high) then return {} end
  local totals = column_math.totals(values)
  for _, value in ipairs { totals.min, totals.max } do
    if low and value < low or high and value > high then fail("the value %g lies outside %s", value, what) end
  end
  return list.join(low and { -a, -b, -low } or {}, high and { a, b, high } or {})
end

---@class vela.DensityLayerOptions: vela.LineStyle
---@field values? vela.Values the values, which may also be given as the first item
---@field bounds? number[] hard limits that the curve must respect; either may be false
---@field filled? boolean|number[] shades under the curve, or only between two values
---@field horizontal? boolean puts the values along the y axis

---The smoothed probability density of values. Values that are all equal give a vertical line.
---@param options vela.DensityLayerOptions|vela.Values
---@return vela.Layer
function distributions.density(options)
  local layer = Layer._new("density", options, { "values", "bounds", "filled", "horizontal", "width", "dash" },
    "values")
  options = layer.options
  local values, shares = options.values, layer:_weights "values" ---@type any, any
  if shares or not Layer._is_clean(values) then values = draws_of(layer, shares, layer:_numbers "values") end
  local curve = surface.curve(values, walls(values, options.bounds, "bounds", 1, 0))
  if curve and options.filled then
    local low, high = -math.huge, math.huge
    if options.filled ~= true then low, high = Layer._pair(options.filled, "filled") end
    local x = list.map(curve.x, function(at) return math.max(low, math.min(high, at)) end)
    local y = list.map(x, function(at)
      local i = list.bin_of(curve.x, at)
      return i and curve.y[i] + (curve.y[i + 1] - curve.y[i]) * (at - curve.x[i]) / (curve.x[i + 1] - curve.x[i]) or 0
    end)
    layer:_add { kind = "fill", x = list.join({ x[1] }, x, { x[#x] }), y = list.join({ 0 }, y, { 0 }),
      opacity = options.opacity or 0.25 }
  end
  return turned(layer:_add(curve and layer:_line(curve.x, curve.y, { flush = "x", floor = "y" })
    or layer:_line({ values[1], values[1] }, { -math.huge, math.huge })))
end

---All the loops of one level as one path.
---@param loops vela.Path[]
---@param joint_x number? with `joint_y`, the point that comes between loops
---@param joint_y number?
---@return number[] x
---@return number[] y
local function joined(loops, joint_x, joint_y)
  local x, y = {}, {}
  for _, loop in ipairs(loops) do
    x = list.join(x, loop.x, { loop.x[1], #loops > 1 and joint_x or nil })
    y = list.join(y, loop.y, { loop.y[1], #loops > 1 and joint_y or nil })
  end
  return x, y
end

---@class vela.ContoursOptions: vela.LineStyle
---@field x vela.Values the draws' first coordinate
---@field y vela.Values their second
---@field levels? number[] the fraction of the draws inside each contour; 0.68 and 0.95 by default
---@field x_bounds? number[] hard limits of x that no contour may cross; either may be false
---@field y_bounds? number[] the same for y
---@field order? "x<y"|"x>y" a hard limit along the diagonal
---@field filled? boolean false draws the outlines only

---Smoothed contours that hold given fractions of the draws. If x or y does not vary, the draws are shown instead.
---@param options vela.ContoursOptions
---@return vela.Layer
function distributions.contours(options)
  local layer = Layer._new("contours", options,
    { "x", "y", "levels", "x_bounds", "y_bounds", "order", "filled", "width", "dash" })
  local x, y, shares = options.x, options.y, layer:_weights "x" or layer:_weights "y" ---@type any, any, any
  if shares or not (Layer._is_clean(x) and Layer._is_clean(y) and #x == #y) then
    x = layer:_numbers "x"
    x, y = draws_of(layer, shares, x, layer:_numbers("y", #x))
  end
  local levels = layer:_numbers("levels", nil, options.levels or { 0.68, 0.95 })
  if #levels == 0 or #list.filter(levels, function(level) return level > 0 and level < 1 end) < #levels then
    fail "the levels of plot.contours must be fractions between 0 and 1, such as { 0.68, 0.95 }"
  end
  table.sort(levels, function(a, b) return a > b end)
  local diagonals = { ["x<y"] = { 1, -1, 0 }, ["x>y"] = { -1, 1, 0 } }
  local found = surface.contours(x, y, list.join(walls(x, options.x_bounds, "x_bounds", 1, 0),
    walls(y, options.y_bounds, "y_bounds", 0, 1), diagonals[style.choice(options.order, diagonals, "order")]), levels)
  if not found then
    return layer:_add { kind = "points", x = list.slice(x, 1), y = list.slice(y, 1), size = 0.4, shape = "circle" }
  end
  for i, loops in ipairs(found) do
    -- Going back to the first point after each loop encloses nothing more, and leaves the holes empty.
    local fill_x, fill_y = joined(loops, loops[1] and loops[1].x[1], loops[1] and loops[1].y[1])
    if options.filled ~= false then
      layer:_add { kind = "fill", x = fill_x, y = fill_y, opacity = (options.opacity or 0.4) * i / #found }
    end
    local line_x, line_y = fill_x, fill_y
    if loops[2] then line_x, line_y = joined(loops, NAN, NAN) end
    layer:_add(layer:_line(line_x, line_y, { width = options.filled == false and 1.1 or 0.7 }))
  end
  return layer
end

return distributions
