-- A fit's draws, evenly thinned, as points at which to evaluate its model again.

local column = require "vela.core.column"
local fail = require "vela.base.fail"
local latents = require "vela.model.latents"
local list = require "vela.base.list"
local psis = require "vela.core.psis"

---A fit that fell short of its own targets is used, and marked, only if it meets these.
local WORST_RHAT, LEAST_ESS = 1.05, 100

local MOST_DRAWS, FEWEST_DRAWS = 4000, 400
local MOST_VALUES = 2e7 -- of ln L, over all draws and rows

---@class (private) vela.Draws
---@field fit vela.Fit
---@field model vela.Model
---@field marks string[]
---@field rows vela.Column those of the fit's draws that are kept
---@field count integer
---@field columns vela.Column[] one for each parameter, hidden ones too
---@field efficiency number the effective share of these draws, averaged over the parameters
local Draws = { WORST_K = 0.7 }
Draws.__index = Draws

---@param fit vela.Fit
---@param action string
---@return number ess the mean of the parameters' bulk ESS
local function check_usable(fit, action)
  local summary, verdict, sum, count = fit:summary(), fit:_record(), 0, 0
  for _, quantity in ipairs(list.filter(fit.quantities, function(quantity) return not quantity.derived end)) do
    local statistics = summary[quantity.name]
    local is_close = statistics.rhat and statistics.rhat < WORST_RHAT and statistics.ess_bulk > LEAST_ESS
    if not verdict.converged and not is_close then
      fail("%s needs a fit that has converged. %s", action, verdict.problems[1])
    end
    sum, count = sum + statistics.ess_bulk, count + 1
  end
  return count > 0 and sum / count or fit.run.ess
end

---@param fit vela.Fit
---@param action string names the caller in errors
---@param most? integer how many to keep; by default as many as memory and time allow
---@return vela.Draws
function Draws.of(fit, action, most)
  local model, ess = fit:_need_model(action), check_usable(fit, action)
  most = most or math.floor(math.min(MOST_DRAWS, math.max(FEWEST_DRAWS, MOST_VALUES / (1 + model.size))))
  local rows = column.new(list.spaced(#fit:draws(), most))
  return setmetatable({
    fit = fit, model = model, rows = rows, count = #rows, efficiency = math.min(1, ess / #rows),
    marks = fit.marks,
    columns = fit:_columns(model, rows),
  }, Draws)
end

---The scatter between long runs of draws gives a Monte Carlo error that includes their autocorrelation.
---@param total integer draws
---@param count integer
---@return vela.Column[] runs of consecutive rows
function Draws.runs(total, count)
  local rows = list.numbers(total)
  return list.generate(count, function(i)
    return column.new(list.slice(rows, (i - 1) * total // count + 1, i * total // count))
  end)
end

---@param name string a quantity that may be shown
---@return vela.Column
function Draws:quantity(name) return self.fit:draws(name):take(self.rows) end

---@param i integer
---@return table<string, number> values of the parameters
function Draws:values(i) return self.model.joint:named(list.map(self.columns, function(draws) return draws[i] end)) end

---@param values vela.Value[]
---@return vela.Column[] columns each element's value at every draw
function Draws:map(values) return self.model.joint:compile(values):map(self.columns) end

---@return vela.Integrated? integrated each latent given the others; nil for a model with none
function Draws:integrated()
  local conditionals = latents.conditionals(self.model)
  return conditionals[1] and latents.integrated(self.model, conditionals, self.columns)
end

---@param log_ratios vela.Column
---@return vela.Column weights that sum to 1
---@return number k the Pareto shape of their tail; above `WORST_K` they cannot be trusted
function Draws:weights(log_ratios) return psis.smooth(log_ratios, self.efficiency) end

---@param values vela.Column
---@param weights vela.Column
---@return number mean
---@return number sd
function Draws.weighted(values, weights)
  local mean = (values * weights):sum()
  local deviations = values - mean
  return mean, math.sqrt((deviations * deviations * weights):sum())
end

---@param log_values vela.Column
---@return number logarithm of the mean of their exponentials
function Draws.log_mean(log_values)
  local top = log_values:max()
  return top == -math.huge and top or top + math.log((math.exp(1) ^ (log_values - top)):mean())
end

return Draws
