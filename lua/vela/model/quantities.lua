-- A model's parameters and derived quantities as fits describe them: one for each member of a vector.

local Expression = require "vela.model.expression"
local check = require "vela.base.check"
local list = require "vela.base.list"
local symbols = require "vela.base.symbols"
local vector = require "vela.model.vector"

---@class vela.Quantity
---@field name string
---@field derived boolean
---@field label? vela.Label stands for the name in plots and LaTeX
---@field vector? string the name of the vector that it is a member of
---@field group? string members of one are folded away in printouts
---@field hidden? boolean never shown, nor saved as it is
---@field prior? string
---@field lower? number
---@field upper? number
---@field lower_name? string the parameter that is its lower bound
---@field upper_name? string
---@field lower_is_arbitrary? boolean
---@field upper_is_arbitrary? boolean

local quantities = {}

local LONGEST_SHOWN = 12 -- members of a vector

---@param name string
---@param whole vela.Expression
---@param is_vector any
---@return vela.Quantity[]
local function named(name, whole, is_vector)
  return list.map(is_vector and vector.names(name, whole) or { name }, function(own_name)
    return { name = own_name, derived = true, hidden = false, vector = is_vector and name or nil,
      group = whole.length > LONGEST_SHOWN and "members of " .. name or nil }
  end)
end

---@param parameter vela.Parameter
---@param is_natural fun(parameter: vela.Parameter, bound: number): boolean
---@return vela.Quantity[]
local function of_parameter(parameter, is_natural)
  local label, latent = parameter.options.label, parameter.latent or {}
  local members = named(parameter.name, parameter, parameter.options.size)
  for i, quantity in ipairs(members) do
    local prior = parameter.members[i].prior
    quantity.derived, quantity.hidden, quantity.group = false, latent.hidden or false, latent.group or quantity.group
    quantity.prior = latent.hidden and "hidden" or tostring(prior)
    quantity.label = label and symbols.label(label, "a label", quantity.name:sub(#parameter.name + 1))
    for _, side in ipairs { "lower", "upper" } do
      local bound = prior[side]
      local finite = check.is_finite(bound)
      quantity[side] = finite and bound or nil
      quantity[side .. "_name"] = Expression.is(bound) and bound.name or nil
      quantity[side .. "_is_arbitrary"] = finite and prior.vague and not is_natural(parameter, bound) or false
    end
  end
  return members
end

---@param parameters vela.Parameter[]
---@param is_natural fun(parameter: vela.Parameter, bound: number): boolean
---@param names string[] of the derived quantities
---@param derived vela.Expression[]
---@return vela.Quantity[]
function quantities.of(parameters, is_natural, names, derived)
  local groups = list.map(parameters, function(parameter) return of_parameter(parameter, is_natural) end)
  for i, name in ipairs(names) do
    groups[#groups + 1] = named(name, derived[i], derived[i].length > 1 or derived[i].keys)
  end
  return list.flatten(groups)
end

---@param all vela.Quantity[]
---@return string[]
function quantities.names(all) return list.map(all, function(quantity) return quantity.name end) end

---@param all vela.Quantity[]
---@param names any[]
---@return any[] names with the members of a vector in place of its name
function quantities.expand(all, names)
  return list.flatten(list.map(names, function(name)
    local members = list.filter(all, function(quantity) return quantity.vector == name end)
    return members[1] and quantities.names(members) or { name }
  end))
end

---Sets apart the quantities that belong to a group.
---@param all vela.Quantity[]
---@return vela.Quantity[] shown
---@return vela.Quantity[][] groups
function quantities.fold(all)
  local shown = list.filter(all, function(quantity) return not quantity.group end)
  local folded = list.filter(all, function(quantity) return quantity.group end)
  return shown, list.grouped(folded, function(quantity) return quantity.group end)
end

return quantities
