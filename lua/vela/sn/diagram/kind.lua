-- What `distances` and the ladder share: a column that is Gaussian about an offset plus each row's distance modulus.

local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local check_together = require "vela.sn.together"
local densities = require "vela.model.densities"
local functions = require "vela.model.functions"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

local diagram = {}

---@class (private) vela.Diagram
---@field column string that was measured
---@field observed vela.Expression its values
---@field moduli vela.Expression one a row
---@field M_B? vela.Expression integrated out under a flat prior of 1 a magnitude, unless given
---@field gaussian? vela.Gaussian
---@field sigma? vela.Expression in its place, for independent rows

-- Infinite distances must reject a point, and with an infinite or undefined offset their residuals would be NaN.
Expression._operations.offset = { internal = true, stands_for_argument = true, lower = function(args)
  local is_finite = Expression.apply("greater", 1e300, functions.abs(args[1]))
  return Expression.apply("choose", is_finite, args[1], 0)
end }

---@param own vela.Diagram
---@param mean vela.Expression
---@return vela.Factor
local function independent(own, mean)
  local pointwise = densities.normal(own.observed, mean, own.sigma)
  return { log_likelihood = functions.sum(pointwise), chi2 = functions.sum(((own.observed - mean) / own.sigma) ^ 2),
    pointwise = own.M_B and pointwise, limits = { limits.new(own.sigma, "sigma of distances", 0) },
    state = { mean = mean, sigma = own.sigma } }
end

---@param own vela.Diagram
---@return vela.Factor
function diagram.factor(own)
  local offset, log_width, size = own.M_B, 0, own.observed.length
  if not offset then
    local weights = own.gaussian and own.gaussian:weigh(list.filled(size, 1)) or vector.filled(1 / own.sigma ^ 2, size)
    local precision = functions.sum(weights)
    offset = Expression.make("offset", { functions.sum(weights / precision * (own.observed - own.moduli)) })
    log_width = densities.LOG_SQRT_TWO_PI - functions.log(precision) / 2
  end
  local mean = offset + own.moduli
  local factor = own.gaussian and own.gaussian:factor(own.observed, mean) or independent(own, mean)
  factor.log_likelihood = factor.log_likelihood + log_width
  factor.observables = { own.column }
  return factor
end

---@param own table its name, its other options and its `build`
---@return vela.Kind
function diagram.define(own)
  return Term.define(list.merged(own, {
    options = list.join({ "data", "M_B", "H0", "cosmology" }, own.options), is_of_supernovae = true,
    heeds_covariance = function() return true end,
    check = check_together,
    mock = function(term, evaluate, random, template, rows)
      local name, state = term.observables[1], term.state
      if state.gaussian then return Gaussian.mock(term, name, evaluate, random) end
      local mean, sigma = evaluate(state.mean), evaluate(state.sigma)
      return template:with { [name] = list.map(rows, function(row)
        return mean(row) + sigma(row) * random:normal()
      end) }
    end,
  }))
end

return diagram
