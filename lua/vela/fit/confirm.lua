-- Checks the covariance of a peak, and finds it again if it is wrong.
--
-- The search differences the gradient along each unbounded coordinate. A very wide prior leaves a coordinate few digits
-- for the posterior, and a strong correlation multiplies what is lost. So the check is made in the parameters
-- themselves, along the axes of the covariance. If that is right, the density there is a standard normal.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local core = require "vela.core.mode"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local program = require "vela.core.program"
local random = require "vela.core.random"
local settings = require "vela.base.settings"
local subspace = require "vela.fit.subspace"

local ROUNDS = 4
local TOLERANCE, SETTLED = 1e-17, 1e-4 -- shortfalls in ln p: to aim for, and to accept
local AGREEMENT = 0.01 -- between the curvature and a standard normal's
local STEP = 1e-3 -- of differences, in posterior widths
local TRIAL_STEPS = { 1e-4, 1e-2 } -- the short one suits a curved valley, and the long one a rough density

---@generic T
---@param object T
---@param fields table
---@return T copy with those
local function changed(object, fields) return setmetatable(list.merged(object, fields), getmetatable(object)) end

---Correlated members have straight coordinates already, and one on a bound needs its own to stay there.
---@param model vela.Model
---@param held table<string, any>
---@return vela.Model straight the same, with the other parameters as their own coordinates
---@return vela.Expression[] coordinates its coordinates, in terms of those of `model`
local function straightened(model, held)
  local old, first = model.space.map, 1
  local map = { meanings = list.merged(old.meanings), log_prior = list.join(old.log_prior) }
  local coordinates, old_coordinates = {}, {}
  for i, parameter in ipairs(model.joint.declared) do
    local input = compile.input(first, parameter.length)
    local is_held = list.find(parameter.members, function(member) return held[member.name] end)
    if is_held or parameter.prior.factor then
      coordinates[i] = input
    else
      coordinates[i], old_coordinates[first] = parameter, old.inverse[i]
      map.meanings[parameter], map.log_prior[i] = input, parameter.prior:log_density(parameter)
    end
    first = first + parameter.length
  end
  -- The Jacobian stays that of the old coordinates, so that a peak stays where it is.
  local log_jacobian, replacements = Expression.total(old.log_jacobian), {}
  for _, input in ipairs(Expression.find({ log_jacobian }, "input")) do
    replacements[input] = old_coordinates[input.detail.first]
  end
  map.log_jacobian = { Expression.substitute(log_jacobian, replacements) }
  return changed(model, { space = changed(model.space, { map = map, programs = {} }) }), coordinates
end

---@param covariance vela.Matrix
---@param moving integer[] the coordinates that are not held
---@return vela.Column[] axes for each coordinate, how far it moves along each axis of the covariance
local function axes_of(covariance, moving)
  local block = matrix.from(list.map(moving, function(i)
    return list.map(moving, function(j) return covariance:get(i, j) end)
  end))
  local factor, axes = linalg.cholesky(block), list.filled(covariance:size(), column.new(list.filled(#moving, 0.0)))
  for row, i in ipairs(moving) do
    axes[i] = column.new(list.generate(#moving, function(axis)
      if factor then return axis <= row and factor:get(row, axis) or 0.0 end
      return axis == row and math.sqrt(block:get(row, row)) or 0.0
    end))
  end
  return axes
end

---@param convert vela.Compiled gives new coordinates from old
---@param origin number[]
---@param axes vela.Column[]
---@return vela.Matrix? basis the same axes in the new coordinates; none if they overflow
local function converted(convert, origin, axes)
  local function beside(step)
    return convert:map(list.map(axes, function(axis, i) return origin[i] + step * axis end))
  end
  local above, below = beside(STEP), beside(-STEP)
  local rows = list.map(above, function(values, i) return (values - below[i]) / (2 * STEP) end)
  local is_lost = list.find(rows, function(row) return row:count() < #row or (row * row):sum() == math.huge end)
  return not is_lost and matrix.from(rows) or nil
end

---@param density userdata|function
---@param position vela.Column
---@param step number for differences, where there is no gradient
---@return vela.Column gradient
local function gradient_at(density, position, step)
  if type(density) ~= "function" then return (program.gradient(density, position)) end
  return column.new(list.map(position, function(centre, i)
    local above, below = position:list(), position:list()
    above[i], below[i] = centre + step, centre - step
    return (density(above) - density(below)) / (2 * step)
  end), { kind = "number" })
end

---The gradient of a standard normal is minus the position. One slanting direction tries every axis at once.
---@param density userdata|function
---@param size integer
---@return boolean
local function is_standard(density, size)
  local generator = random.new(1, 1)
  local direction = column.new(list.generate(size, function() return 0.5 + generator:uniform() end))
  return list.find(TRIAL_STEPS, function(step)
    local above, below = gradient_at(density, step * direction, step), gradient_at(density, -step * direction, step)
    local misfit, slope = (above - below) / (2 * step) + direction, (above + below) / 2
    return misfit:count() == size and (misfit * misfit):max() < AGREEMENT ^ 2 and (slope * slope):sum() / 2 < SETTLED
  end) ~= nil
end

---A peak, with the model in whose coordinates it is given.
---@class (private) vela.Confirmed
---@field model vela.Model
---@field coordinates number[]
---@field covariance vela.Matrix

---@param model vela.Model
---@param point vela.core.Mode
---@param held table<string, any> the parameters that do not move
---@param with_jacobian boolean whether `point` is a peak of the density with it
---@return vela.Confirmed? peak none if no covariance describes it: it is flat, or has a kink, or is no peak
local function confirm(model, point, held, with_jacobian)
  local as_found = { model = model, coordinates = point.coordinates, covariance = point.covariance }
  local moving = list.filter(list.numbers(model.dimension), function(i) return not held[model.parameters[i].name] end)
  if #moving == 0 then return as_found end
  local straight, coordinates = straightened(model, held)
  local convert, zero = model.space:compile(coordinates), list.filled(#moving, 0.0)
  local origin = convert:elements(point.coordinates)
  local basis = converted(convert, point.coordinates, axes_of(point.covariance, moving))
  for round = 0, ROUNDS do
    if not basis then return nil end
    local density = subspace.density(straight.space, origin, basis, with_jacobian)
    if is_standard(density, #moving) then
      if round == 0 then return as_found end
      return { model = straight, coordinates = origin, covariance = linalg.cross(basis, basis) }
    end
    local found, outcome = core.find(density, zero, TOLERANCE, settings.threads)
    if outcome == "interrupted" then error("interrupted", 0) end
    if not found then return nil end
    local factor = linalg.cholesky(found.covariance)
    origin = subspace.position(origin, basis, found.coordinates)
    basis = factor and linalg.cross(basis, linalg.transpose(factor))
  end
end

return confirm
