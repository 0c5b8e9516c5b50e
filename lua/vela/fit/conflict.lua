-- Whether a term wants other values of the parameters that it shares than the rest of the model does. The measure is
-- what χ² gains when the two are fitted apart, as in Raveri & Hu, "Concordance and discordance in cosmology". It has at
-- most as many degrees of freedom as they share parameters.
local Expression = require "vela.model.expression"
local Term = require "vela.model.term"
local column = require "vela.core.column"
local core = require "vela.core.mode"
local gsl = require "vela.core.gsl"
local list = require "vela.base.list"

local CHANCE = 1e-3 -- that a fit of terms which agree is reported
local MOST_TESTED = 4 -- terms; a conflict makes a term's ln L vary much between draws, so those are taken
local TOLERANCE, MOST_STEPS = 0.01, 1000
local MEASUREMENTS = list.positions { "normal", "truncated_normal", "multivariate_normal" } -- the priors that count

---@alias vela.Climb fun(parts: vela.Value[], start: number[]): { coordinates: number[], log_density: number }

---@param landscape vela.Landscape
---@return vela.Climb climb to the top of a sum of parts of the posterior
local function climber(landscape)
  local model, chart = landscape.model, landscape.peaks[1].chart
  return function(parts, start)
    local density = model.space:compile { Expression.total(list.join(parts, { model.joint.barriers })) }:density(1)
    local options = { chart = chart, tolerance = TOLERANCE, steps = MOST_STEPS, rough = true }
    local top = core.scout(density, { start }, options)
    return core.scout(density, { top[1].coordinates }, { chart = chart, steps = 0 })[1]
  end
end

---A prior that is a measurement goes with the term if the term alone uses its parameter, and else with the rest.
---@param model vela.Model
---@param term vela.Term
---@return vela.Value[] own parts of ln posterior
---@return vela.Value[] rest
---@return vela.Parameter[] shared
local function split(model, term)
  local own, rest, shared = { term.log_likelihood }, {}, {}
  for _, other in ipairs(model.terms) do
    if other ~= term then table.insert(rest, other.log_likelihood) end
  end
  local in_own = list.positions(Expression.find(own, "parameter"))
  local in_rest = list.positions(Expression.find(rest, "parameter"))
  for i, parameter in ipairs(model.joint.declared) do
    if in_own[parameter] and in_rest[parameter] then table.insert(shared, parameter) end
    if MEASUREMENTS[parameter.prior.family] then
      table.insert(in_rest[parameter] and rest or own, model.space.map.log_prior[i])
    end
  end
  return own, rest, shared
end

---@param model vela.Model
---@param term vela.Term
---@param climb vela.Climb
---@param start number[]
---@return number chance of so great a gain, if they agree
---@return vela.Parameter[] shared
local function chance_of(model, term, climb, start)
  local own, rest, shared = split(model, term)
  if not shared[1] then return 1, shared end
  local together = climb(list.join(own, rest), start)
  local alone, without = climb(own, together.coordinates), climb(rest, together.coordinates)
  local degrees = math.min(term.size, list.sum(shared, function(parameter) return parameter.length end))
  local function chance()
    local gain = 2 * (alone.log_density + without.log_density - together.log_density)
    return gain > 0 and gain < math.huge and gsl.chisq_Q(gain, degrees) or 1
  end
  if chance() < CHANCE then -- unless the first climb stopped short, or on a lesser peak
    local again = climb(list.join(own, rest), without.coordinates)
    if again.log_density > together.log_density then together = again end
  end
  return chance(), shared
end

---A hierarchy's density has no top to climb to.
---@param parameter vela.Parameter
---@return boolean
local function is_member(parameter)
  return not parameter.prior.vague and Expression.find(parameter.prior.arguments, "parameter")[1] ~= nil
end

---Sets each Gaussian term with fixed errors against all the others.
---@param landscape vela.Landscape
---@param draws vela.Reviewed
---@param inputs number[][] the parameters' values at those draws
---@return string? problem the worst conflict
local function conflict(landscape, draws, inputs)
  local model = landscape.model
  if not (model.terms[2] and model.joint.is_smooth) or list.find(model.joint.declared, is_member) then return nil end
  local gaussians = list.filter(model.terms, function(term) return term.units.scores ~= nil end)
  if not (gaussians[1] and inputs[2]) then return nil end
  local tested = list.sorted_by(gaussians, function(term) return -(column.new(draws.at_some(term.chi2)):sd() or 0) end)
  local start = model.space:inverse():elements(inputs[1])
  local climb, least, culprit, disputed = climber(landscape), CHANCE / #gaussians, nil, nil
  for i = 1, math.min(#tested, MOST_TESTED) do
    local chance, shared = chance_of(model, tested[i], climb, start)
    if chance < least then least, culprit, disputed = chance, tested[i], shared end
  end
  if not culprit then return nil end
  local others = Term.labels(model.terms)
  local label = table.remove(others, list.positions(model.terms)[culprit])
  local names = list.map(disputed, function(parameter) return parameter.name end)
  local sigmas = gsl.ugaussian_Qinv(math.max(least, 1e-300) / 2)
  return ("The likelihoods conflict: %s disagrees with %s on %s, by %.1fσ. This fit is a compromise that suits "
    .. "neither, so fit them apart, or in a model that has room for both."):format(label, list.some(others),
    list.some(names), sigmas)
end

return conflict
