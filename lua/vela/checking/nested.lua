-- How strongly data prefer a model to a special case of it, by Wilks's theorem.

local Fit = require "vela.fit.fit"
local Model = require "vela.model.model"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local gaussian = require "vela.core.gaussian"
local gsl = require "vela.core.gsl"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local observations = require "vela.checking.observations"

local ROUNDING = 0.01 -- in χ²
local GREATEST_CHI2 = 1300 -- beyond it the chance underflows, and the root of χ² is within 1 %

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
---@return vela.Significance
local function of_gain(gain, dof, held)
  local p = gsl.chisq_Q(gain, dof)
  return setmetatable({ delta_chi2 = gain, dof = dof, p = p, marks = held,
    sigma = gain < GREATEST_CHI2 and math.abs(gaussian.sigmas(p / 2)) or math.sqrt(gain - dof) }, Significance)
end

---@param given any
---@param label string
---@return { name: string, model: vela.Model, names: table<string, vela.Parameter> }
local function entry_of(given, label)
  local model = getmetatable(given) == Fit and given:_need_model "vela.significance"
    or check.instance(given, Model, label .. " of vela.significance, if it is no fit,")
  local names = {}
  for _, parameter in ipairs(model.joint.declared) do names[parameter.name] = parameter end
  return { name = label, model = model, names = names }
end

---A prior that both models have is a measurement like any other, and counts in χ².
---@param entry table
---@param other table
---@return number height ln L at the mode, with those priors
local function height_of(entry, other)
  local mode = entry.model:optimize()
  if not mode.converged then
    fail("vela.significance needs the mode of %s, and the search for it failed", entry.name)
  end
  local height = mode.log_likelihood
  for _, parameter in ipairs(entry.model.joint.declared) do
    local is_added = not other.names[parameter.name]
    local bound = list.find(parameter.members, function(member) return mode.on_bound[member.name] end)
    if is_added and bound then
      fail("%s is on a bound of its prior, where Wilks's theorem does not hold: widen it, or use vela.compare",
        bound.name)
    elseif is_added and not parameter.prior.vague then
      fail("%s has the prior %s, and Wilks's theorem needs a flat one: use vela.compare", parameter.name,
        parameter.prior)
    elseif not (parameter.latent or parameter.prior.vague) then
      height = height + entry.model.joint:evaluate(parameter.prior:log_density(parameter), mode.values)
    end
  end
  return height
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
  local gain = 2 * (height_of(second, first) - height_of(first, second))
  if gain < -ROUNDING then
    fail("the fuller model fits worse, by %.2f in χ², so the simpler one is no special case of it", -gain)
  end
  return of_gain(math.max(gain, 0), dof, marks.union(first.model.marks, second.model.marks))
end

return significance
