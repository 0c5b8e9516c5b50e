-- How strongly data prefer a model to a special case of it, by Wilks's theorem.

local Expression = require "vela.model.expression"
local Fit = require "vela.fit.fit"
local Model = require "vela.model.model"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local gsl = require "vela.core.gsl"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local observations = require "vela.checking.observations"
local profile = require "vela.checking.profile"
local summit = require "vela.fit.summit"

local ROUNDING = 0.01 -- in χ²
local GREATEST_CHI2 = 1300 -- beyond it the chance underflows, and the root of χ² is within 1 %
local REACH = 3 -- how far a parameter is moved, in units of the distance at which it should have lost the whole gain
local EXCLUDED = 1 -- in χ² above the simpler model's

---What the parameters that a model adds gain.
---@class vela.Significance
---@field delta_chi2 number the fall in χ², or twice the rise in ln L, between the best fits
---@field dof integer how many parameters were added
---@field p number the chance of so large a gain, were the simpler model true
---@field sigma number the two-sided Gaussian equivalent of that
---@field marks string[]
local Significance = { __name = "vela.Significance" }
Significance.__index = Significance

function Significance:__tostring()
  return ("%sΔχ² = −%.2f for %s: %.1fσ (p = %.2g)"):format(marks.banner(self.marks), self.delta_chi2,
    layout.counted(self.dof, "more parameter"), self.sigma, self.p)
end

---@param gain number
---@param dof integer
---@param held string[]
---@param is_one_sided? boolean whether the added parameter can leave the simpler model only one way
---@return vela.Significance
local function of_gain(gain, dof, held, is_one_sided)
  local p = gsl.chisq_Q(gain, dof) / (is_one_sided and 2 or 1)
  return setmetatable({ delta_chi2 = gain, dof = dof, p = p, marks = held,
    sigma = gain < GREATEST_CHI2 and math.abs(gsl.ugaussian_Qinv(p / 2)) or math.sqrt(gain - dof) }, Significance)
end

---@class (private) vela.Nested
---@field name string
---@field model vela.Model
---@field names table<string, vela.Parameter> its parameters, both whole and member by member
---@field best vela.Summit

---@param given any
---@param label string
---@return vela.Nested
local function entry_of(given, label)
  local model = getmetatable(given) == Fit and given:_need_model "vela.significance"
    or check.instance(given, Model, label .. " of vela.significance, if it is no fit,")
  local names = {}
  for _, parameter in ipairs(list.join(model.joint.declared, model.parameters)) do names[parameter.name] = parameter end
  return { name = label, model = model, names = names }
end

---@param prior vela.Prior
---@return boolean whether its density is the same wherever it is not zero
local function is_flat(prior)
  return prior.family == "flat" or prior.family == "uniform" and not Expression.of(prior.upper - prior.lower).varies
end

---@param argument any of a prior
---@return any[] parts its numbers, or else its formula
local function parts_of(argument)
  if type(argument) == "userdata" then
    local size = argument:size()
    return list.generate(size * size, function(i) return argument:get((i - 1) // size + 1, (i - 1) % size + 1) end)
  end
  return Expression.of(argument).varies and { formula.of(argument) } or compile.column(argument):list()
end

---@param a vela.Prior
---@param b vela.Prior
---@return boolean
local function are_equal(a, b)
  local function parts(prior) return list.flatten(list.map(prior.arguments, parts_of)) end
  return a.family == b.family and list.equal(parts(a), parts(b))
end

---A prior that is not flat is a measurement like any other, so both models must have it.
---@param entry vela.Nested
---@param other vela.Nested
local function check_priors(entry, other)
  for _, parameter in ipairs(entry.model.joint.declared) do
    local namesake = other.names[parameter.name]
    if not is_flat(parameter.prior) and not namesake then
      fail("%s has the prior %s, and Wilks's theorem needs a flat one: use vela.compare", parameter.name,
        parameter.prior)
    elseif not is_flat(parameter.prior) and not are_equal(parameter.prior, namesake.prior) then
      fail("%s has different priors in the two models, which would count as a gain: give it the same in both",
        parameter.name)
    end
  end
end

---@param entry vela.Nested gains its `best`
---@param other vela.Nested
---@return number height ln L at the mode, with the priors that are measurements
local function height_of(entry, other)
  local joint, best = entry.model.joint, summit(entry.model)
  if not best.converged then
    fail("vela.significance needs the mode of %s, and the search for it failed", entry.name)
  end
  for _, name in ipairs(list.keys(best.on_bound)) do
    local side, namesake = best.on_bound[name], other.names[name]
    if not namesake then
      fail("%s is on a bound of its prior, where Wilks's theorem does not hold: widen it, or use vela.compare", name)
    elseif formula.of(entry.names[name].prior[side]) ~= formula.of(namesake.prior[side]) then
      fail("%s is on a bound that only %s has, which would count as a gain: give it the same prior in both", name,
        entry.name)
    end
  end
  entry.best = best
  local measured = list.filter(joint.declared, function(p) return not (p.latent or is_flat(p.prior)) end)
  return best.log_likelihood + list.sum(measured, function(p)
    return joint:evaluate(p.prior:log_density(p), best.values)
  end)
end

---Wilks's theorem needs the simpler model to be one value of each added parameter. Far from that value, the best fit is
---worse than the simpler model's. Where another parameter can switch this one off, as a step's height does its place,
---no value is worse, and noise has had many places to show in.
---@param fuller vela.Nested
---@param index integer of a parameter that it adds
---@param gain number
local function check_meaningful(fuller, index, gain)
  local levels_off = false
  for _, way in ipairs { -1, 1 } do
    local side = profile(fuller.best, index, way * REACH * math.sqrt(gain + EXCLUDED))
    if side.rise > gain + EXCLUDED then return end
    -- A prior may end before any value is worse. Then it is enough that χ² rises as the error says it should.
    levels_off = levels_off or side.rise < side.sigmas ^ 2 / 2
  end
  if levels_off then
    fail("%s means nothing under the simpler model, as no value of it fits worse. Wilks's theorem would overlook the "
      .. "search over its values: fix it at one chosen beforehand, or use vela.compare",
      fuller.model.parameters[index].name)
  end
end

---@param fuller vela.Nested
---@param index integer of a parameter that it adds
---@param gain number
---@return boolean whether a bound of that parameter gives the simpler model's fit
local function starts_on_bound(fuller, index, gain)
  return list.find({ -1, 1 }, function(way)
    local side = profile(fuller.best, index, way * REACH * math.sqrt(gain + EXCLUDED))
    return side.is_at_bound and math.abs(side.rise - gain) < ROUNDING
  end) ~= nil
end

---The significance of what a model gains over a special case of it, such as w0waCDM over ΛCDM. It finds the best fit of
---each. Give two fits or models of the same data, the simpler first; or a fall in χ², and the parameters added.
---@param simpler vela.Fit|vela.Model|number
---@param fuller vela.Fit|vela.Model|integer
---@return vela.Significance
local function significance(simpler, fuller)
  if type(simpler) == "number" then
    if check.number(simpler, "Δχ²") < 0 then fail("give the fall in χ² as a positive number, not %g", simpler) end
    return of_gain(simpler, check.count(fuller, "the number of parameters added"), {})
  end
  local first, second = entry_of(simpler, "the simpler model"), entry_of(fuller, "the fuller model")
  local difference, dof = observations.difference(first, second), second.model.dimension - first.model.dimension
  if difference then fail("models compare only if they model the same observables of the same rows: %s", difference) end
  if dof < 1 then
    fail("vela.significance takes the simpler model first, but these have %d and %d parameters", first.model.dimension,
      second.model.dimension)
  end
  check_priors(first, second)
  check_priors(second, first)
  local gain = 2 * (height_of(second, first) - height_of(first, second))
  if gain < -ROUNDING then
    fail("the fuller model fits worse, by %.2f in χ², so the simpler one is no special case of it", -gain)
  end
  gain = math.max(gain, 0)
  local flat = list.find({ first, second }, function(entry) return not entry.best.determined end)
  if flat then
    fail("%s is flat along some combination of parameters, or has a kink at its peak, so Wilks's theorem cannot count "
      .. "them: fix one, or use vela.compare", flat.name)
  end
  local is_one_sided = false
  for index, parameter in ipairs(second.model.parameters) do
    if not first.names[parameter.name] then
      check_meaningful(second, index, gain)
      is_one_sided = is_one_sided or dof == 1 and starts_on_bound(second, index, gain)
    end
  end
  return of_gain(gain, dof, marks.union(first.model.marks, fuller.marks), is_one_sided)
end

return significance
