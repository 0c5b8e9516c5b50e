-- When a run may stop.

local diagnostics = require "vela.core.diagnostics"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

local convergence = { RHAT = 1.01 }

local FIRST_CHECK = { nuts = 100, ensemble = 50 } -- steps; shorter chains cannot show how well they mix

---The steps at which convergence is checked are fixed, about 5 % apart, so where a run stops does not depend on
---where it was paused.
---@param method string
---@param least integer
---@return integer steps the first such count from `least` on
function convergence.next_check(method, least)
  local steps = FIRST_CHECK[method]
  while steps < least do steps = steps + 10 * math.max(1, (steps + 100) // 200) end
  return steps
end

---@param statistics vela.Statistics
---@return number ess the lesser of bulk and tail; 0 if the draws do not define it
function convergence.least_ess(statistics) return math.min(statistics.ess_bulk or 0, statistics.ess_tail or 0) end

---@param rhat number?
---@return string
function convergence.show_rhat(rhat)
  if not rhat then return "-" end
  return (rhat < 100 and "%.3f" or "%.2g"):format(rhat)
end

---A derived quantity that is constant, or not finite everywhere, has no diagnostics and holds nothing up.
---@param quantity table
---@param statistics vela.Statistics
---@param ess number
---@return boolean
function convergence.passes(quantity, statistics, ess)
  if not statistics.rhat then return quantity.derived == true end
  return statistics.rhat < convergence.RHAT and convergence.least_ess(statistics) >= ess
end

---@param harvest vela.Harvest
---@param indices integer[] of quantities
---@return vela.Statistics[] statistics
---@return any[] columns
function convergence.describe(harvest, indices)
  local columns = list.map(indices, function(index) return harvest:gather(index) end)
  return diagnostics.describe(columns, #harvest.chains, harvest.run.sampler:width(), settings.threads), columns
end

---@param quantities table[]
---@param indices integer[]
---@param statistics vela.Statistics[] one for each index
---@param ess number
---@return { index: integer, statistics: vela.Statistics }[] laggards those that fail, fewest effective draws first
function convergence.laggards(quantities, indices, statistics, ess)
  local laggards = {}
  for i, index in ipairs(indices) do
    if not convergence.passes(quantities[index], statistics[i], ess) then
      laggards[#laggards + 1] = { index = index, statistics = statistics[i] }
    end
  end
  return list.sorted_by(laggards, function(laggard) return convergence.least_ess(laggard.statistics) end)
end

return convergence
