-- The unbounded coordinates that samplers and optimisers move in: one for each member of each parameter. They change
-- how fast a sampler moves, and never the posterior.

local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local densities = require "vela.model.densities"
local functions = require "vela.model.functions"
local fused = require "vela.model.fused"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

local exp, log, HUGE = functions.exp, functions.log, math.huge

---An interval is twice this many units wide, and `confine` bends within a unit of each end.
local HALF_WIDTH = 10
---A prior with heavy tails is straight out to about so many of its scales, and logarithmic beyond.
local STRAIGHT_SCALES = 2

Expression.operations.confine = { internal = true, length = function(args) return 2 * args[1].length end }

---@class vela.Map between a coordinate and a parameter
---@field value fun(u: vela.Expression): vela.Expression, vela.Value also gives ln of its slope, for each member
---@field coordinate fun(x: vela.Expression): vela.Expression
---@field logs? fun(u: vela.Expression): vela.Expression[] ln x and ln (1 − x), with all their digits
---@field reach? number how far from 0 the value levels off

---@param lower vela.Value
---@param upper vela.Value
---@return vela.Map
local function between(lower, upper)
  return {
    value = function(u)
      local both = Expression.apply("confine", u, HALF_WIDTH, lower, upper)
      return vector.slice(both, 1, u.length), vector.slice(both, u.length + 1, u.length)
    end,
    coordinate = function(x)
      local unit = (upper - lower) / (2 * HALF_WIDTH)
      return log(Expression.apply("expm1", (x - lower) / unit) / -Expression.apply("expm1", (x - upper) / unit))
        - HALF_WIDTH
    end,
    reach = HALF_WIDTH,
  }
end

---@param centre vela.Value
---@param spread vela.Value
---@return vela.Map
local function linear(centre, spread)
  return {
    value = function(u) return centre + spread * u, log(functions.abs(spread)) end,
    coordinate = function(x) return (x - centre) / spread end,
  }
end

---@type vela.Map
local EXPONENTIAL = { value = function(u) return exp(u), u end, coordinate = log }

---@param u vela.Expression
local function logistic_logs(u) return { -functions.log_sum_exp(0, -u), -functions.log_sum_exp(0, u) } end

---@type vela.Map
local LOGISTIC = {
  value = function(u)
    return functions.sigmoid(u), list.sum(logistic_logs(u))
  end,
  coordinate = function(x) return log(x) - Expression.apply("log1p", -x) end,
  logs = logistic_logs,
}

---@type vela.Map
local STRETCHED = {
  value = function(u)
    local sinh = Expression.apply("sinh", u / STRAIGHT_SCALES)
    return STRAIGHT_SCALES * sinh, Expression.apply("log1p", sinh ^ 2) / 2
  end,
  coordinate = function(x) return STRAIGHT_SCALES * Expression.apply("asinh", x / STRAIGHT_SCALES) end,
}

---@param outer vela.Map
---@param inner vela.Map
---@return vela.Map
local function composed(outer, inner)
  return {
    value = function(u)
      local middle, inner_slope = inner.value(u)
      local value, outer_slope = outer.value(middle)
      return value, inner_slope + outer_slope
    end,
    coordinate = function(x) return inner.coordinate(outer.coordinate(x)) end,
    reach = inner.reach,
  }
end

---@param prior vela.Prior with a `factor`
---@return vela.Map map from independent standard normal scores
local function correlated(prior)
  local inverse, log_determinant = linalg.invert_indefinite(prior.factor)
  return {
    value = function(u) return prior.location + prior.factor * u, log_determinant / u.length end,
    coordinate = function(x) return inverse * (x - prior.location) end,
  }
end

---What the likelihood alone says of each member of a parameter, as a Gaussian; in the logarithm, if its prior is.
---@class (private) vela.Pull
---@field centre number[]
---@field precision number[]

---@param x vela.Value
local function softplus(x) return functions.log_sum_exp(0, x) end

---@param x vela.Value
local function log_expm1(x) return x + log(-Expression.apply("expm1", -x)) end

---A Gaussian that is cut at one bound or two: straight between them, and exponential within a width of each. Where its
---centre lies k widths beyond a bound, what is left of it is within 1 / k widths.
---@param centre vela.Value
---@param width vela.Value
---@param near vela.Value a finite bound
---@param far vela.Value the other
---@param side 1|-1 1 if `near` is the lower
---@return vela.Map
local function cut_off(centre, width, near, far, side)
  local function drawn_in(beyond) return softplus(beyond) - Expression.apply("log1p", softplus(beyond)) end
  local step, has_far = side * width, far ~= side * HUGE
  local depth, room = (centre - near) / step, (far - near) / step
  local origin = depth + drawn_in(-depth) - (has_far and drawn_in(depth - room) or 0)
  return {
    value = function(u)
      local t = origin + u
      local log_slope = log(width) - softplus(-t)
      if not has_far then return near + step * softplus(t), log_slope end
      return Expression.apply("min", near + step * (softplus(t) - softplus(t - room)), far),
        log_slope - softplus(t - room) + log_expm1(room) - room
    end,
    coordinate = function(x)
      local t = log_expm1((x - near) / step)
      return t - origin - (has_far and log(-Expression.apply("expm1", (x - far) / step)) or 0)
    end,
  }
end

---Where a prior's scale is itself free, the members form a funnel: the smaller the scale, the closer they must lie. So
---each is measured from where prior and likelihood together expect it, in units of their joint width. With weak data
---that is the non-centred form of a hierarchical model, and with strong data the centred one.
---@param prior vela.Prior
---@param pull vela.Pull?
---@return vela.Map
local function uncentred(prior, pull)
  local centre, width = prior.location, prior.scale
  if pull then
    local variance = 1 / (1 / width ^ 2 + Expression.of(pull.precision))
    centre = centre + variance * pull.precision * (Expression.of(pull.centre) - centre)
    width = functions.sqrt(variance)
  end
  if prior.logarithmic or prior.lower == -HUGE and prior.upper == HUGE then
    local map = linear(centre, width)
    if pull and Expression.of(prior.location + prior.scale).length == 1 then
      map.value = function(u) return fused.members(u, prior.location, prior.scale, pull) end
    end
    return map
  end
  if prior.lower == -HUGE then return cut_off(centre, width, prior.upper, prior.lower, -1) end
  return cut_off(centre, width, prior.lower, prior.upper, 1)
end

local coordinates = {}

---@param parameter vela.Parameter
---@return boolean whether its coordinates can use a `vela.Pull`
function coordinates.is_hierarchical(parameter) return Expression.of(parameter.prior.scale or 1).varies end

---@param parameter vela.Parameter
---@param start table<vela.Expression, any>
---@param bend vela.Bend?
---@param pull vela.Pull?
---@return vela.Map
local function map_of(parameter, start, bend, pull)
  local prior = parameter.prior
  local lower, upper = prior.lower, prior.upper
  local function at_start(value) return Expression.of(compile.evaluate(value, start)) end
  if prior.factor then return correlated(prior) end
  if prior.family == "beta" then return LOGISTIC end
  if prior.logarithmic then
    return composed(EXPONENTIAL, prior.scale and uncentred(prior, pull) or between(log(lower), log(upper)))
  elseif coordinates.is_hierarchical(parameter) then
    return uncentred(prior, pull)
  elseif bend then
    local origin = (bend.origin - (lower + upper) / 2) * (2 * HALF_WIDTH / (upper - lower))
    local straight = composed(between(lower, upper), linear(origin, bend.scale))
    return bend.is_heavy and composed(straight, STRETCHED) or straight
  elseif lower ~= -HUGE and upper ~= HUGE then
    return between(lower, upper)
  elseif lower == -HUGE and upper == HUGE then
    local straight = linear(at_start(parameter), at_start(prior.spread or 1))
    return prior.heavy and composed(straight, STRETCHED) or straight
  end
  local bound = upper == HUGE and lower or upper
  local map = composed(linear(bound, at_start(parameter - bound)), EXPONENTIAL)
  if lower == 0 then map.logs = function(u) return { u + log(at_start(parameter)) } end end
  return map
end

---@class vela.Coordinates
---@field meanings table<vela.Expression, vela.Expression> each parameter in terms of the coordinates
---@field inverse vela.Expression[] each one's coordinates in terms of the parameters
---@field log_jacobian vela.Expression[] parts of a sum
---@field log_prior vela.Expression[] parts of a sum
---@field reach table<vela.Expression, number>

---@param parameters vela.Parameter[]
---@param start table<vela.Expression, any>
---@param bends table<vela.Expression, vela.Bend>
---@param pulls table<vela.Expression, vela.Pull>
---@return vela.Coordinates
function coordinates.of(parameters, start, bends, pulls)
  local made, first = { meanings = {}, inverse = {}, log_jacobian = {}, log_prior = {}, reach = {} }, 1
  for i, parameter in ipairs(parameters) do
    local map, u = map_of(parameter, start, bends[parameter], pulls[parameter]), compile.input(first, parameter.length)
    local value, log_slope = map.value(u)
    made.meanings[parameter], made.inverse[i] = value, map.coordinate(parameter)
    made.reach[parameter] = map.reach or HUGE
    made.log_jacobian[i] = vector.sum_of(log_slope, u.length)
    if parameter.prior.factor then -- the scores of correlated members give their density without the matrix
      made.log_prior[i] = functions.sum(densities.normal(u, 0, 1)) - made.log_jacobian[i]
    else
      made.log_prior[i] = parameter.prior:log_density_inside(parameter, table.unpack(map.logs and map.logs(u) or {}))
    end
    first = first + u.length
  end
  return made
end

return coordinates
