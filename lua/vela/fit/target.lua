-- A model as the optimiser and the samplers see it, and their failures in the user's terms.

local coordinates = require "vela.model.coordinates"
local fail = require "vela.base.fail"
local find_peak = require "vela.fit.peak"
local list = require "vela.base.list"
local pulls_at = require "vela.fit.pulls"

local target = {}

local TUNING_ROUNDS = 2 -- the first peak is found in coordinates that ignore the data, and may lie far out

local settled = setmetatable({}, { __mode = "k" })

---@param model vela.Model
---@param with_jacobian boolean
---@return userdata|function
local function density_of(model, with_jacobian)
  if model.has_gradient then return model:_density(with_jacobian) end
  return function(position) return model:_log_density(position, with_jacobian) end
end

---Settles the model's coordinates for good.
---@param model vela.Model
function target.settle(model)
  if settled[model] or not list.filter(model._declared, coordinates.is_hierarchical)[1] then return end
  model:_choose_coordinates()
  for _ = 1, TUNING_ROUNDS do
    local peak = find_peak(model, density_of(model, true))
    if peak then model:_choose_coordinates(pulls_at(model, peak)) end
  end
  settled[model] = true
end

---@param model vela.Model
---@param with_jacobian boolean
---@return userdata|function density a function if the model has a plain Lua likelihood
function target.of(model, with_jacobian)
  if model.dimension == 0 then fail "this model has no parameter to fit" end
  target.settle(model)
  return density_of(model, with_jacobian)
end

---@param model vela.Model
---@param outcome vela.core.Outcome
---@param position? number[]
---@param problem? any
---@return string message
function target.explain(model, outcome, position, problem)
  if outcome == "no memory" then return "not enough memory for the fit" end
  if outcome == "no start" then
    return ("the posterior is zero at the start (%s) and all around it; narrow the priors to where the likelihood "
      .. "is finite"):format(model:_show(model:_values(model:_start())))
  end
  ---@cast position number[]
  return problem and tostring(problem)
    or "the log density or its gradient is NaN or infinite at " .. model:_show(model:_values(position))
end

---Raises a message, which may name a line of the user's already.
---@param message string
function target.raise(message)
  if message:find "^[^\n]-:%d+: " then error(message, 0) end
  fail("%s", message)
end

return target
