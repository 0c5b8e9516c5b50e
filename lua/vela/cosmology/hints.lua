-- Advice on how to search a cosmology's parameters.

local Expression = require "vela.model.expression"

-- Inside the range of vela's recombination, which the middle of wide priors may not be.
local TYPICAL = { H0 = 68, Omega_m = 0.31, Omega_k = 0, omega_b = 0.0223, w = -1, w0 = -1, wa = 0 }

---@param values table<string, vela.Value> a cosmology's
---@return table<vela.Expression, vela.Hint>
local function hints_of(values)
  local hints = {}
  for name, value in pairs(values) do hints[Expression.of(value)] = { typical = TYPICAL[name] } end
  return hints
end

return hints_of
