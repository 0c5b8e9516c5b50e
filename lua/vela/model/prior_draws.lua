-- Draws from a model's joint prior.

local Expression = require "vela.model.expression"
local Prior = require "vela.model.prior"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local list = require "vela.base.list"

local prior_draws = {}

local MOST_TRIES = 100000

---@alias vela.AtDraws fun(value: vela.Value): fun(member: integer, draw: integer): number

---Draws one parameter given the earlier ones. A flat prior is drawn between its bounds, and weighs their distance.
---@param parameter vela.Parameter
---@param at_draws vela.AtDraws
---@param weights number[] updated
---@param random vela.core.Random
---@return vela.Column[] columns one for each member
local function draw_members(parameter, at_draws, weights, random)
  local prior, draw, given = parameter.prior, Prior._families[parameter.prior.family].draw, {}
  if draw and not list.find(prior.arguments, Expression.is) then
    return list.map(parameter.members, function()
      return column.new(list.map(weights, function() return draw(random, table.unpack(prior.arguments)) end))
    end)
  end
  local lower, upper = at_draws(prior.lower), at_draws(prior.upper)
  local arguments, positive = list.map(prior.arguments, at_draws), list.map(prior.positive, at_draws)
  return list.map(parameter.members, function(_, k)
    return column.new(list.map(weights, function(weight, i)
      local width = upper(k, i) - lower(k, i)
      local valid = weight > 0 and width > 0
      for _, argument in ipairs(positive) do valid = valid and argument(k, i) > 0 end
      for j, argument in ipairs(arguments) do given[j] = argument(k, i) end
      if valid and draw then return draw(random, table.unpack(given)) end
      weights[i] = valid and weight * width or 0.0
      return valid and lower(k, i) + width * random:uniform() or 0.0
    end))
  end)
end

---@class (private) vela.PriorDrawOptions
---@field only? table<vela.Parameter, any> the parameters to draw; the others' columns mean nothing
---@field halved? table<vela.Parameter, number> members whose priors shrink to half their width about a value

---@param model vela.Model the draws of a flat prior that is unbounded are missing or infinite
---@param count integer
---@param random vela.core.Random
---@param options? vela.PriorDrawOptions
---@return vela.Column[] columns one for each of `model.parameters`
---@return vela.Column weights whose mean is the integral of the priors, but for the model's limits
function prior_draws.weighted(model, count, random, options)
  local only, halved = (options or {}).only, (options or {}).halved or {}
  local weights = list.filled(count, 1.0)
  local columns, first = list.filled(model.dimension, column.new(weights)), 1
  local function map(value, key)
    return model.joint:compile_once(key or value, function() return { value } end):map(columns)
  end
  local function at_draws(value)
    if type(value) == "number" then return function() return value end end
    local members = map(value)
    return function(member, draw) return members[math.min(member, #members)][draw] or (0 / 0) end
  end
  local function place(members) table.move(members, 1, #members, first, columns) end
  for _, parameter in ipairs(model.joint.declared) do
    local prior, is_wanted = parameter.prior, not only or only[parameter]
    if is_wanted and prior.factor then
      place(list.map(parameter.members, function()
        return column.new(list.map(weights, function() return random:normal() end))
      end))
      place(map(prior.location + prior.factor * parameter, prior))
    elseif is_wanted then
      place(draw_members(parameter, at_draws, weights, random))
    end
    for _, member in ipairs(parameter.members) do
      if halved[member] then columns[first] = (columns[first] + halved[member]) / 2 end
      first = first + 1
    end
  end
  return columns, column.new(weights)
end

---@param model vela.Model
---@param columns vela.Column[]
---@param weights vela.Column
---@return vela.Column weights 0 outside a limit
function prior_draws.within_limits(model, columns, weights)
  local program = model.joint:compile_once("within limits", function()
    return { functions.ifelse(Expression.of(model.joint.barriers):gt(-math.huge), 1, 0) }
  end)
  return weights * program:map(columns)[1]
end

---@param model vela.Model
---@return number weight the greatest that a draw can have
local function greatest_weight(model)
  local weight = 1
  for _, parameter in ipairs(list.filter(model.parameters, function(p) return not p.prior:is_normalised() end)) do
    local least, most = interval(parameter)
    if most - least == math.huge then
      fail('the prior of "%s", %s, is unbounded, so nothing can be drawn from it', parameter.name, parameter.prior)
    end
    weight = weight * (most - least)
  end
  return weight
end

---Keeping a draw with a chance in proportion to its weight makes flat priors flat over their joint region.
---@param model vela.Model
---@param random vela.core.Random
---@return table<string, number> values of every quantity
function prior_draws.one(model, random)
  local greatest = greatest_weight(model)
  for _ = 1, MOST_TRIES do
    local columns, weights = prior_draws.weighted(model, 1, random)
    if prior_draws.within_limits(model, columns, weights)[1] > greatest * random:uniform() then
      local program = model.joint:compile_once("expressions", function() return model.joint.expressions end)
      return model.joint:named(program:elements(list.map(columns, function(draws) return draws[1] end)))
    end
  end
  return fail("no draw of %d from the priors met all their bounds", MOST_TRIES)
end

return prior_draws
