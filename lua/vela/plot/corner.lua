-- Corner plots: each parameter's density, and the contours of each pair.

local Layer = require "vela.plot.layer"
local Plot = require "vela.plot.plot"
local Samples = require "vela.plot.samples"
local annotations = require "vela.plot.annotations"
local check = require "vela.base.check"
local distributions = require "vela.plot.distributions"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

local corner = {}

local OPTIONS = { "names", "populations", "labels", "colours", "truths", "levels", "title", "size" }

local MOST_NAMES, ROOMY = 60, 4
local MOST_IN_PRINT = 10 -- more panels a side are wider than a page, and are only ever shown reduced

---One fit, or one population of a fit.
---@class vela.Overlay
---@field samples vela.Samples
---@field columns table<string, string> the parameter that stands for each name
---@field shared table<string, boolean> names that its fit's populations have in common
---@field first boolean whether it is its fit's first population, which draws what is shared
---@field look table
---@field shared_look table
---@field label vela.Text?

---@param samples vela.Samples
---@param populations string[]
---@param name string
---@return string slot the name without one of these populations before it
local function slot_of(samples, populations, name)
  local population, slot = name:match "^(.*)%.([^.]+)$"
  return list.contains(populations, population) and not samples.quantities[slot] and slot or name
end

---@param sources vela.Samples[]
---@param options table
---@return vela.Overlay[]
local function overlays_of(sources, options)
  local overlays, populations = {}, options.populations or {}
  for i, samples in ipairs(sources) do
    for j = 1, math.max(1, #populations) do
      local index, population = #overlays + 1, populations[j]
      local own_label = population
      if #sources > 1 then own_label = (population and population .. ", " or "") .. "fit " .. i end
      local overlay = { samples = samples, columns = {}, shared = {}, first = j == 1,
        label = (options.labels or {})[index] or own_label or nil,
        look = { colour = (options.colours or {})[index] or style.nth(style.CYCLE, index),
          dash = style.nth(style.DASH_CYCLE, index) },
        shared_look = { colour = "grey", dash = style.nth(style.DASH_CYCLE, i) } }
      for _, name in ipairs(samples.names) do
        local slot = slot_of(samples, populations, name)
        if slot == name or name == population .. "." .. slot then overlay.columns[slot] = name end
        overlay.shared[name] = population ~= nil and slot == name
      end
      overlays[index] = overlay
    end
  end
  return overlays
end

---@param sources vela.Samples[]
---@param options table
---@return string[]
local function names_of(sources, options)
  local known, usual, owners = {}, {}, {}
  for _, samples in ipairs(sources) do
    local function slot(name) return slot_of(samples, options.populations or {}, name) end
    known = list.join(known, list.map(samples.names, slot))
    usual = list.join(usual, list.map(samples.usual, slot))
    owners = list.join(owners, list.map(samples.names, function(name) return name:match "^(.*)%." or "" end))
  end
  for _, population in ipairs(options.populations or {}) do
    if not list.contains(owners, population) then
      check.unknown("population", population, list.filter(owners, function(owner) return owner ~= "" end))
    end
  end
  local positions, names = list.positions(known), Samples._expand(sources, options.names) or list.distinct(usual)
  for _, name in ipairs(names) do
    if not positions[name] then check.unknown("parameter", name, known) end
  end
  if #names == 0 or #names > MOST_NAMES then
    fail("a corner plot takes 1 to %d parameters, not %d", MOST_NAMES, #names)
  end
  return names
end

---Nearly all the draws of every overlay, with a margin that stops at their priors' bounds.
---@param overlays vela.Overlay[]
---@param name string
---@param options table
---@return number[]
local function range_of(overlays, name, options)
  local low, high, tail = math.huge, -math.huge, (1 - math.max(0.95, table.unpack(options.levels or {}))) / 20
  for _, overlay in ipairs(overlays) do
    local parameter = overlay.columns[name]
    if parameter then
      local column, bounds = overlay.samples:_column(parameter), overlay.samples:_bounds(parameter)
      local from, to = column:quantile(tail), column:quantile(1 - tail)
      local margin = 0.1 * (to - from)
      low = math.min(low, math.max(from - margin, bounds[1] or -math.huge))
      high = math.max(high, math.min(to + margin, bounds[2] or math.huge))
    end
  end
  local truth = (options.truths or {})[name]
  local margin = high > low and 0.05 * (high - low) or math.max(1e-3, 0.1 * math.abs(low))
  if low == high then low, high = low - margin, high + margin end
  if truth and truth < low then low = truth - margin end
  if truth and truth > high then high = truth + margin end
  return { low, high }
end

---The overlays that draw these names, each with how it looks.
---@param overlays vela.Overlay[]
---@param x string
---@param y string
---@return { overlay: vela.Overlay, look: table }[]
local function drawn(overlays, x, y)
  return list.map(list.filter(overlays, function(overlay)
    local repeated = not overlay.first and overlay.shared[x] and overlay.shared[y]
    return overlay.columns[x] and overlay.columns[y] and not repeated
  end), function(overlay)
    return { overlay = overlay, look = overlay.shared[x] and overlay.shared[y] and overlay.shared_look or overlay.look }
  end)
end

---@param overlays vela.Overlay[]
---@param name string
---@param inches number of the panel
---@return vela.Layer[]
local function diagonal(overlays, name, inches)
  local layers, shown = {}, drawn(overlays, name, name)
  for i, entry in ipairs(shown) do
    local samples, parameter = entry.overlay.samples, entry.overlay.columns[name]
    local column = samples:_column(parameter)
    layers[2 * i - 1] = distributions.density { column, bounds = samples:_bounds(parameter), colour = entry.look.colour,
      dash = entry.look.dash, filled = { column:quantile(0.16), column:quantile(0.84) } }
    layers[2 * i] = annotations.label { (layout.measure(column:mean(), column:sd() or 0):gsub("^%-", "−")), x = 0.03,
      y = 1 + (7 + 10.5 * (#shown - i)) / (72 * inches), relative = true, size = 0.85,
      colour = #overlays > 1 and entry.look.colour ~= "grey" and entry.look.colour or "black" }
  end
  return layers
end

---@param overlays vela.Overlay[]
---@param x_name string
---@param y_name string
---@param levels number[]?
---@return vela.Layer[]
local function pair(overlays, x_name, y_name, levels)
  return list.map(drawn(overlays, x_name, y_name), function(entry)
    local samples, x, y = entry.overlay.samples, entry.overlay.columns[x_name], entry.overlay.columns[y_name]
    local first, second, order = samples.quantities[x], samples.quantities[y], nil
    if first.lower_name == y or second.upper_name == x then order = "x>y" end
    if first.upper_name == y or second.lower_name == x then order = "x<y" end
    return distributions.contours { x = samples:_column(x), y = samples:_column(y), levels = levels,
      x_bounds = samples:_bounds(x), y_bounds = samples:_bounds(y), colour = entry.look.colour, dash = entry.look.dash,
      order = order }
  end)
end

---Layers that draw nothing but their entries in a legend.
---@param overlays vela.Overlay[]
---@param names string[]
---@return vela.Layer[]
local function legend_entries(overlays, names)
  local function entry(label, look)
    local layer = Layer._new("corner", { label = label, colour = look.colour, dash = look.dash }, { "dash" })
    return layer:_add({ kind = "fill", x = {}, y = {}, opacity = 0.4 }, layer:_line({}, {}))
  end
  local first = overlays[1]
  local entries = list.map(overlays, function(overlay) return entry(overlay.label, overlay.look) end)
  if list.find(names, function(name) return first.shared[name] end) then
    entries[#entries + 1] = entry("shared", first.shared_look)
  end
  return entries
end

---@param options table
local function check_lists(options)
  for _, name in ipairs { "names", "populations", "labels", "colours", "truths", "levels" } do
    if options[name] ~= nil and type(options[name]) ~= "table" then fail("%s must be a list, in braces", name) end
  end
  for name, value in pairs(options.truths or {}) do check.number(value, "the true value of " .. name) end
end

---@class vela.CornerOptions
---@field names? string[] the parameters; by default, all but the host moduli
---@field populations? string[] overlays these populations, slot by slot; name a slot without its population
---@field labels? vela.Text[] for the legend, one an overlay
---@field colours? string[] one an overlay
---@field truths? table<string, number> values to mark with lines
---@field levels? number[] the probability inside each contour; 0.68 and 0.95 by default
---@field title? vela.Text above the plot
---@field size? number[] width and height in inches

---A corner plot of the fits or tables of draws listed, overlaid: `plot.corner { a, b, labels = { "A", "B" } }`.
---Above each density, whose central 68 % is shaded, stand the mean and standard deviation.
---@param options vela.CornerOptions
---@return vela.Plot
function corner.corner(options)
  options = check.options(getmetatable(options) and { options } or options, OPTIONS, "corner")
  if #options == 0 then fail "plot.corner needs a fit: plot.corner { fit, other_fit }" end
  check_lists(options)
  local sources = list.map(options, function(source) return Samples._of(source, "plot.corner") end)
  local names, overlays = names_of(sources, options), overlays_of(sources, options)
  local n, truths = #names, options.truths or {}
  local inches = n == 1 and 3 or n <= ROOMY and 1.6 or 1.1
  local ranges = list.map(names, function(name) return range_of(overlays, name, options) end)
  local grid = { columns = n, title = options.title, size = options.size or { n * inches + 0.9, n * inches + 1.1 },
    marks = marks.union(table.unpack(list.map(sources, function(samples) return samples.marks end))) }
  grid.dpi = n > MOST_IN_PRINT and not options.size and math.max(100, 200 * MOST_IN_PRINT // n) or nil
  for row, y in ipairs(names) do
    for column, x in ipairs(list.slice(names, 1, row)) do
      local last, first = row == n, column == 1
      grid[(row - 1) * n + column] = Plot._new {
        row == column and diagonal(overlays, x, inches) or pair(overlays, x, y, options.levels),
        truths[x] and annotations.rule { x = truths[x], colour = "black" },
        truths[y] and row ~= column and annotations.rule { y = truths[y], colour = "black" },
        x = { range = ranges[column], label = last and text.symbol(Samples._label(sources, x)) or nil,
          numbers = last, tilt = n > ROOMY },
        y = row == column and { ticks = false }
          or { range = ranges[row], label = first and text.symbol(Samples._label(sources, y)) or nil, numbers = first },
      }
    end
  end
  local entries = legend_entries(overlays, names)
  grid[n] = n == 1 and grid[1]:with(entries) or Plot._new { entries, frame = false, legend = "top left" }
  return Plot.panels(grid)
end

---A corner plot: each parameter's density, and the 68 and 95 % contours of each pair. `fit:corner { "H0", "f_old" }`,
---or with populations overlaid, `fit:corner({ "M_B", "R_B" }, { populations = { "old", "young" } })`.
---@param self vela.Fit
---@param names? string[] by default, all but the host moduli and long vectors
---@param options? vela.CornerOptions these may also stand among the names
---@return vela.Plot
function corner.of_fit(self, names, options)
  return (corner.corner(list.merged(Samples._arguments(names, options, OPTIONS, "corner"), { self })))
end

return corner
