-- A model with some parameters held at given values. It is made again from its description, with numbers in their
-- places, so it is as plain a model as any other.

local Expression = require "vela.model.expression"
local Model = require "vela.model.model"
local Prior = require "vela.model.prior"
local Table = require "vela.table.table"
local Term = require "vela.model.term"
local build = require "vela.model.build"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local parameter = require "vela.model.parameter"
local quantities = require "vela.model.quantities"

-- Blinding shifts only what is free, and would be undone by a plain number. This stands for one in a blinded model.
Expression.operations.fixed = { arity = 1, lower = function(args) return args[1] end }

-- What is left of a factor of the posterior whose own parameter is fixed.
local REMAINDER = Term.define {
  name = "fixed", options = { "log_density" },
  build = function(options) return Expression.of(options.log_density), { observed = {}, count = 0 } end,
}

---@param model vela.Model
---@param given any
---@return table<string, number> values by the names of members
local function values_of(model, given)
  if not list.is_plain(given) then fail("fix takes values as { name = number }, not %s", check.describe(given)) end
  local values, names = {}, quantities.names(model.parameters)
  for _, name in ipairs(list.keys(given)) do
    local whole = model.parameters[list.positions(names)[name] or check.unknown("parameter", name, names)].whole
    if whole.is_own or whole.prior.factor or list.contains(Expression.find(model.joint.calls, "parameter"), whole) then
      fail('"%s" cannot be fixed, as its prior is correlated, or a table makes it, or a Lua function takes it', name)
    end
    values[name] = check.number(given[name], ('the value of "%s"'):format(name))
  end
  return values
end

---The same model with some parameters held at given values: `model:fix { H0 = 70 }`. Its posterior is this one's
---at those values. The members of a vector are fixed one by one, by their names.
---@param self vela.Model
---@param given table<string, number>
---@return vela.Model
local function fix(self, given)
  local values = values_of(check.instance(self, Model, "what fix is called on"), given)
  local replacements, remainders = {}, {}
  local function replaced(value)
    if getmetatable(value) == Table and value.meta.scales then
      return value:with_meta { scales = description.copy(value.meta.scales, replaced) }
    end
    local new = Expression.is(value) and Expression.substitute(value, replacements) or value
    return new ~= value and new.op == "constant" and new.detail or new
  end
  local function prior_of(own)
    return Prior._named(own.prior.family, table.unpack(list.map(own.prior.arguments, replaced)))
  end
  local function split(member, i)
    local prior, start, value = prior_of(member), member.whole.options.start, values[member.name]
    if not value then return parameter(member.name, prior, { start = start and compile.by_row(start)(i) }) end
    if Expression.find(prior.arguments, "parameter")[1] then
      table.insert(remainders, Term.new(REMAINDER, { log_density = prior:log_density(Expression.of(value)) }))
    end
    return marks.has(self.marks, marks.BLINDED) and Expression.apply("fixed", value) or Expression.of(value)
  end
  for _, whole in ipairs(self.joint.declared) do
    local members = {}
    if list.find(whole.members, function(member) return values[member.name] end) then
      members = list.map(whole.members, split)
      replacements[whole] = Expression.make("stack", members, whole.keys) -- a scalar is its own member, below
    elseif list.find(whole.prior.arguments, function(argument) return replaced(argument) ~= argument end) then
      replacements[whole] = parameter(whole.name, prior_of(whole), whole.options)
      members = replacements[whole].members
    end
    for i, member in ipairs(members) do replacements[whole.members[i]] = member end
  end
  local terms = list.map(self.terms, function(term) return term:with(description.copy(term.options, replaced)) end)
  return build.model(list.merged(description.copy(self._extras, replaced), list.join(terms, remainders)))
end

return fix
