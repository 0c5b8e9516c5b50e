-- What may be wrong with a fit, and what to try, in plain sentences.

local convergence = require "vela.fit.convergence"
local list = require "vela.base.list"

local verdict = {}

local NAMED_AT_MOST = 3

-- A posterior presses on a bound if this share of the draws lies within so many standard deviations of it. A
-- Gaussian cut 1.6 deviations from its centre just does, and has lost 5 % of its mass.
local PRESSING_SHARE, PRESSING_DEVIATIONS = 0.03, 0.25

local MODES = {
  ["too many"] = "Not converged: the posterior has more modes than can be weighed together. Narrow the priors to those "
    .. "that matter.",
  unsettled = "Not converged: the posterior has several modes, and the chains do not yet agree on their weights. Go on "
    .. "with fit:extend{}, or fit each mode by itself under narrower priors, and weigh them by their evidence.",
}

---@return string
local function name_laggards(quantities, laggards)
  return list.some(list.map(laggards, function(laggard)
    local statistics, name = laggard.statistics, quantities[laggard.index].name
    return statistics.rhat
      and ("%s (R-hat %s, ESS %d)"):format(name, convergence.show_rhat(statistics.rhat),
        convergence.least_ess(statistics) // 1)
      or name .. (statistics.mean and " (too few different draws)" or " (infinite: its prior needs a bound)")
  end), NAMED_AT_MOST)
end

---@return string
local function not_converged(run, quantities, laggards)
  local disagree = list.filter(laggards, function(laggard) return (laggard.statistics.rhat or 0) > 1.05 end)
  local advice = "Go on with fit:extend{}, or raise max_draws."
  if #disagree > 0 and run.draws >= 1000 then
    advice = "The chains disagree, so do not use these numbers. Look at fit:trace() for several modes, or for a "
      .. "parameter that the data leave free, and narrow its prior or fix it; else go on with fit:extend{}."
  end
  return ("Not converged after %d draws a chain: R-hat < %g and ESS ≥ %g are not met by %s. %s"):format(run.draws,
    convergence.RHAT, run.ess, name_laggards(quantities, laggards), advice)
end

---@return string?
local function unfinished(run, quantities, laggards)
  local when = run.draws == 0 and "before any draw was kept" or ("after %d draws a chain"):format(run.draws)
  if run.stopped == "interrupted" then return ("Not converged: interrupted %s. fit:extend{} goes on."):format(when) end
  if run.stopped then return ("Not converged: an error stopped the run %s."):format(when) end
  return laggards[1] and not_converged(run, quantities, laggards)
end

---@return string?
local function diverged(run)
  return run.divergences > 0 and ("%d of %d trajectories diverged, so a narrow or sharp-edged part of the posterior "
    .. "may be missed. Try target_accept = %.6g; if they remain, look for a dispersion that can shrink to zero or "
    .. "an edge where the likelihood drops to zero, and bound it in the prior."):format(run.divergences,
    run.draws * run.chains, 1 - (1 - run.target_accept) / 6) or nil
end

---@return string?
local function too_deep(run)
  local share = run.too_deep / (run.draws * run.chains)
  return share > 0.01 and ("%.0f %% of the trajectories reached the greatest tree depth, %d. That costs time, not "
    .. "accuracy. Try a longer warmup or a higher max_depth, or look for parameters that the data constrain only "
    .. "in combination."):format(100 * share, run.max_depth) or nil
end

---@param draws vela.Column
---@param statistics vela.Statistics
---@param side "lower"|"upper"
---@param bound number
---@return boolean
local function presses(draws, statistics, side, bound)
  local reach = (PRESSING_SHARE ^ -0.5 + PRESSING_DEVIATIONS) * statistics.sd -- by Chebyshev's inequality
  if math.abs(statistics.mean - bound) >= reach then return false end
  local edge = draws:quantile(side == "lower" and PRESSING_SHARE or 1 - PRESSING_SHARE)
  return math.abs(edge - bound) < PRESSING_DEVIATIONS * statistics.sd
end

---@return string?
local function pressing(quantities, columns, statistics)
  local found = {}
  for i, quantity in ipairs(quantities) do
    for _, side in ipairs { "lower", "upper" } do
      local is_judged = statistics[i].rhat and not quantity.hidden and quantity[side .. "_is_arbitrary"]
      if is_judged and presses(columns[i], statistics[i], side, quantity[side]) then
        table.insert(found, ("%s presses on its %s bound, %g"):format(quantity.name, side, quantity[side]))
      end
    end
  end
  return found[1] and ("The prior shapes the result: %s. Widen the prior, or quote the bound with the result."):format(
    table.concat(found, "; "))
end

---@param run table the facts that become `fit.run`
---@param quantities table[]
---@param columns any[] each one's draws
---@param statistics vela.Statistics[]
---@param modes "too many"|"unsettled"|false|nil what is wrong with them
---@return boolean converged
---@return string[] problems
function verdict.of(run, quantities, columns, statistics, modes)
  local all = list.numbers(#quantities)
  local problems = { unfinished(run, quantities, convergence.laggards(quantities, all, statistics, run.ess)) }
  problems[#problems + 1] = MODES[modes]
  local converged = #problems == 0
  for _, judge in ipairs { diverged, too_deep } do problems[#problems + 1] = judge(run) end
  problems[#problems + 1] = pressing(quantities, columns, statistics)
  return converged, problems
end

return verdict
