-- What `distances` and the ladder share: a column that is Gaussian about an offset plus each row's distance modulus.

local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local densities = require "vela.model.densities"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

---@class (private) vela.Diagram
---@field column string that was measured
---@field observed vela.Expression its values
---@field moduli vela.Expression one a row
---@field M_B? vela.Expression integrated out under a flat prior of 1 a magnitude, unless given
---@field gaussian? vela.Gaussian|vela.FittedGaussian
---@field sigma? vela.Expression in its place, for independent rows
---@field scale vela.Scale
---@field mean? vela.Expression of the column, once the term is built

-- Infinite distances must reject a point, and with an infinite or undefined offset their residuals would be NaN.
Expression.operations.offset = { internal = true, stands_for_argument = true, lower = function(args)
  return Expression.apply("choose", Expression.finite_margin(args[1]):gt(0), args[1], 0)
end }

---@param own vela.Diagram
---@return vela.Expression offset that fits best
---@return vela.Expression precision of that
local function best_offset(own)
  local gaussian, gaps, ones = own.gaussian, own.observed - own.moduli, list.filled(own.observed.length, 1)
  if gaussian and gaussian.product then
    local precision = gaussian.product(ones, ones)
    return gaussian.product(ones, gaps) / precision, precision
  end
  local weights = gaussian and gaussian:weigh(ones) or vector.filled(1 / own.sigma ^ 2, #ones)
  local precision = functions.sum(weights)
  return functions.sum(weights / precision * gaps), precision
end

---@param own vela.Diagram
---@return vela.Expression log_likelihood
---@return vela.Units
local function likelihood_of(own)
  local offset, log_width = own.M_B, 0
  if not offset then
    local best, precision = best_offset(own)
    offset = Expression.make("offset", { best })
    log_width = densities.LOG_SQRT_TWO_PI - functions.log(precision) / 2
  end
  own.mean = offset + own.moduli
  local residuals, observed = own.observed - own.mean, functions.column(own.column)
  if own.gaussian then
    local log_likelihood, units = own.gaussian:term(residuals, observed)
    return log_likelihood + log_width, units
  end
  local pointwise = densities.normal(own.observed, own.mean, own.sigma)
  local scores = residuals / own.sigma
  local units = { observed = { observed }, pointwise = own.M_B and pointwise, chi2 = functions.sum(scores ^ 2) }
  if not own.sigma.varies then units.scores = function() return scores end end
  return functions.sum(pointwise) + log_width, units
end

---@param name string
---@param options string[] besides those that both kinds take
---@param describe fun(options: table, binder: vela.Binder): vela.Diagram
---@param check_repeats? function the kind's `check`
---@return vela.Kind
local function define(name, options, describe, check_repeats)
  return Term.define {
    name = name, options = list.join({ "data", "M_B", "H0", "cosmology" }, options),
    build = function(given, binder)
      local own = describe(given, binder)
      binder.uses.covariance = true
      local log_likelihood, units = likelihood_of(own)
      return log_likelihood, units, own
    end,
    check = check_repeats,
    mock = Gaussian.mock,
    scale = function(own) return own.scale end,
  }
end

return define
