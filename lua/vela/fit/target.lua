-- A model as the optimiser and the samplers see it, and their failures in the user's terms.

local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local coordinates = require "vela.model.coordinates"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local peak = require "vela.fit.peak"
local program = require "vela.core.program"

local target = {}

local TUNING_ROUNDS = 2 -- the first peak is found in coordinates that ignore the data, and may lie far out

local STEP = 0.01 -- of the differences that measure a pull, in a coordinate's widths at the peak

---The Gaussian that matches ln L along one member, with the others held.
---@param joint vela.Joint
---@param values table<string, number>
---@param member vela.Parameter
---@param step number
---@return number centre
---@return number precision 0 where ln L does not curve downwards
local function pull_on(joint, values, member, step)
  local here, logarithmic = values[member.name], member.prior.logarithmic
  local origin = logarithmic and math.log(here) or here
  local function height(shift)
    values[member.name] = logarithmic and here * math.exp(shift) or here + shift
    return joint:evaluate(joint.log_likelihood, values) + joint:called(values)
  end
  local below, above, middle = height(-step), height(step), height(0) -- the last puts the value back
  local precision = (2 * middle - below - above) / step ^ 2
  if not (precision > 0 and precision < math.huge) then return origin, 0 end
  return origin + (above - below) / (2 * step) / precision, precision
end

---@param model vela.Model
---@param top vela.core.Mode in its present coordinates
---@return table<vela.Parameter, vela.Pull> pulls of the likelihood on the hierarchical parameters that it bears on
local function pulls_at(model, top)
  local values, widths = model.space:values(top.coordinates), top.covariance:_errors()
  local pulls, index = {}, list.positions(model.parameters)
  for _, parameter in ipairs(list.filter(model.joint.declared, coordinates.is_hierarchical)) do
    local pull, moved = { centre = {}, precision = {} }, list.join(top.coordinates)
    for _, member in ipairs(parameter.members) do
      moved[index[member]] = moved[index[member]] + STEP * widths[index[member]]
    end
    local beside = model.space:values(moved)
    for i, member in ipairs(parameter.members) do
      local from, to = values[member.name], beside[member.name]
      local step = parameter.prior.logarithmic and math.log(to / from) or to - from
      pull.centre[i], pull.precision[i] = pull_on(model.joint, values, member, step)
      if pull.precision[i] > 0 then pulls[parameter] = pull end
    end
  end
  return pulls
end

---Fits the coordinates of a hierarchical model to its data, for good.
---@param model vela.Model
local function settle(model)
  local space = model.space
  if space.is_settled or not list.find(model.joint.declared, coordinates.is_hierarchical) then return end
  space:choose {}
  for _ = 1, TUNING_ROUNDS do
    local top = peak.find(model, space:density(true))
    if top then space:choose(pulls_at(model, top)) end
  end
  space.is_settled = true
end

---@param model vela.Model
---@param with_jacobian boolean
---@return userdata|function density a function if the model has a plain Lua likelihood
function target.of(model, with_jacobian)
  if model.dimension == 0 then fail "this model has no parameter to fit" end
  settle(model)
  return model.space:density(with_jacobian)
end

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
