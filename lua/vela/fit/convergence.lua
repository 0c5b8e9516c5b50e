-- When a run may stop.

local diagnostics = require "vela.core.diagnostics"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

local convergence = { RHAT = 1.01 }

local FIRST_CHECK = { nuts = 100, ensemble = 50 } -- steps; shorter chains cannot show how well they mix

-- R-hat and ESS are estimates, so among thousands of quantities some miss by chance alone. One in so many members of
-- a vector may, if it comes within this factor.
local EXCUSED_ONE_IN, LENIENCE = 100, 2
local FIRST_MEMBERS, FIRST_FAILURES = 200, 2 -- so many members are tested before all are, and must have fewer failures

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
---@param lenience number 1 for none
---@return boolean
local function passes(quantity, statistics, ess, lenience)
  if not statistics.rhat then return quantity.derived == true end
  return statistics.rhat - 1 < lenience * (convergence.RHAT - 1) and lenience * convergence.least_ess(statistics) >= ess
end

---@param run vela.Run
---@param indices integer[] of quantities
---@return vela.Statistics[] statistics
---@return any[] columns
function convergence.describe(run, indices)
  local columns = run:columns(indices)
  return diagnostics.describe(columns, run.plan.chains, run.width, settings.threads), columns
end

---@param quantities vela.Quantity[]
---@param indices integer[]
---@param statistics vela.Statistics[] one for each index
---@param ess number
---@return { index: integer, statistics: vela.Statistics }[] laggards those that fail, fewest effective draws first
function convergence.laggards(quantities, indices, statistics, ess)
  local laggards, excuses, is_excused = {}, {}, true -- by group, in parts of an excuse
  for i, index in ipairs(indices) do
    local quantity, group = quantities[index], quantities[index].group or index
    excuses[group] = (excuses[group] or 0) + 1
    if not passes(quantity, statistics[i], ess, 1) then
      laggards[#laggards + 1] = { index = index, statistics = statistics[i] }
      excuses[group] = excuses[group] - EXCUSED_ONE_IN
      is_excused = is_excused and passes(quantity, statistics[i], ess, LENIENCE)
    end
  end
  for _, left in pairs(excuses) do is_excused = is_excused and left >= 0 end
  if is_excused then return {} end
  return list.sorted_by(laggards, function(laggard) return convergence.least_ess(laggard.statistics) end)
end

---Tests the worst of the last check first, then a few quantities, and all of them only once those pass. Whether it
---passes does not depend on the checks before it.
---@param run vela.Run
---@param call vela.SamplingCall gains the `laggards`, or else the `statistics` and the `columns`
---@return boolean has_converged
function convergence.check(run, call)
  local quantities, worst = run.model.quantities, call.laggards[1]
  if worst then
    worst.statistics = convergence.describe(run, { worst.index })[1]
    local quantity = quantities[worst.index]
    if not passes(quantity, worst.statistics, run.ess, quantity.group and LENIENCE or 1) then return false end
  end
  local all = list.numbers(#quantities)
  local stride = #quantities // FIRST_MEMBERS
  local few = list.filter(all, function(i) return not quantities[i].group or stride < 2 or i % stride == 0 end)
  if #few < #all then
    call.laggards = convergence.laggards(quantities, few, (convergence.describe(run, few)), run.ess)
    if call.laggards[FIRST_FAILURES] then return false end
    collectgarbage() -- or the columns of an earlier check would double the memory
  end
  local statistics, columns = convergence.describe(run, all)
  call.laggards = convergence.laggards(quantities, all, statistics, run.ess)
  if not call.laggards[1] then call.statistics, call.columns = statistics, columns end
  return not call.laggards[1]
end

return convergence
