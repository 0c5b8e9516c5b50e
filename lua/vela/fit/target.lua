-- The failures of the optimiser and the samplers, in the user's terms.

local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local program = require "vela.core.program"

local target = {}

---@param model vela.Model
---@param values table<string, number>
---@return string what is at fault there
local function culprit(model, values)
  local joint, input = model.joint, model.joint:input(values)
  local function is_bad(value) return value ~= value or value == math.huge or value == nil end
  for i, label in ipairs(Term.labels(model.terms)) do
    local term = model.terms[i]
    local slopes, value = program.gradient(joint:compile { term.log_likelihood }:density(1), input)
    if is_bad(value) and term.pointwise then
      local _, row = list.find(joint:compile { term.pointwise }:elements(input), is_bad)
      if row then return ("ln L of %s in %s"):format(binding.row_name(term.data, row), label) end
    end
    if is_bad(value) then return "ln L of " .. label end
    local _, steep = list.find(slopes, function(slope) return slope == nil end)
    if steep then return ("the slope of %s in %s"):format(label, model.parameters[steep].name) end
  end
  local found = list.find(joint.declared, function(p) return is_bad(joint:evaluate(p.prior:log_density(p), values)) end)
  return found and "the prior of " .. found.name or "the log density or its gradient"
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
      .. "is finite"):format(model.joint:show(model.space:values(model.space:start())))
  end
  ---@cast position number[]
  local values = model.space:values(position)
  return problem and tostring(problem) or ("%s is NaN or infinite at %s"):format(culprit(model, values),
    model.joint:show(values))
end

---Raises a message, which may name a line of the user's already.
---@param message string
---@return any nothing
function target.raise(message)
  if message:find "^[^\n]-:%d+: " then error(message, 0) end
  return fail("%s", message)
end

return target
