-- Parameters: scalars, and vectors whose members are parts of them.

local Column = require "vela.table.column"
local Expression = require "vela.model.expression"
local Prior = require "vela.model.prior"
local check = require "vela.base.check"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local symbols = require "vela.base.symbols"
local vector = require "vela.model.vector"

---An own vector of which each unit needs one member, so that it can be integrated out.
---@class (private) vela.Latent
---@field group string what printouts call the members
---@field noun string what one key names
---@field hidden boolean whether their values may never be shown

---An unknown of a model. It is an expression, so arithmetic works on it.
---@class vela.Parameter: vela.Expression
---@field name string
---@field prior vela.Prior
---Internal:
---@field options vela.ParameterOptions as checked
---@field members vela.Parameter[] a scalar's is itself
---@field whole vela.Parameter the vector that it is a member of, or else itself
---@field is_own? boolean a likelihood made it for itself, and its prior is a measurement
---@field latent? vela.Latent
---@field serial integer models list parameters in the order that they were made

---@class vela.ParameterOptions
---@field size? integer makes a vector of so many members, named `name[1]`, `name[2]` and so on
---@field keys? any[]|vela.Column makes a vector with a member `name.<key>` for each different key
---@field label? vela.Text stands for the name in plots and LaTeX; "sigma_int" gives a symbol, a `plot.math` is
---mathematics, and other text stays text
---@field start? number|number[] where the search for the mode begins; a typical value of the prior unless given

local MOST_MEMBERS = 100000

local made = 0

---@param given any
---@param name string
---@return any[] keys each once, in the order given
local function check_keys(given, name)
  if getmetatable(given) ~= Column and (not list.is_plain(given)) or #given == 0 then
    fail('the keys of "%s" must be a list or a column with something in it, not %s', name, check.describe(given))
  end
  for i = 1, #given do
    local key = given[i]
    if not (type(key) == "string" or type(key) == "boolean" or type(key) == "number" and key == key) then
      fail('key %d of "%s" must be text, a number or a boolean, not %s', i, name, check.describe(key))
    end
  end
  return list.distinct(given)
end

---@param name string
---@param prior vela.Prior
---@param given any
---@return vela.ParameterOptions options with a `size` for every vector
local function check_options(name, prior, given)
  given = check.options(given, { "size", "keys", "label", "start" }, "parameter")
  if given[1] ~= nil then fail "the options of a parameter have names, as in { size = 3 }" end
  local keys = given.keys ~= nil and check_keys(given.keys, name) or prior.keys
  local size_of_prior = (prior.length > 1 or prior.factor) and prior.length or nil
  local size = keys and #keys or size_of_prior
  if given.size ~= nil then size = check.count(given.size, ('the size of "%s"'):format(name), 1, math.maxinteger) end
  if keys and #keys ~= size then fail('"%s" has size %d, but %d different keys', name, size, #keys) end
  if (size or 1) > MOST_MEMBERS then fail('"%s" has %d members; the most is %d', name, size, MOST_MEMBERS) end
  if size_of_prior and size_of_prior ~= size then
    fail('"%s" has %d members, but its prior, %s, is for %d', name, size, prior, prior.length)
  elseif prior.keys and not list.equal(keys, prior.keys) then
    fail('the keys of "%s" are not those of the vector in its prior, %s', name, prior)
  end
  local start = given.start ~= nil and Expression.of(given.start, "start") or nil
  if start and (start.op ~= "constant" or start.length > 1 and start.length ~= size) then
    fail('the start of "%s" must be a number%s', name, size and (", or a list of %d"):format(size) or "")
  end
  return { size = size, keys = keys, start = start and start.detail,
    label = given.label ~= nil and symbols.label(given.label, ('the label of "%s"'):format(name)) or nil }
end

---A named unknown with a prior. To tie two things together, use the same parameter in both. With `size` or `keys`, or
---with a prior whose arguments are vectors, it is a vector.
---@param name string
---@param prior vela.Prior
---@param options? vela.ParameterOptions
---@return vela.Parameter
local function parameter(name, prior, options)
  if check.text(name, "a parameter's name") == "" then fail("a parameter's name cannot be empty") end
  options = check_options(name, check.instance(prior, Prior, ('the prior of "%s"'):format(name)), options)
  made = made + 1
  local self = setmetatable({ op = "parameter", args = {}, length = options.size or 1, keys = options.keys,
    unbound = false, varies = true, name = name, prior = prior, options = options, serial = made }, Expression)
  ---@cast self vela.Parameter
  self.whole = self
  self.members = not options.size and { self } or list.map(vector.names(name, self), function(own_name, i)
    local member = vector.slice(self, i) --[[@as vela.Parameter]]
    member.name, member.prior, member.whole = own_name, prior:of_member(i), self
    return member
  end)
  return self
end

description.register {
  name = "expression", class = Expression,
  open = function(part)
    return part.op == "parameter" and { op = part.op, name = part.name, prior = part.prior, options = part.options }
      or { op = part.op, args = part.args, detail = part.detail }
  end,
  make = function(fields)
    local op, operation = fields.op, Expression.operations[fields.op]
    if op == "parameter" then return parameter(fields.name, fields.prior, fields.options) end
    if op == "constant" then return Expression.of(fields.detail) end
    assert(operation and not operation.internal, "an operation is unknown")
    local part = Expression.make(op, fields.args, fields.detail)
    return op == "slice" and vector.slice(part.args[1], part.detail.first, part.detail.length) or part
  end,
}

return parameter
