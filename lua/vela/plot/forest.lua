-- Forest plots: one parameter across fits and published values.

local Plot = require "vela.plot.plot"
local Samples = require "vela.plot.samples"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local series = require "vela.plot.series"
local text = require "vela.plot.text"

local forest = {}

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
function forest.forest(name, rows)
  check.text(name, "the parameter's name")
  if type(rows) ~= "table" or #rows == 0 then fail 'plot.forest needs rows, such as { { "model A", fit } }' end
  local bands, layers, labels, values, held, sources, widest = {}, {}, {}, {}, {}, {}, 0
  for i, row in ipairs(rows) do
    if type(row) ~= "table" or getmetatable(row) then fail 'each row of plot.forest is { "label", fit }' end
    check.options(row, { "colour", "band" }, "a row of plot.forest")
    local found, published = estimate(name, row), type(row[2]) == "number"
    local colour = row.colour or published and "black" or "blue"
    bands[#bands + 1] = row.band and series.band { x = found.inner, colour = colour, opacity = 0.15 } or nil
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

return forest
