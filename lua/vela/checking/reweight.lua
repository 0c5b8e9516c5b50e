-- The posterior under other priors, without sampling again.

local Draws = require "vela.checking.draws"
local Expression = require "vela.model.expression"
local Prior = require "vela.model.prior"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local gsl = require "vela.core.gsl"
local layout = require "vela.base.layout"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local printout = require "vela.checking.printout"
local quantities = require "vela.model.quantities"

local LEAST_ESS = 100
local MOST_UNSEEN = 0.12 -- of a parameter's new variance, beyond the draws: 6 % of its standard deviation
local LEAST_REACH = 3 -- in sigmas; a fit whose draws reach less far is uncertain by as much under its own priors

---A posterior reaches a bound if this share of it lies within so many standard deviations: a Gaussian does from 3σ.
local NEAR_SHARE, NEAR_DEVIATIONS = 0.005, 0.5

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
  if not list.is_plain(priors) or not next(priors) then
    fail "reweight takes new priors by name, such as { mean = vela.prior.normal(0, 5) }"
  end
  local known = list.join(model.parameters, model.joint.declared)
  local names = quantities.names(known)
  return list.map(list.keys(priors), function(name)
    local parameter = known[list.positions(names)[name]] or check.unknown("parameter", name, names)
    local prior, whole = check.instance(priors[name], Prior, "the new prior of " .. name), parameter.whole
    if whole.is_own then fail("the prior of %s is a measurement: change that, and fit again", name) end
    if whole ~= parameter and whole.prior.factor then
      fail("%s is correlated with the other members of %s: give that a new prior as a whole", name, whole.name)
    elseif (prior.length > 1 or prior.factor) and prior.length ~= parameter.length then
      fail("the new prior of %s is for %d values, not %d", name, prior.length, parameter.length)
    end
    return { parameter = parameter, prior = prior }
  end)
end

---No weights can put draws where the old prior allowed none.
---@param draws vela.Draws
---@param weights vela.Column
local function check_covered(draws, weights, parameter, prior)
  local _, sd = Draws.weighted(draws:quantity(parameter.name), weights)
  local is_natural = limits.natural(draws.model.joint.limits)
  for _, side in ipairs { "lower", "upper" } do
    local old, inwards = parameter.prior[side], side == "lower" and 1 or -1
    if old ~= -inwards * math.huge and not is_natural(parameter, old) then
      local near = (inwards * (parameter - old)):lt(NEAR_DEVIATIONS * sd)
      local widened = Expression.of(inwards * (old - prior[side])):gt(0)
      if (draws:map({ near * widened })[1] * weights):sum() > NEAR_SHARE then
        fail("the new prior of %s goes past the old %s bound, %s, which the posterior reaches: no draws lie beyond it, "
          .. "so fit again", parameter.name, side, formula.of(old))
      end
    end
  end
end

---Nor can they put draws in tails that the fit never visited, so a much wider posterior comes out too narrow. Pareto k
---often misses that. Ranks make the old posterior a standard normal, whose draws reach a known distance.
---@param draws vela.Draws
---@param weights vela.Column
local function check_reached(draws, weights)
  local reach = math.max(LEAST_REACH, gsl.ugaussian_Qinv(1 / (draws.efficiency * draws.count)))
  local function score_of(rank) return -gsl.ugaussian_Qinv((rank - 0.5) / draws.count) end
  local scores = column.new(list.generate(draws.count, score_of))
  for i, values in ipairs(draws.columns) do
    local mean, sd = Draws.weighted(scores, weights:take(values:_order()))
    -- The part of a normal's variance that lies beyond c sigmas on one side is half the tail of χ²(3) beyond c².
    local function unseen(room) return gsl.chisq_Q((math.max(room, 0) / sd) ^ 2, 3) / 2 end
    if unseen(reach - mean) + unseen(reach + mean) > MOST_UNSEEN then
      fail("the new priors are too far from the old for reweighting: they spread %s further than the draws reach, so "
        .. "its error would be too small. Fit again", draws.model.parameters[i].name)
    end
  end
end

---@param draws vela.Draws
---@param weights vela.Column
---@return vela.Table
local function shifts(draws, weights)
  local rows = list.map(quantities.fold(draws.fit.quantities), function(quantity)
    local values = draws:quantity(quantity.name)
    local row = { name = quantity.name, mean = values:mean(), sd = values:sd() }
    row.new_mean, row.new_sd = Draws.weighted(values, weights)
    row.shift = row.sd > 0 and (row.new_mean - row.mean) / row.sd or 0.0
    return row
  end)
  return Table._of_rows({ "name", "mean", "sd", "new_mean", "new_sd", "shift" }, rows, draws.marks)
end

---Every quantity's mean and standard deviation under other priors, by reweighting the draws:
---`fit:reweight { H0 = vela.prior.normal(70, 5) }`. It is refused where the weights cannot be trusted.
---@param self vela.Fit
---@param priors table<string, vela.Prior> by the name of the parameter
---@return vela.Reweighted
local function reweight(self, priors)
  local draws = Draws.of(self, "reweight", math.maxinteger)
  local changes, parts, texts = changes_of(draws.model, priors), {}, {}
  for i, change in ipairs(changes) do
    local parameter = change.parameter
    parts[i] = change.prior:log_density(parameter) - parameter.prior:log_density_inside(parameter)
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
  for _, change in ipairs(changes) do
    for i, member in ipairs(change.parameter.members or { change.parameter }) do
      check_covered(draws, weights, member, change.prior:of_member(i))
    end
  end
  check_reached(draws, weights)
  return setmetatable({ table = shifts(draws, weights), pareto_k = k, ess = ess, marks = draws.marks,
    _priors = table.concat(texts, ", ") }, Reweighted)
end

return reweight
