-- Plots that set several fits side by side: one parameter as a forest or a profile, or the contours of two.

local Plot = require "vela.plot.plot"
local Samples = require "vela.plot.samples"
local Table = require "vela.table.table"
local annotations = require "vela.plot.annotations"
local check = require "vela.base.check"
local distributions = require "vela.plot.distributions"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local series = require "vela.plot.series"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

local Z_68, Z_95 = 0.994458, 1.959964

---@class vela.ForestRow
---@field [1] vela.Text its label
---@field [2] vela.Fit|number a fit, or a published value
---@field [3]? number that value's Gaussian error
---@field colour? string blue for a fit and black for a value, by default
---@field band? boolean carries its 68 % interval across the other rows

---@param name string
---@param row vela.ForestRow
---@return { mean: number, sd: number, inner: number[], outer: number[], marks: string[]?, samples: vela.Samples? }
local function estimate(name, row)
  if type(row[2]) == "number" then
    local mean, sd = check.number(row[2], "a value"), check.number(row[3], "the error after a value")
    if sd < 0 then fail("the error of %s is negative", row[1]) end
    return { mean = mean, sd = sd, inner = { mean - Z_68 * sd, mean + Z_68 * sd },
      outer = { mean - Z_95 * sd, mean + Z_95 * sd } }
  end
  local samples = Samples._of(row[2], "plot.forest")
  local draws = samples:_column(name)
  return { mean = draws:mean(), sd = draws:sd() or 0, inner = { draws:quantile(0.16), draws:quantile(0.84) },
    outer = { draws:quantile(0.025), draws:quantile(0.975) }, marks = samples.marks, samples = samples }
end

---One parameter across fits and published values: a row each, with the mean, the central 68 % (thick) and 95 % (thin).
---`plot.forest("H0", { { "model A", fit }, { "Planck", 67.4, 0.5, band = true } })`.
---@param name string
---@param rows vela.ForestRow[]
---@return vela.Plot
local function forest(name, rows)
  check.text(name, "the parameter's name")
  if type(rows) ~= "table" or #rows == 0 then fail 'plot.forest needs rows, such as { { "model A", fit } }' end
  local bands, layers, labels, values = {}, {}, {}, {}
  local held, sources, widest = {}, {}, 0
  for i, row in ipairs(rows) do
    if not list.is_plain(row) then fail 'each row of plot.forest is { "label", fit }' end
    check.options(row, { "colour", "band" }, "a row of plot.forest")
    local found, published = estimate(name, row), type(row[2]) == "number"
    local colour = row.colour or published and "black" or "blue"
    if row.band then table.insert(bands, series.band { x = found.inner, colour = colour, opacity = 0.15 }) end
    local whiskers = series.line { x = found.outer, y = i, colour = colour, width = 0.8 }
    local bar = series.line { x = found.inner, y = i, colour = colour, width = 2.4 }
    whiskers.strokes[1].flush = nil
    layers[i] = { whiskers, bar,
      series.points { x = found.mean, y = i, colour = colour, size = 1.5, shape = published and "square" or "circle" } }
    sources[#sources + 1] = found.samples
    labels[i] = { i, text.check(row[1] or "", "a row's label") }
    values[i] = { i, (layout.measure(found.mean, found.sd):gsub("^%-", "−")) }
    held, widest = marks.union(held, found.marks), math.max(widest, (text.measure(labels[i][2])))
  end
  return Plot._new { list.join(bands, layers), marks = held, x = text.with_unit(Samples._label(sources, name)),
    y = { range = { #rows + 0.7, 0.3 }, ticks = labels }, y2 = { of = function(y) return y end, ticks = values },
    size = { math.min(20, 4.8 + widest / 8), 1 + 0.3 * #rows } }
end

---@class vela.PairOptions
---@field [integer] { [1]: vela.Text, [2]: vela.Fit|vela.Table, colour: string? } each label and fit, back to front
---@field truths? table<string, number> values to rule across the plot, by name
---@field levels? number[] the fraction of the draws inside each contour; 0.68 and 0.95 by default
---@field title? vela.Text

---The contours of two parameters across fits:
---`plot.pair("w0", "wa", { { "BAO + CMB", first }, { "with supernovae", second }, truths = { w0 = -1, wa = 0 } })`.
---@param x string
---@param y string
---@param options vela.PairOptions
---@return vela.Plot
local function pair(x, y, options)
  check.text(x, "the first name of plot.pair")
  check.text(y, "the second name of plot.pair")
  options = check.options(options, { "truths", "levels", "title" }, "plot.pair")
  if #options == 0 then fail 'plot.pair needs fits, such as { { "model A", fit } }' end
  local sources, held, truths = {}, {}, check.options(options.truths, { x, y }, "the truths of plot.pair")
  local layers = list.map(options, function(row, i)
    if not list.is_plain(row) then fail 'each fit of plot.pair is given as { "label", fit }' end
    check.options(row, { "colour" }, "a fit of plot.pair")
    sources[i] = Samples._of(row[2], "plot.pair")
    held = marks.union(held, sources[i].marks)
    return distributions.contours { x = sources[i]:_column(x), y = sources[i]:_column(y), levels = options.levels,
      x_bounds = sources[i]:_bounds(x), y_bounds = sources[i]:_bounds(y), label = row[1],
      colour = row.colour or style.nth(style.CYCLE, i), dash = style.nth(style.DASH_CYCLE, i) }
  end)
  if truths[x] then table.insert(layers, annotations.rule { x = truths[x], colour = "grey" }) end
  if truths[y] then table.insert(layers, annotations.rule { y = truths[y], colour = "grey" }) end
  return Plot._new { layers, marks = held, title = options.title, size = { 5, 4.4 },
    x = text.with_unit(Samples._label(sources, x)), y = text.with_unit(Samples._label(sources, y)) }
end

---Δχ² against its parameter, with lines at 1 and 4: the limits of 68 and 95 % where Wilks's theorem holds.
---@param rows vela.Table from `model:profile`
---@return vela.Plot
local function profile(rows)
  local name = check.instance(rows, Table, "what plot.profile draws"):names()[1]
  local curve = { data = rows:select(name, "delta_chi2"):sort(name), x = name, y = "delta_chi2", colour = "blue" }
  return Plot._new { annotations.rule { y = 1, dash = "dashed" }, annotations.rule { y = 4, dash = "dashed" },
    series.line(curve), series.points(curve), y = text.math "Δχ^2" }
end

return { forest = forest, pair = pair, profile = profile }
