-- The panels of a predictive check.

local Draws = require "vela.checking.draws"
local column = require "vela.core.column"
local column_math = require "vela.core.column_math"
local list = require "vela.base.list"
local plot = require "vela.plot"

local BANDS = { { "95 % of mocks", 0.025, 0.25 }, { "68 % of mocks", 0.16, 0.55 } } -- label, tail, opacity
local LEAST_ROWS_FOR_TRENDS, TREND_BINS = 100, 7
local PANEL_INCHES = { 3.2, 2.4 }

---@param curves number[][] one for each mock
---@param x number[] where each point of a curve stands
---@param source integer[] which point of a curve each `x` takes
---@return table[] layers
local function bands(curves, x, source, labelled)
  local by_point = list.map(curves[1], function(_, i)
    return column.new(list.map(curves, function(curve) return curve[i] end))
  end)
  local function quantiles(fraction) return list.map(source, function(i) return by_point[i]:quantile(fraction) end) end
  return list.map(BANDS, function(band)
    return plot.band { x = x, lower = quantiles(band[2]), upper = quantiles(1 - band[2]), colour = "sky",
      opacity = band[3], label = labelled and band[1] or nil }
  end)
end

---@param layers table[]
---@param options table
---@return vela.Plot
local function panel(layers, options) return plot(table.move(layers, 1, #layers, 1, options)) end

---Wide enough for the data and for a typical mock.
---@param replicas vela.Replicas
---@param name string
---@return number lo
---@return number hi
local function range_of(replicas, name)
  local function typical(extreme)
    return column.new(list.map(replicas.mocks, function(mock) return extreme(mock:column(name)) end))
  end
  local observed = replicas.observed:column(name)
  local lo = math.min(observed:min(), typical(observed.min):quantile(0.25))
  local hi = math.max(observed:max(), typical(observed.max):quantile(0.75))
  return lo - (hi - lo) / 50, hi + (hi - lo) / 50
end

---@param replicas vela.Replicas
---@param name string
---@param labelled boolean
---@return vela.Plot
local function histogram(replicas, name, labelled)
  local bins = math.max(6, math.min(40, math.floor(3 * (#replicas.observed) ^ (1 / 3))))
  local lo, hi = range_of(replicas, name)
  local width, centres, edges, source = (hi - lo) / bins, {}, {}, {}
  for i = 1, bins do
    centres[i], source[2 * i - 1], source[2 * i] = lo + (i - 0.5) * width, i, i
    edges[2 * i - 1], edges[2 * i] = lo + (i - 1) * width, lo + i * width
  end
  local function counts(rows) return column_math.histogram((rows:column(name) - lo) / width, bins):list() end
  local points = plot.points { x = centres, y = counts(replicas.observed), colour = "black",
    label = labelled and "data" or nil }
  return panel(list.join(bands(list.map(replicas.mocks, counts), edges, source, labelled), { points }), {
    x = { label = plot.symbol(name), range = { lo, hi } },
    y = replicas.label .. ": count", legend = labelled and "above" or false })
end

---A statistic of the residuals in groups of equal size, in order of another column.
---@param replicas vela.Replicas
---@param name string
---@param statistic "mean"|"sd"
---@return vela.Plot
local function trend(replicas, name, statistic)
  local groups = Draws.runs(replicas.observed:column(name):count(), TREND_BINS) -- missing values are sorted last
  groups = list.map(groups, function(group) return column.new(group) end)
  local function grouped(rows, of, measure)
    local sorted = rows:column(of):take(rows:column(name):_order())
    return list.map(groups, function(group) return sorted[measure](sorted:take(group)) end)
  end
  local function curve(rows) return grouped(rows, "residual", statistic) end
  local x = grouped(replicas.observed, name, "median")
  return panel(list.join(bands(list.map(replicas.mocks, curve), x, list.numbers(#x)),
    { plot.points { x = x, y = curve(replicas.observed), colour = "black" } }),
    { x = plot.symbol(name), y = statistic .. " of residual" })
end

---@param all vela.Replicas[]
---@param title string
---@param marks string[]
---@return vela.Plot
local function predictive_plot(all, title, marks)
  local panels = { title = title, marks = marks }
  for _, replicas in ipairs(all) do
    for _, name in ipairs(replicas.columns) do panels[#panels + 1] = histogram(replicas, name, #panels == 0) end
    if #replicas.observed >= LEAST_ROWS_FOR_TRENDS and replicas.covariates[1] then
      for _, name in ipairs(replicas.covariates) do
        local is_common = replicas.observed:column(name):count() >= LEAST_ROWS_FOR_TRENDS
        panels[#panels + 1] = is_common and trend(replicas, name, "mean") or nil
      end
      table.insert(panels, trend(replicas, replicas.covariates[#replicas.covariates], "sd"))
    end
  end
  panels.columns = math.min(3, #panels)
  panels.size = { math.max(5, PANEL_INCHES[1] * panels.columns), 1 + PANEL_INCHES[2] * math.ceil(#panels / 3) }
  return plot.panels(panels)
end

return predictive_plot
