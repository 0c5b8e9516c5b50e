-- A model as the optimiser and the samplers see it, and their failures in the user's terms.

local fail = require "vela.base.fail"

local target = {}

---@param model vela.Model
---@param with_jacobian boolean
---@return userdata|function density a function if the model has a plain Lua likelihood
function target.of(model, with_jacobian)
  if model.dimension == 0 then fail "this model has no parameter to fit" end
  if model.has_gradient then return model:_density(with_jacobian) end
  return function(coordinates) return model:_log_density(coordinates, with_jacobian) end
end

---@param model vela.Model
---@param outcome vela.core.Outcome
---@param coordinates? number[]
---@param problem? any
---@return string message
function target.explain(model, outcome, coordinates, problem)
  if outcome == "no memory" then return "not enough memory for the fit" end
  if outcome == "no start" then
    return ("the posterior is zero at the start (%s) and all around it; narrow the priors to where the likelihood "
      .. "is finite"):format(model:_show(model:_values(model:_start())))
  end
  ---@cast coordinates number[]
  return problem and tostring(problem)
    or "the log density or its gradient is NaN or infinite at " .. model:_show(model:_values(coordinates))
end

---Raises a message, which may name a line of the user's already.
---@param message string
function target.raise(message)
  if message:find "^[^\n]-:%d+: " then error(message, 0) end
  fail("%s", message)
end

return target
