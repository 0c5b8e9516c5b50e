-- The ln densities that priors and likelihoods share, element by element.

local Expression = require "vela.model.expression"
local log = require("vela.model.functions").log

local densities = { LOG_SQRT_TWO_PI = math.log(2 * math.pi) / 2 }

---@param x vela.Value
---@return vela.Expression
function densities.log_gamma(x) return Expression.apply("log_gamma", x) end

---@param x vela.Value
---@param mean vela.Value
---@param sd vela.Value
---@return vela.Value
function densities.normal(x, mean, sd) return -0.5 * ((x - mean) / sd) ^ 2 - (log(sd) + densities.LOG_SQRT_TWO_PI) end

---@param x vela.Value
---@param nu vela.Value
---@param centre vela.Value
---@param scale vela.Value
---@return vela.Expression
function densities.student_t(x, nu, centre, scale)
  local log_height = densities.log_gamma((nu + 1) / 2) - densities.log_gamma(nu / 2) - log(math.pi * nu) / 2
  return log_height - log(scale) - (nu + 1) / 2 * Expression.apply("log1p", ((x - centre) / scale) ^ 2 / nu)
end

return densities
