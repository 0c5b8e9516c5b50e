-- The contours of two parameters, for several fits.

local Plot = require "vela.plot.plot"
local Samples = require "vela.plot.samples"
local annotations = require "vela.plot.annotations"
local check = require "vela.base.check"
local distributions = require "vela.plot.distributions"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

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
    if type(row) ~= "table" or getmetatable(row) then fail 'each fit of plot.pair is given as { "label", fit }' end
    check.options(row, { "colour" }, "a fit of plot.pair")
    sources[i] = Samples._of(row[2], "plot.pair")
    held = marks.union(held, sources[i].marks)
    return distributions.contours { x = sources[i]:_column(x), y = sources[i]:_column(y), levels = options.levels,
      x_bounds = sources[i]:_bounds(x), y_bounds = sources[i]:_bounds(y), label = row[1],
      colour = row.colour or style.nth(style.CYCLE, i), dash = style.nth(style.DASH_CYCLE, i) }
  end)
  for axis, name in ipairs { x, y } do
    layers[#layers + 1] = truths[name] and annotations.rule { [axis == 1 and "x" or "y"] = truths[name],
      colour = "grey" }
  end
  return Plot._new { layers, marks = held, title = options.title, size = { 5, 4.4 },
    x = text.with_unit(Samples._label(sources, x)), y = text.with_unit(Samples._label(sources, y)) }
end

return pair
