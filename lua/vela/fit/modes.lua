-- The modes of a fit, as its draws weigh them.

local column = require "vela.core.column"
local convergence = require "vela.fit.convergence"
local diagnostics = require "vela.core.diagnostics"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local quantities = require "vela.model.quantities"
local subject = require "vela.base.subject"

---@class vela.FitMode
---@field weight number its share of the draws
---@field means table<string, number> of each quantity, within it

local modes = {}

local LEAST_LISTED = 0.01
-- A mode whose Gaussian has this share of the mass has been missed if it has under this part of that in the draws.
local EXPECTED_SHARE, MISSED_PART = 0.05, 0.01
local MOST_NAMED = 3

---@param labels vela.Column each draw's mode
---@param count integer
---@return integer[][] rows by mode
local function rows_of(labels, count)
  local rows = list.generate(count, function() return {} end)
  for row = 1, #labels do table.insert(rows[labels[row]], row) end
  return rows
end

---@param landscape vela.Landscape
---@param labels vela.Column
---@return boolean whether a mode that should hold many draws has next to none
function modes.any_missed(landscape, labels)
  local rows = rows_of(labels, #landscape.peaks)
  local weights = column.new(list.map(landscape.peaks, function(mode)
    return mode.copies * math.exp(mode.log_mass - landscape.peaks[1].log_mass)
  end))
  local shares = weights / weights:sum()
  local function is_missed(k) return shares[k] > EXPECTED_SHARE and #rows[k] < MISSED_PART * shares[k] * #labels end
  return list.find(list.numbers(#rows), is_missed) ~= nil
end

---The chains must pass between the modes often enough to agree on their weights.
---@param harvest vela.Harvest
---@param ess number
---@return boolean
function modes.are_settled(harvest, ess)
  local landscape = harvest.run.landscape
  if not landscape or not landscape.peaks[2] or harvest.steps == 0 then return true end
  local labels = harvest:gather "mode"
  local found = diagnostics.describe({ labels }, #harvest.chains, harvest.run.sampler:width(), 1)[1]
  return not modes.any_missed(landscape, labels)
    and (not found.rhat or found.rhat < convergence.RHAT and (found.ess_bulk or 0) >= ess)
end

---@param harvest vela.Harvest
---@param columns vela.Column[] of each of the model's quantities
---@return vela.FitMode[]? modes heaviest first; nil for a single one
function modes.of(harvest, columns)
  local landscape = harvest.run.landscape
  if not landscape or not landscape.peaks[2] or harvest.steps == 0 then return nil end
  local all = rows_of(harvest:gather "mode", #landscape.peaks)
  local listed = list.filter(all, function(rows) return #rows >= LEAST_LISTED * #columns[1] end)
  table.sort(listed, function(a, b) return #a > #b or #a == #b and a[1] < b[1] end)
  return listed[2] and list.map(listed, function(rows)
    local means = {}
    for i, quantity in ipairs(landscape.model.quantities) do
      means[quantity.name] = not quantity.hidden and columns[i]:take(rows):mean() or nil
    end
    return { weight = #rows / #columns[1], means = means }
  end)
end

---@param all vela.Quantity[]
---@param points table<string, number>[] each mode's values
---@param widths fun(name: string): number?
---@return string[] texts each mode's values of the few quantities that tell them apart best
function modes.describe(all, points, widths)
  local gaps, shown = {}, quantities.fold(all)
  local names = list.filter(quantities.names(shown[1] and shown or all), function(name)
    if not (points[1][name] and (widths(name) or 0) > 0) then return false end
    local values = list.map(points, function(point) return point[name] end)
    gaps[name] = (math.max(table.unpack(values)) - math.min(table.unpack(values))) / widths(name)
    return gaps[name] > 0.1
  end)
  gaps[subject.HEADLINE] = math.huge
  table.sort(names, function(a, b) return gaps[a] > gaps[b] or gaps[a] == gaps[b] and a < b end)
  return list.map(points, function(point)
    return table.concat(list.map(names, function(name)
      return ("%s = %s"):format(name, layout.number(point[name], widths(name)))
    end), ", ", 1, math.min(#names, MOST_NAMED))
  end)
end

return modes
