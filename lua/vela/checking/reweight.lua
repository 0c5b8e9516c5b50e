-- The posterior under other priors, without sampling again.

local Draws = require "vela.checking.draws"
local Expression = require "vela.model.expression"
local Fit = require "vela.fit.fit" ---@class vela.Fit
local Prior = require("vela.model.prior").Prior
local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local printout = require "vela.checking.printout"

local reweight = {}

local LEAST_ESS = 100

---A posterior reaches a bound if this share of it lies within so many standard deviations: a Gaussian does from 3σ.
local NEAR_SHARE, NEAR_DEVIATIONS = 0.005, 0.5

---@param prior vela.Prior
---@param value vela.Expression
---@return vela.Expression log_density minus infinity outside the bounds
function reweight.log_density(prior, value)
  return Expression.total { prior.log_density(value), Expression.apply("barrier", value - prior.lower),
    Expression.apply("barrier", prior.upper - value) }
end

---@param fit vela.Fit
---@return string[] names of the quantities to report: all but the host moduli
function reweight.reported(fit)
  return list.map(list.filter(fit.quantities, function(quantity) return not quantity.group end),
    function(quantity) return quantity.name end)
end

---A fit's quantities under other priors.
---@class vela.Reweighted
---@field table vela.Table a row a quantity: `name`, `mean`, `sd`, `new_mean`, `new_sd`, and `shift` in units of `sd`
---@field pareto_k number of the weights
---@field ess number the effective draws that remain
---@field marks string[]
---@field _priors string
local Reweighted = { __name = "vela.Reweighted" }
Reweighted.__index = Reweighted

function Reweighted:__tostring()
  local rows = {}
  for i, row in self.table:rows() do
    rows[i] = { row.name, layout.measure(row.mean, row.sd), layout.measure(row.new_mean, row.new_sd),
      ("%+.2f"):format(row.shift) }
  end
  return printout.of(self, { headline = "Reweighted to " .. self._priors, rows = rows, align = "lrrr",
    header = { "", "as fitted", "reweighted", "shift / sd" },
    legend = ("%.0f effective draws remain, and Pareto k is %.2f."):format(self.ess, self.pareto_k) })
end

---@param model vela.Model
---@param priors any
---@return { parameter: vela.Parameter, prior: vela.Prior }[]
local function changes_of(model, priors)
  if type(priors) ~= "table" or getmetatable(priors) or not next(priors) then
    fail "reweight takes new priors by name, such as { H0 = vela.prior.normal(70, 5) }"
  end
  local names = list.map(model.parameters, function(parameter) return parameter.name end)
  return list.map(list.keys(priors), function(name)
    local parameter = model.parameters[list.positions(names)[name]] or check.unknown("parameter", name, names)
    if parameter.prior.joint then fail("the prior of %s is a measurement: change the hosts, and fit again", name) end
    return { parameter = parameter, prior = check.instance(priors[name], Prior, "the new prior of " .. name) }
  end)
end

---No weights can put draws where the old prior allowed none.
---@param draws vela.Draws
---@param weights vela.Column
local function check_covered(draws, weights, parameter, prior)
  local _, sd = Draws.weighted(draws:quantity(parameter.name), weights)
  local is_natural = limits.natural(draws.model._limits)
  for _, side in ipairs { "lower", "upper" } do
    local old, inwards = parameter.prior[side], side == "lower" and 1 or -1
    if old ~= -inwards * math.huge and not is_natural(parameter, old) then
      local near = (inwards * (parameter - old)):lt(NEAR_DEVIATIONS * sd)
      local widened = Expression.of(inwards * (old - prior[side])):gt(0)
      if (draws:map({ near * widened })[1] * weights):sum() > NEAR_SHARE then
        fail("the new prior of %s goes past the old %s bound, %s, which the posterior reaches: no draws lie beyond it, "
          .. "so fit again", parameter.name, side, Expression.formula(old))
      end
    end
  end
end

---@param draws vela.Draws
---@param weights vela.Column
---@return vela.Table
local function shifts(draws, weights)
  local columns = { name = reweight.reported(draws.fit), mean = {}, sd = {}, new_mean = {}, new_sd = {}, shift = {} }
  for i, name in ipairs(columns.name) do
    local values = draws:quantity(name)
    local mean, sd = values:mean(), values:sd()
    columns.mean[i], columns.sd[i], columns.new_mean[i], columns.new_sd[i] = mean, sd, Draws.weighted(values, weights)
    columns.shift[i] = sd > 0 and (columns.new_mean[i] - mean) / sd or 0.0
  end
  return Table.new({ "name", "mean", "sd", "new_mean", "new_sd", "shift" }, columns, { marks = draws.marks })
end

---Every quantity's mean and standard deviation under other priors, by reweighting the draws:
---`fit:reweight { H0 = vela.prior.normal(70, 5) }`. It is refused where the weights cannot be trusted.
---@param priors table<string, vela.Prior> by the name of the parameter
---@return vela.Reweighted
function Fit:reweight(priors)
  local draws = Draws.of(self, "reweight", math.maxinteger)
  local changes, parts, texts = changes_of(draws.model, priors), {}, {}
  for i, change in ipairs(changes) do
    local parameter = change.parameter
    parts[i] = reweight.log_density(change.prior, parameter) - parameter.prior.log_density(parameter)
    texts[i] = ("%s ~ %s"):format(parameter.name, change.prior)
  end
  local log_ratios = draws:map({ Expression.total(parts) })[1]
  if log_ratios:max() == -math.huge then fail "no draw lies inside the new priors: fit again" end
  local weights, k = draws:weights(log_ratios)
  local ess = draws.efficiency / (weights * weights):sum()
  if k > Draws.WORST_K or ess < LEAST_ESS then
    fail("the new priors are too far from the old for reweighting: Pareto k is %.2f (at most %g), and %.0f effective "
      .. "draws remain (at least %d). Fit again", k, Draws.WORST_K, ess, LEAST_ESS)
  end
  for _, change in ipairs(changes) do check_covered(draws, weights, change.parameter, change.prior) end
  return setmetatable({ table = shifts(draws, weights), pareto_k = k, ess = ess, marks = draws.marks,
    _priors = table.concat(texts, ", ") }, Reweighted)
end

return reweight
