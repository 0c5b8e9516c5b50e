-- What a population likelihood says of each of its supernovae, as expressions of the parameters.

local Expression = require "vela.model.expression"
local list = require "vela.base.list"
local substitute = require "vela.checking.substitute"

---A prior this wide on a modulus, in mag², leaves the distance to the light curve, and the arithmetic its digits.
local VAGUE_VARIANCE = 1e3

---@class (private) vela.View
---@field term vela.Term
---@field conditionals table<vela.Parameter, vela.Conditional>
---@field log_density vela.Expression before selection; a calibrator's is given the other hosts, not its own
---@field averaged table<string, vela.Expression> those whose posterior means are wanted

---@param moduli vela.Parameter[]
---@param conditionals table<vela.Parameter, vela.Conditional>
---@return table<vela.Expression, vela.Expression> centres
---@return vela.Value variances one a calibrator
local function host_priors(moduli, conditionals)
  local centres = {}
  for _, modulus in ipairs(moduli) do centres[modulus] = conditionals[modulus].centre end
  local variances = list.map(moduli, function(modulus) return conditionals[modulus].spread ^ 2 end)
  return centres, #moduli > 0 and Expression.of(variances) or 0
end

---Tweedie's formula: under a Gaussian prior, the posterior mean and variance of the modulus follow from the first two
---derivatives of the density with respect to the prior's centre.
---@param mixture vela.Mixture
---@return vela.Expression residual the modulus that the light curve gives, less the expected one
---@return vela.Expression variance of it
local function light_curve_distance(mixture)
  local details = mixture:density(VAGUE_VARIANCE - mixture.distances.variance):details()
  return VAGUE_VARIANCE * details.by_modulus,
    VAGUE_VARIANCE + VAGUE_VARIANCE ^ 2 * (details.by_modulus_twice - details.by_modulus ^ 2)
end

---@param term vela.Term with a mixture
---@param conditionals table<vela.Parameter, vela.Conditional>
---@return vela.View
local function view(term, conditionals)
  local mixture = term.mixture --[[@as vela.Mixture]]
  local distances, details = mixture.distances, mixture:density(0):details()
  local centres, host_variances = host_priors(term.moduli or {}, conditionals)
  local residual, variance = light_curve_distance(mixture)
  local mu = distances.modulus + distances.shift + residual
  residual = mu - substitute(distances.modulus + distances.shift, centres)
  local averaged = {
    E = details.E, E_squared = details.E_squared, c_int = details.c_int, c_int_squared = details.c_int_squared,
    mu = mu, mu_squared = mu ^ 2 + variance,
    residual = residual, residual_squared = residual ^ 2 + variance + distances.variance + host_variances,
  }
  for k, component in ipairs(mixture.components) do
    averaged["p_" .. component.name] = (averaged["p_" .. component.name] or 0) + details[k]
  end
  return { term = term, conditionals = conditionals, averaged = averaged,
    log_density = substitute(mixture:density(host_variances):each(), centres) }
end

return view
