-- The unbounded coordinates that samplers and optimisers move in: one for each parameter.

local Expression = require "vela.model.expression"
local bends_of = require "vela.model.bends"
local compile = require "vela.model.compile"
local functions = require "vela.model.functions"
local joint = require "vela.model.joint"

local exp, log, HUGE = functions.exp, functions.log, math.huge

---An interval is twice this many units wide, and `confine` bends within a unit of each end.
local HALF_WIDTH = 10

---@class vela.Map between a coordinate and a parameter
---@field value fun(u: vela.Expression): vela.Expression, vela.Value also gives ln of its slope
---@field coordinate fun(x: vela.Expression): vela.Expression

---@param lower vela.Value
---@param upper vela.Value
---@return vela.Map
local function between(lower, upper)
  return {
    value = function(u)
      local both = Expression.apply("confine", u, HALF_WIDTH, lower, upper)
      both.length = 2
      return Expression.slice(both, 1), Expression.slice(both, 2)
    end,
    coordinate = function(x)
      local unit = (upper - lower) / (2 * HALF_WIDTH)
      return log(Expression.apply("expm1", (x - lower) / unit) / -Expression.apply("expm1", (x - upper) / unit))
        - HALF_WIDTH
    end,
  }
end

---@param inner vela.Map onto the logarithm
---@return vela.Map
local function logarithmic(inner)
  return {
    value = function(u)
      local logarithm, log_slope = inner.value(u)
      return exp(logarithm), logarithm + log_slope
    end,
    coordinate = function(x) return inner.coordinate(log(x)) end,
  }
end

---@param bound vela.Value
---@param reach number the signed distance from the bound at which the coordinate is zero
---@return vela.Map
local function beyond(bound, reach)
  return {
    value = function(u) return bound + reach * exp(u), u + math.log(math.abs(reach)) end,
    coordinate = function(x) return log((x - bound) / reach) end,
  }
end

---@param centre number
---@param spread number
---@return vela.Map
local function linear(centre, spread)
  return {
    value = function(u) return centre + spread * u, math.log(spread) end,
    coordinate = function(x) return (x - centre) / spread end,
  }
end

---@param lower number
---@param upper number
---@param bend vela.Bend
---@return vela.Map
local function bent(lower, upper, bend)
  local inner = between(lower, upper)
  local origin = (bend.origin - (lower + upper) / 2) * (2 * HALF_WIDTH / (upper - lower))
  return {
    value = function(u)
      local value, log_slope = inner.value(origin + bend.scale * u)
      return value, log_slope + log(bend.scale)
    end,
    coordinate = function(x) return (inner.coordinate(x) - origin) / bend.scale end,
  }
end

---@param parameter vela.Parameter
---@param start table<vela.Expression, number>
---@param bend vela.Bend?
---@return vela.Map
local function map_of(parameter, start, bend)
  local prior = parameter.prior
  if bend then return bent(prior.lower, prior.upper, bend) end
  if prior.family == "log_uniform" then return logarithmic(between(log(prior.lower), log(prior.upper))) end
  if prior.lower ~= -HUGE and prior.upper ~= HUGE then return between(prior.lower, prior.upper) end
  if prior.lower == -HUGE and prior.upper == HUGE then
    return linear(start[parameter], compile.evaluate(prior.spread or 1, start))
  end
  local bound = prior.upper == HUGE and prior.lower or prior.upper
  return beyond(bound, start[parameter] - compile.evaluate(bound, start))
end

---@class vela.Coordinates
---@field meanings table<vela.Expression, vela.Expression> each parameter in terms of the coordinates
---@field inverse vela.Expression[] each coordinate in terms of the parameters
---@field log_jacobian vela.Value[] parts of a sum
---@field log_prior vela.Value[] parts of a sum, in terms of the parameters
---@field fast_log_prior vela.Value[] the same, using the coordinates where that is cheaper

---@param parameters vela.Parameter[] members of a joint prior stand together
---@param start table<vela.Expression, number>
---@param terms vela.Term[]
---@return vela.Coordinates
local function coordinates(parameters, start, terms)
  local bends = bends_of(terms)
  local made = { meanings = {}, inverse = {}, log_jacobian = {}, log_prior = {}, fast_log_prior = {} }
  local function add(log_slope, log_prior, fast_log_prior)
    table.insert(made.log_jacobian, log_slope)
    table.insert(made.log_prior, log_prior)
    table.insert(made.fast_log_prior, fast_log_prior)
  end
  for i, parameter in ipairs(parameters) do
    if not parameter.prior.joint then
      local map, log_prior = map_of(parameter, start, bends[parameter]), parameter.prior.log_density(parameter)
      local value, log_slope = map.value(compile.input(i))
      made.meanings[parameter], made.inverse[i] = value, map.coordinate(parameter)
      add(log_slope, log_prior, log_prior)
    elseif not made.meanings[parameter] then
      local block = joint.block(parameters, parameter.prior.joint)
      local whitened = compile.input(i, #block.members)
      local values = block.coloured(whitened)
      for k, member in ipairs(block.members) do
        made.meanings[member] = Expression.slice(values, k)
        made.inverse[i + k - 1] = Expression.slice(block.whitened, k)
      end
      add(block.log_slope, block.log_density(block.whitened), block.log_density(whitened))
    end
  end
  return made
end

return coordinates
