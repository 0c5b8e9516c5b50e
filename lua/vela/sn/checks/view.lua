-- What a population likelihood says of each of its supernovae, as expressions of the parameters.

local Expression = require "vela.model.expression"
local functions = require "vela.model.functions"
local vector = require "vela.model.vector"

---A prior this wide on a modulus, in mag², leaves the distance to the light curve, and the arithmetic its digits.
local VAGUE_VARIANCE = 1e3

---@class (private) vela.View
---@field term vela.Term
---@field mixture vela.Mixture the term's
---@field log_density vela.Expression before selection; a calibrator's is given the other hosts, not its own. With
---outliers, it is all of ln L
---@field averaged table<string, vela.Expression> those whose posterior means are wanted

---Tweedie's formula: under a Gaussian prior, the posterior mean and variance of the modulus follow from the first two
---derivatives of the density with respect to the prior's centre.
---@param mixture vela.Mixture
---@return vela.Expression residual the modulus that the light curve gives, less the expected one
---@return vela.Expression variance of it
local function light_curve_distance(mixture)
  local details = mixture:details(VAGUE_VARIANCE - mixture.distances.variance)
  return VAGUE_VARIANCE * details.by_modulus, VAGUE_VARIANCE + VAGUE_VARIANCE ^ 2 * details.bend
end

---@param term vela.Term
---@param mixture vela.Mixture
---@param conditionals vela.Conditional[]
---@return vela.View
local function view(term, mixture, conditionals)
  local latents, pointwise = term.units.latents, term.pointwise
  local prior = latents and conditionals[latents.vector]
  local distances, details = mixture.distances, mixture:details(0)
  local host_variances = latents and prior and vector.gather(Expression.of(prior.spread ^ 2), latents.members) or 0
  local function given_other_hosts(value)
    return Expression.substitute(value, prior and { [prior.vector] = prior.centre } or {})
  end
  local residual, variance = light_curve_distance(mixture)
  local mu = distances.modulus + distances.shift + residual
  residual = mu - given_other_hosts(distances.modulus + distances.shift)
  local averaged = {
    E = details.E, E_squared = details.E_squared, c_int = details.c_int, c_int_squared = details.c_int_squared,
    mu = mu, mu_squared = mu ^ 2 + variance,
    residual = residual, residual_squared = residual ^ 2 + variance + distances.variance + host_variances,
  }
  local _, log_outlier = mixture:pointwise()
  averaged.p_outlier = log_outlier and functions.exp(log_outlier - pointwise)
  local ordinary = 1 - (averaged.p_outlier or 0)
  for k, component in ipairs(mixture.components) do
    averaged["p_" .. component.name] = (averaged["p_" .. component.name] or 0) + ordinary * details[k]
  end
  return { term = term, mixture = mixture, averaged = averaged,
    log_density = log_outlier and pointwise or given_other_hosts(mixture:density(host_variances):each()) }
end

return view
