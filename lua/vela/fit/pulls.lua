-- Fits the coordinates of a hierarchical model to its data, by measuring how hard the likelihood pulls on each member.

local coordinates = require "vela.model.coordinates"
local list = require "vela.base.list"

local STEP = 0.01 -- of the differences, in a coordinate's widths at the peak

---The Gaussian that matches ln L along one member, with the others held.
---@param model vela.Model
---@param values table<string, number>
---@param member vela.Parameter
---@param step number
---@return number centre
---@return number precision 0 where ln L does not curve downwards
local function pull_on(model, values, member, step)
  local here, logarithmic = values[member.name], member.prior.logarithmic
  local origin = logarithmic and math.log(here) or here
  local heights = list.map({ -step, step, 0 }, function(shift)
    values[member.name] = shift == 0 and here or logarithmic and here * math.exp(shift) or here + shift
    return model:_evaluate(model._log_likelihood, values) + model:_called(values)
  end)
  local precision = (2 * heights[3] - heights[1] - heights[2]) / step ^ 2
  if not (precision > 0 and precision < math.huge) then return origin, 0 end
  return origin + (heights[2] - heights[1]) / (2 * step) / precision, precision
end

---@param model vela.Model
---@param peak vela.core.Mode in its present coordinates
---@return table<vela.Parameter, vela.Pull> pulls on the hierarchical parameters that the likelihood bears on
local function pulls_at(model, peak)
  local values, pulls, index = model:_values(peak.coordinates), {}, list.positions(model.parameters)
  for _, parameter in ipairs(list.filter(model._declared, coordinates.is_hierarchical)) do
    local pull, moved = { centre = {}, precision = {} }, list.join(peak.coordinates)
    for _, member in ipairs(parameter.members) do
      moved[index[member]] = moved[index[member]] + STEP * math.sqrt(peak.covariance:get(index[member], index[member]))
    end
    local beside = model:_values(moved)
    for i, member in ipairs(parameter.members) do
      local from, to = values[member.name], beside[member.name]
      pull.centre[i], pull.precision[i] = pull_on(model, values, member,
        parameter.prior.logarithmic and math.log(to / from) or to - from)
      pulls[parameter] = pull.precision[i] > 0 and pull or pulls[parameter]
    end
  end
  return pulls
end

return pulls_at
