-- The modes of a fit, as its draws weigh them.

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
-- A hill to which warm-up gave this share of the mass has been missed if it has under this part of that in the draws.
local EXPECTED_SHARE, MISSED_PART = 0.05, 0.01
local MOST_NAMED = 3

---@param run vela.Run
---@return integer[][]? rows by mode; nil for a single one
---@return vela.Column? labels each draw's mode
local function rows_of(run)
  if not run.landscape or not run.landscape.peaks[2] or run:steps() == 0 then return nil end
  local labels, rows = run:columns { "mode" }[1], list.map(run.landscape.peaks, function() return {} end)
  for row = 1, #labels do table.insert(rows[labels[row]], row) end
  return rows, labels
end

---The chains must pass between the modes often enough to agree on their weights.
---@param run vela.Run
---@return boolean
function modes.are_settled(run)
  local rows, labels = rows_of(run)
  if not (rows and labels) then return true end
  local masses = run.sampler:masses()
  for _, peaks in ipairs(run.plan.method == "nuts" and run.landscape.peaks:hills() or {}) do
    local share, drawn = masses:take(peaks):sum() / masses:sum(), list.sum(peaks, function(k) return #rows[k] end)
    if share > EXPECTED_SHARE and drawn < MISSED_PART * share * #labels then return false end
  end
  local found = diagnostics.describe({ labels }, run.plan.chains, run.width, 1)[1]
  return not found.rhat or found.rhat < convergence.RHAT and (found.ess_bulk or 0) >= run.ess
end

---@param run vela.Run
---@param columns vela.Column[] of each of the model's quantities
---@return vela.FitMode[]? modes heaviest first; nil for a single one
function modes.of(run, columns)
  local all = rows_of(run) or {}
  for k, rows in ipairs(all) do
    local first = run.landscape.peaks[k].mode
    if first ~= k then all[first], all[k] = list.join(all[first], rows), {} end
  end
  local listed = list.filter(all, function(rows) return #rows >= LEAST_LISTED * #columns[1] end)
  table.sort(listed, function(a, b) return #a > #b or #a == #b and a[1] < b[1] end)
  return listed[2] and list.map(listed, function(rows)
    local means = {}
    for i, quantity in ipairs(run.model.quantities) do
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
