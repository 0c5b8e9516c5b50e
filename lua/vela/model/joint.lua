-- A model's joint density, and anything else that is written in its parameters, at given values of those.
local Column = require "vela.table.column"
local Expression = require "vela.model.expression"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local interrupt = require "vela.host.interrupt"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local quantities = require "vela.model.quantities"

---@class (private) vela.Joint
---@field declared vela.Parameter[] the parameters, with each vector whole
---@field parameters vela.Parameter[] their members
---@field expressions vela.Expression[] the declared parameters, then the derived quantities
---@field quantities vela.Quantity[] their members
---@field log_likelihood vela.Expression without its parts that are written in Lua
---@field calls vela.Expression[] those parts
---@field has_gradient boolean false if there are any
---@field step vela.Parameter? one that is inside a test, where no gradient sees it
---@field is_smooth boolean whether it has a gradient and no step
---@field limits vela.Limit[]
---@field barriers vela.Expression zero, or minus infinity where a limit is broken
---@field programs table<any, vela.Compiled> made on first use
local Joint = {}
Joint.__index = Joint

local CENTRED = { normal = true, truncated_normal = true, multivariate_normal = true }

---@param likelihoods vela.Expression[]
---@param declared vela.Parameter[]
---@param derived vela.Expression[]
---@param all vela.Quantity[]
---@param all_limits vela.Limit[]
---@return vela.Joint
function Joint.new(likelihoods, declared, derived, all, all_limits)
  local barriers = Expression.total(list.flatten(list.map(all_limits, limits.barriers)))
  local calls = Expression.find(likelihoods, "call")
  local step = Expression.find(Expression.find(likelihoods, "greater"), "parameter")[1]
  return setmetatable({
    declared = declared, parameters = list.flatten(list.map(declared, function(whole) return whole.members end)),
    expressions = list.join(declared, derived), quantities = all,
    log_likelihood = Expression.total(list.join(likelihoods, { barriers })), calls = calls, has_gradient = #calls == 0,
    step = step, is_smooth = #calls == 0 and not step,
    limits = all_limits, barriers = barriers, programs = setmetatable({}, { __mode = "k" }),
  }, Joint)
end

---A parameter is known by its name too, so that a script's expressions apply to a model that was loaded.
---@param outputs vela.Value[]
---@return vela.Compiled program whose input is the parameters' values
function Joint:compile(outputs)
  local by_name, starts, first = {}, {}, 1
  for _, parameter in ipairs(self.declared) do
    by_name[parameter.name], starts[parameter] = parameter, first
    first = first + parameter.length
  end
  return compile.program(outputs, #self.parameters, function(parameter)
    local own = starts[parameter] and parameter or by_name[parameter.name]
    local is_alike = own and list.equal(own.keys or { own.length }, parameter.keys or { parameter.length })
    return is_alike and compile.input(starts[own], own.length) or nil
  end)
end

---@param key any under which the program is kept
---@param outputs fun(): vela.Value[]
---@return vela.Compiled
function Joint:compile_once(key, outputs)
  self.programs[key] = self.programs[key] or self:compile(outputs())
  return self.programs[key]
end

---@return vela.Parameter[] parameters without those that the likelihoods made for themselves, member by member
function Joint:free() return list.filter(self.parameters, function(parameter) return not parameter.whole.is_own end) end

---@return vela.Expression
function Joint:log_prior()
  return Expression.total(list.map(self.declared, function(p) return p.prior:log_density(p) end))
end

---@param values table<string, number>
---@return number[]
function Joint:input(values) return list.map(self.parameters, function(parameter) return values[parameter.name] end) end

---@param value vela.Value
---@param values table<string, number> of every parameter
---@return any value a number or a column
function Joint:evaluate(value, values)
  if type(value) == "number" then return value end
  return self:compile_once(value, function() return { value } end):run(self:input(values))[1]
end

---@param elements number[]|vela.Column one for each quantity, or for each parameter
---@return table<string, number> values
function Joint:named(elements)
  local values = {}
  for i, quantity in ipairs(self.quantities) do values[quantity.name] = elements[i] end
  return values
end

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
    return check.is_finite(value) and value or check.number(value, ('the value of "%s"'):format(member.name))
  end)
end

---A vector is given as a list, or as its members by name; with a normal prior, those left out take its centre.
---@param given any values as a user gave them
---@return table<string, number> values of every parameter, by the names of the members
function Joint:complete(given)
  if not list.is_plain(given) then fail("values are given as { name = number }, not as %s", check.describe(given)) end
  local known = list.positions(quantities.names(list.join(self.quantities, self.declared)))
  for name in pairs(given) do
    if not known[name] then check.unknown("parameter", name, list.keys(known)) end
  end
  local values, earlier = {}, {}
  for _, parameter in ipairs(self.declared) do
    earlier[parameter] = members_of(parameter, given, earlier)
    for i, member in ipairs(parameter.members) do values[member.name] = earlier[parameter][i] end
  end
  return values
end

---@param given any
---@return table<string, number> values complete, and within every limit
function Joint:checked(given)
  local values = self:complete(given)
  for _, limit in ipairs(self.limits) do
    if limit.value.varies then limits.check_value(limit, self:evaluate(limit.value, values)) end
  end
  return values
end

---@param values table<string, number>
---@return string text "a = 1, b = 2", without the members of groups
function Joint:show(values)
  local shown = list.filter(self.quantities, function(quantity) return not quantity.derived and not quantity.group end)
  return table.concat(list.map(shown, function(quantity)
    return ("%s = %.10g"):format(quantity.name, values[quantity.name])
  end), ", ")
end

---@param values table<string, number>
---@return number part of ln L that is written in Lua
function Joint:called(values)
  return list.sum(self.calls, function(call)
    local own = {}
    for _, parameter in ipairs(call.args --[=[@as vela.Parameter[]]=]) do
      for _, member in ipairs(parameter.members or { parameter }) do own[member.name] = values[member.name] end
      own[parameter.name] = own[parameter.name] or list.map(parameter.members, function(p) return values[p.name] end)
    end
    local succeeded, result = pcall(call.detail, own)
    if not succeeded and interrupt.pending() then error(result, 0) end
    if not succeeded then fail("the likelihood failed at %s: %s", self:show(values), tostring(result)) end
    if not check.is_finite(result) and result ~= -math.huge then
      fail("the likelihood gave %s at %s; give -math.huge to reject a point", check.describe(result), self:show(values))
    end
    return result
  end)
end

return Joint
