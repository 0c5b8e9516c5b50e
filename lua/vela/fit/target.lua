-- A model as the optimiser and the samplers see it, and their failures in the user's terms.

local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local coordinates = require "vela.model.coordinates"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local peak = require "vela.fit.peak"
local program = require "vela.core.program"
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
local function settle(model)
  if settled[model] or model._whole or not list.filter(model._declared, coordinates.is_hierarchical)[1] then return end
  model:_choose_coordinates()
  for _ = 1, TUNING_ROUNDS do
    local top = peak.find(model, density_of(model, true))
    if top then model:_choose_coordinates(pulls_at(model, top)) end
  end
  settled[model] = true
end

---@param model vela.Model
---@param with_jacobian boolean
---@return userdata|function density a function if the model has a plain Lua likelihood
function target.of(model, with_jacobian)
  if model.dimension == 0 then fail "this model has no parameter to fit" end
  settle(model)
  return density_of(model, with_jacobian)
end

---@param model vela.Model
---@param values table<string, number>
---@return string what is at fault there
local function culprit(model, values)
  local function is_bad(value) return value ~= value or value == math.huge or value == nil end
  for i, label in ipairs(Term.labels(model.terms)) do
    local term = model.terms[i]
    local compiled = model:_compile { term.log_likelihood }
    local slopes, value = program.gradient(compiled.program:density(compiled.slots[1]), model:_input(values))
    local each = is_bad(value) and term.pointwise and model:_compile { term.pointwise }:elements(model:_input(values))
    local row = each and list.filter(list.numbers(term.size), function(k) return is_bad(each[k]) end)[1]
    local steep = list.filter(list.numbers(#slopes), function(k) return slopes[k] == nil end)[1]
    if row then
      return ("ln L of %s in %s"):format(term.data and binding.row_name(term.data, row) or "row " .. row, label)
    end
    if is_bad(value) then return "ln L of " .. label end
    if steep then return ("the slope of %s in %s"):format(label, model.parameters[steep].name) end
  end
  local prior = list.filter(model._declared, function(p) return is_bad(model:_evaluate(p.prior:_log_density(p),
    values)) end)
  return prior[1] and "the prior of " .. prior[1].name or "the log density or its gradient"
end

---@param model vela.Model
---@param outcome? vela.core.Outcome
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
  local values = model:_values(position)
  return problem and tostring(problem) or ("%s is NaN or infinite at %s"):format(culprit(model, values),
    model:_show(values))
end

---Raises a message, which may name a line of the user's already.
---@param message string
---@return any nothing
function target.raise(message)
  if message:find "^[^\n]-:%d+: " then error(message, 0) end
  return fail("%s", message)
end

return target
