-- The integral of a model's priors. It is not 1 where they are `flat`, or where a limit cuts into them.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local list = require "vela.base.list"
local prior_draws = require "vela.model.prior_draws"
local random = require "vela.core.random"

local DRAWS = 40000

local prior_mass = {}

---@param model vela.Model
---@return string? name of a parameter whose prior has no finite integral
function prior_mass.improper(model)
  local found = list.find(model.parameters, function(parameter)
    return not parameter.prior:is_bounded() and not parameter.prior:is_normalised()
  end)
  return found and found.name
end

---@param model vela.Model
---@return table<vela.Parameter, true> parameters those on whose priors the integral depends
function prior_mass.involved(model)
  local involved = {}
  local function involve(values)
    for _, parameter in ipairs(Expression.find(values, "parameter")) do
      if not involved[parameter] then
        involved[parameter] = true
        involve(parameter.prior.arguments)
      end
    end
  end
  involve { model.joint.barriers }
  involve(list.filter(model.joint.declared, function(parameter)
    local prior = parameter.prior
    return not prior:is_normalised() or Expression.of(prior.lower).varies or Expression.of(prior.upper).varies
  end))
  return involved
end

---Exact where every bound is a number, and else by Monte Carlo.
---@param model vela.Model whose priors are not improper
---@param halved? table<vela.Parameter, number> members whose priors shrink to half their width about a value
---@return number log_mass
---@return number error of it
function prior_mass.of(model, halved)
  local involved = prior_mass.involved(model)
  if not next(involved) then return 0, 0 end
  local _, weights = prior_draws.weighted(model, DRAWS, random.new(1), { only = involved, halved = halved })
  local masses = column.new(weights)
  return math.log(masses:mean()), masses:sd() / masses:mean() / math.sqrt(DRAWS)
end

return prior_mass
