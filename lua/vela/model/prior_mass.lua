-- The integral of a model's priors. It is not 1 where they are `flat`, or where a limit cuts into them.

local Expression = require "vela.model.expression"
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
local function involved_in(model)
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
---@return number log_mass
---@return number error of it
---@return fun(halved: table<vela.Parameter, number>): number change in that, if the priors of those members shrink to
---half their width about a value
function prior_mass.of(model)
  local involved = involved_in(model)
  if not next(involved) then return 0, 0, function() return 0 end end
  local function draw(halved)
    return prior_draws.weighted(model, DRAWS, random.new(1), { only = involved, halved = halved })
  end
  local columns, weights = draw()
  local masses = prior_draws.within_limits(model, columns, weights)
  local arguments = list.flatten(list.map(model.joint.declared, function(whole) return whole.prior.arguments end))
  local is_leant_on = list.positions(Expression.find(arguments, "parameter"))
  local function change(halved)
    local whole = next(halved).whole
    if not involved[whole] then return 0 end
    local moved, own = list.map(model.parameters, function(member, i)
      return halved[member] and (columns[i] + halved[member]) / 2 or columns[i]
    end), weights
    if is_leant_on[whole] then moved, own = draw(halved) end
    return math.log(prior_draws.within_limits(model, moved, own):mean() / masses:mean())
  end
  return math.log(masses:mean()), masses:sd() / masses:mean() / math.sqrt(DRAWS), change
end

return prior_mass
