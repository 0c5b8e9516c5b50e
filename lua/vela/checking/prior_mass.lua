-- The integral of a model's priors. It is not 1 where they are `flat`, or where a limit cuts into them.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local list = require "vela.base.list"
local random = require "vela.core.random"

local DRAWS = 40000

local prior_mass = {}

---@param model vela.Model
---@return string? name of a parameter whose prior has no finite integral
function prior_mass.improper(model)
  for _, parameter in ipairs(model.parameters) do
    local prior = parameter.prior
    if not prior.draw and (prior.lower == -math.huge or prior.upper == math.huge) then return parameter.name end
  end
end

---@param model vela.Model
---@return table<vela.Parameter, true> parameters those on whose priors the integral depends
function prior_mass.involved(model)
  local involved = {}
  local function involve(values)
    for _, parameter in ipairs(Expression.find(list.filter(values, Expression.is), "parameter")) do
      if not involved[parameter] then
        involved[parameter] = true
        involve(parameter.prior.arguments)
      end
    end
  end
  involve { model._barriers }
  involve(list.filter(model.parameters, function(parameter)
    return not parameter.prior.draw or Expression.is(parameter.prior.lower) or Expression.is(parameter.prior.upper)
  end))
  return involved
end

---Draws one parameter given the earlier ones. A flat prior is drawn between its bounds, and weighs their distance.
---@param prior vela.Prior
---@param evaluate fun(values: vela.Value[]): vela.Column[]
---@param weights number[] updated
---@param stream vela.core.Random
---@return vela.Column
local function draw(prior, evaluate, weights, stream)
  local lower, upper = table.unpack(evaluate { prior.lower, prior.upper })
  local arguments, positive, values = evaluate(prior.arguments), evaluate(prior.positive), {}
  for i = 1, DRAWS do
    local valid = weights[i] > 0 and (upper[i] or -math.huge) > (lower[i] or math.huge)
    for _, argument in ipairs(positive) do valid = valid and (argument[i] or 0) > 0 end
    if not valid then
      values[i], weights[i] = 0.0, 0.0
    elseif prior.draw then
      values[i] = prior.draw(stream, table.unpack(list.map(arguments, function(argument) return argument[i] end)))
    else
      values[i], weights[i] = lower[i] + (upper[i] - lower[i]) * stream:uniform(), weights[i] * (upper[i] - lower[i])
    end
  end
  return column.new(values)
end

---Exact where every bound is a number, and else by Monte Carlo.
---@param model vela.Model whose priors are not improper
---@param halved? { parameter: vela.Parameter, centre: number } one prior to shrink to half its width about a value
---@return number log_mass
---@return number error of it
function prior_mass.of(model, halved)
  local involved, stream, weights = prior_mass.involved(model), random.new(1), {}
  if not next(involved) then return 0, 0 end
  for i = 1, DRAWS do weights[i] = 1.0 end
  local unused = column.new(weights)
  local columns = list.map(model.parameters, function() return unused end)
  local function evaluate(values)
    if #values == 0 then return {} end
    return model:_of_values({}, function() return list.map(values, function(value) return Expression.of(value) end) end)
      :map(columns)
  end
  for j, parameter in ipairs(model.parameters) do
    if involved[parameter] then columns[j] = draw(parameter.prior, evaluate, weights, stream) end
    if halved and halved.parameter == parameter then columns[j] = (columns[j] + halved.centre) / 2 end
  end
  local barriers = evaluate({ model._barriers })[1]
  local masses = column.new(list.map(weights, function(weight, i) return barriers[i] == 0 and weight or 0.0 end))
  return math.log(masses:mean()), masses:sd() / masses:mean() / math.sqrt(DRAWS)
end

return prior_mass
