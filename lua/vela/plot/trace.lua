-- Trace plots: each chain's draws in order, beside each chain's density.

local Plot = require "vela.plot.plot"
local Samples = require "vela.plot.samples"
local annotations = require "vela.plot.annotations"
local distributions = require "vela.plot.distributions"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local series = require "vela.plot.series"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

local MOST_NAMES, MOST_ROWS = 60, 8
local STRETCHES, IN_OVERVIEW = 500, 100 -- of a chain; the second where the plot has several columns

---A long chain keeps the lowest and highest draw of each short stretch, so that no excursion is lost.
---@param values number[] with gaps
---@param count integer
---@param stretches integer
---@return number[] positions
local function outline(values, count, stretches)
  local kept, length = {}, math.ceil(count / stretches)
  for first = 1, count, length do
    local lowest, highest = first, first
    for i = first, math.min(first + length - 1, count) do
      if (values[i] or 0) < (values[lowest] or 0) then lowest = i end
      if (values[i] or 0) > (values[highest] or 0) then highest = i end
    end
    kept[#kept + 1] = math.min(lowest, highest)
    if lowest ~= highest then kept[#kept + 1] = math.max(lowest, highest) end
  end
  return kept
end

---@param fit vela.Fit
---@param samples vela.Samples
---@param name string
---@param stretches integer
---@param last boolean whether it is in the bottom row
---@return vela.Plot trace
---@return vela.Plot densities
local function row(fit, samples, name, stretches, last)
  local draws, length, traces, densities = samples:_column(name), #samples.draws // fit.chains, {}, {}
  for chain = 1, fit.chains do
    local own = draws:take(list.generate(length, function(i) return (chain - 1) * length + i end))
    local values = own:list()
    local kept, colour = outline(values, length, stretches), style.nth(style.CYCLE, chain)
    traces[chain] = series.line { x = kept, y = list.map(kept, function(i) return values[i] end), width = 0.4,
      opacity = 0.7, colour = colour }
    densities[chain] = distributions.density { own, bounds = samples:_bounds(name), width = 0.9, colour = colour,
      horizontal = true }
  end
  local summary = fit:summary()[name]
  local verdict = summary and summary.rhat and summary.ess_bulk and annotations.label {
    ("R-hat %.3f, bulk ESS %.0f"):format(summary.rhat, summary.ess_bulk),
    x = 1, y = 1.09, relative = true, align = "right", size = 0.8 }
  local range = draws:min() < draws:max() and { draws:min(), draws:max() } or nil
  return Plot._new { traces, verdict, x = { label = last and "draw" or nil, numbers = last },
    y = { label = text.symbol(Samples._label({ samples }, name)), range = range } },
    Plot._new { densities, x = { ticks = false }, y = { range = range, numbers = false } }
end

---Each chain's draws in order, beside each chain's density, to see how well they mix.
---@param self vela.Fit
---@param names? string[] by default, all but the host moduli and long vectors
---@param options? vela.FigureOptions
---@return vela.Plot
local function trace(self, names, options)
  options = Samples._arguments(names, options, { "names", "title", "size", "marks" }, "trace")
  local samples = Samples._of(self, "trace")
  names = Samples._expand({ samples }, options.names) or samples.usual
  if #names == 0 or #names > MOST_NAMES then
    fail("a trace plot takes 1 to %d parameters, not %d", MOST_NAMES, #names)
  end
  local across = math.min(3, math.ceil(#names / MOST_ROWS))
  local grid = { columns = 2 * across, widths = {}, marks = marks.union(samples.marks, options.marks),
    title = options.title, dpi = across > 1 and 100 or nil,
    size = options.size or { 0.2 + 5.8 * across, 0.7 + 1.35 * math.ceil(#names / across) } }
  for i = 1, across do grid.widths[2 * i - 1], grid.widths[2 * i] = 6, 1 end
  local stretches = across > 1 and IN_OVERVIEW or STRETCHES
  for i, name in ipairs(names) do
    grid[2 * i - 1], grid[2 * i] = row(self, samples, name, stretches, i > #names - across)
  end
  return (Plot.panels(grid))
end

return trace
