-- The values of a model's parameters, as users give them.

local Column = require "vela.table.column"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local quantities = require "vela.model.quantities"

local CENTRED = { normal = true, truncated_normal = true, multivariate_normal = true }

---@param parameter vela.Parameter
---@param given table
---@param earlier table<vela.Parameter, number[]>
---@return number[] values one for each member
local function members_of(parameter, given, earlier)
  local is_vector = parameter.options.size
  local whole, centre = is_vector and given[parameter.name] or nil, nil
  if whole and (type(whole) ~= "table" and getmetatable(whole) ~= Column or #whole ~= parameter.length) then
    fail('the value of "%s" must be a list of %d numbers', parameter.name, parameter.length)
  end
  return list.map(parameter.members, function(member, i)
    local value = given[member.name]
    if whole and value then fail('"%s" is given twice: by itself, and in "%s"', member.name, parameter.name) end
    if whole then
      value = whole[i]
    elseif value == nil and is_vector and CENTRED[parameter.prior.family] then
      centre = centre or compile.by_row(compile.evaluate(parameter.prior.centre, earlier))
      value = centre(i)
    elseif value == nil then
      fail('no value is given for parameter "%s"', member.name)
    end
    return type(value) == "number" and value - value == 0 and value
      or check.number(value, ('the value of "%s"'):format(member.name))
  end)
end

---A vector is given as a list, or as its members by name; with a normal prior, those left out take its centre.
---@param model vela.Model
---@param given any
---@return table<string, number> values of every parameter, by the names of the members
local function values_of(model, given)
  if type(given) ~= "table" or getmetatable(given) then
    fail("values are given as { name = number }, not as %s", check.describe(given))
  end
  local known = list.positions(quantities.names(list.join(model.quantities, model._declared)))
  for name in pairs(given) do
    if not known[name] then check.unknown("parameter", name, list.keys(known)) end
  end
  local values, earlier = {}, {}
  for _, parameter in ipairs(model._declared) do
    earlier[parameter] = members_of(parameter, given, earlier)
    for i, member in ipairs(parameter.members) do values[member.name] = earlier[parameter][i] end
  end
  return values
end

return values_of
