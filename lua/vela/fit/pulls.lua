-- Fits the coordinates of a hierarchical model to its data.

local Climber = require "vela.fit.climber"
local column = require "vela.core.column"
local coordinates = require "vela.model.coordinates"
local core = require "vela.core.mode"
local list = require "vela.base.list"

local ROUNDS = 3 -- the first is at the start, and each other at the peak that the one before gives
local STEP = 1e-3 -- of differences, in coordinates
local GROUPS = 8 -- members this far apart in a vector are moved together

---@param joint vela.Joint
---@return userdata|function log_likelihood of the parameters' values
local function likelihood_of(joint)
  local program = joint:compile { joint.log_likelihood }
  if joint.has_gradient then return program:density(1) end
  return function(input) return program:run(input)[1] + joint:called(joint:named(input)) end
end

---@param model vela.Model
---@param position number[]|vela.Column
---@return vela.Column values of its parameters
local function values_at(model, position)
  return model.space:recorder():run(position)[1]:take(list.numbers(model.dimension))
end

---The Gaussian that matches ln L along each member, with the other parameters held.
---@param model vela.Model
---@param position vela.Column
---@param whole vela.Parameter
---@param first integer its first coordinate
---@return vela.Pull? pull none if ln L does not curve downwards along any
local function pull_on(model, position, whole, first)
  local likelihood, values = likelihood_of(model.joint), values_at(model, position)
  local pull, is_pulled = { centre = list.filled(whole.length, 0.0), precision = list.filled(whole.length, 0.0) }, false
  local function seen(at, slopes, i)
    if whole.prior.logarithmic then return math.log(at[i]), (slopes[i] or 0) * at[i] end
    return at[i], slopes[i] or 0
  end
  for group = 1, math.min(GROUPS, whole.length) do
    local moves = list.filled(model.dimension, 0.0)
    for member = group, whole.length, GROUPS do moves[first + member - 1] = 1.0 end
    local mask = column.new(moves)
    local steps = mask * (values_at(model, position + STEP * mask) - values)
    local moved, scale = values + steps, steps / STEP + (1 - mask)
    local slopes, slopes_moved = core.slope(likelihood, values, scale), core.slope(likelihood, moved, scale)
    for member = group, whole.length, GROUPS do
      local x, slope = seen(values, slopes, first + member - 1)
      local x_moved, slope_moved = seen(moved, slopes_moved, first + member - 1)
      local precision = (slope - slope_moved) / (x_moved - x)
      if precision > 0 and precision < math.huge then
        pull.centre[member], pull.precision[member], is_pulled = x + slope / precision, precision, true
      end
    end
  end
  return is_pulled and pull or nil
end

---@param model vela.Model
---@param witness? vela.Witness
---@return vela.Climber climber on a copy of the model, if other coordinates suit it better
---@return vela.core.Mode? peak
---@return any ... why there is none
local function settle(model, witness)
  local climber = Climber.new(model, witness)
  if not list.find(model.joint.declared, coordinates.is_hierarchical) then return climber, climber:first_peak() end
  local position, top, outcome, fault, problem = column.new(model.space:start()), nil, nil, nil, nil
  for _ = 1, ROUNDS do
    local before, pulls, first = climber.model, {}, 1
    for _, whole in ipairs(model.joint.declared) do
      pulls[whole] = coordinates.is_hierarchical(whole) and pull_on(before, position, whole, first) or nil
      first = first + whole.length
    end
    climber.model = setmetatable(list.merged(model, { space = model.space:pulled(pulls) }), getmetatable(model))
    climber.density = climber.model.space:density(true)
    local start = climber.model.space:inverse():elements(values_at(before, position))
    top, outcome, fault, problem = climber:first_peak(start)
    if not top then break end
    position = top.coordinates
  end
  return climber, top, outcome, fault, problem
end

return settle
