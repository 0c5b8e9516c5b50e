-- Takes the curvature of a peak, and checks it.
--
-- The search differences the gradient along each unbounded coordinate. A very wide prior leaves a coordinate few digits
-- for the posterior, and a strong correlation multiplies what is lost. So the curvature is taken in the parameters
-- themselves, and again along the axes that it gives, until the density there is a standard normal.

local Expression = require "vela.model.expression"
local Subspace = require "vela.fit.subspace"
local chart = require "vela.core.chart"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local core = require "vela.core.mode"
local list = require "vela.base.list"
local marginal = require "vela.model.marginal"
local members = require "vela.fit.members"
local random = require "vela.core.random"
local settings = require "vela.base.settings"

local ROUNDS = 4
local TOLERANCE, SETTLED = 1e-17, 1e-4 -- shortfalls in ln p: to aim for, and to accept
local AGREEMENT = 0.01 -- between the curvature and a standard normal's
-- A quadrature's slope jumps where its rule changes. That leaves noise in each entry of the curvature, which no round
-- removes, and which adds up along a row as the root of its length. The later rounds allow for it, up to a limit.
local STRICT_ROUNDS, LOOSEST_AGREEMENT = 2, 0.15
local STEP = 1e-3 -- of differences, in coordinates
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

---The gradient of a standard normal is minus the position. One slanting direction tries every axis at once.
---@param density userdata|function
---@param size integer
---@param agreement number
---@return boolean
local function is_standard(density, size, agreement)
  local generator = random.new(1, 1)
  local direction = column.new(list.generate(size, function() return 0.5 + generator:uniform() end))
  return list.find(TRIAL_STEPS, function(step)
    local scale = direction * 0 + step / 1e-4
    local above, below = core.slope(density, step * direction, scale), core.slope(density, -step * direction, scale)
    local misfit, slope = (above - below) / (2 * step) + direction, (above + below) / 2
    return misfit:count() == size and (misfit * misfit):max() < agreement ^ 2 and (slope * slope):sum() / 2 < SETTLED
  end) ~= nil
end

---A peak, with the model in whose coordinates it is given.
---@class (private) vela.Confirmed
---@field model vela.Model
---@field coordinates number[]
---@field position vela.Compiled of the coordinates, from the scores of its Gaussian
---@field shared integer how many of those are not members'

---@param model vela.Model
---@param point vela.core.Mode
---@param convert vela.Compiled gives the straight coordinates
---@param held table<string, any>
---@return vela.Column? widths a first guess at each straight coordinate's; none if they overflow
local function first_widths(model, point, convert, held)
  local steps = chart.widths(point.chart) * STEP
  local above, below = convert:elements(point.coordinates + steps), convert:elements(point.coordinates - steps)
  local widths = column.new(list.map(model.parameters, function(parameter, i)
    local is_unknown = parameter.whole.latent or above[i] == below[i]
    return held[parameter.name] and 0.0 or is_unknown and 1.0 or math.abs(above[i] - below[i]) / (2 * STEP)
  end))
  return widths:count() == #widths and widths:max() < math.huge and widths or nil
end

---@param model vela.Model
---@param point vela.core.Mode
---@param held table<string, any> the parameters that do not move
---@param with_jacobian boolean whether `point` is a peak of the density with it
---@return vela.Confirmed? peak none if no Gaussian describes it: it is flat, or has a kink, or is no peak
local function confirm(model, point, held, with_jacobian)
  local straight, coordinates = straightened(model, held)
  local convert, zero = model.space:compile(coordinates), list.filled(model.dimension, 0.0)
  local widths = first_widths(model, point, convert, held)
  if not widths then return nil end
  local subspace = Subspace.new(straight.space, convert:elements(point.coordinates), widths)
  local density = subspace:density(with_jacobian)
  local blank = members.chart(model, density, zero, members.OPTIMISING)
  local shared, known = chart.shape(blank), marginal.curvature(model, point.coordinates)
  local noisy = math.min(LOOSEST_AGREEMENT, AGREEMENT * math.sqrt(math.max(1, shared)))
  for round = 0, ROUNDS do
    local found, outcome = core.find(density, zero, { chart = blank, guided = true, steps = round == 0 and 0 or nil,
      tolerance = TOLERANCE, threads = settings.threads, known = round == 0 and known or nil })
    if outcome == "interrupted" then error("interrupted", 0) end
    if not found then return nil end
    subspace, blank = subspace:through(chart.node(found.chart)), chart.identity(list.numbers(#zero), shared)
    density = subspace:density(with_jacobian)
    if is_standard(density, #zero, round < STRICT_ROUNDS and AGREEMENT or noisy) then
      local position = subspace:coordinates()
      return { model = straight, coordinates = position:elements(zero), position = position, shared = shared }
    end
  end
end

return confirm
