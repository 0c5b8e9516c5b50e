-- What a kind of likelihood builds a term with. It binds expressions to the term's table, and keeps account of all that
-- the term reads and needs, so that no kind has to.
local Expression = require "vela.model.expression"
local Table = require "vela.table.table"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local interval = require "vela.model.interval"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

---@class (private) vela.Binder
---@field owner string the likelihood, for messages
---@field data vela.Table?
---@field edition integer by whose rules the term is built
---@field columns table<string, true> those that have been read
---@field uses table<string, any> the facts of the table that the term heeds, such as its "covariance"
---@field by_position string[] the options that only their order pairs with the rows, so that they fit no other rows
---@field limits vela.Limit[] what the term's arguments may not pass
---@field marks string[] those that the term adds to its table's
---@field bound table<any, vela.Expression> so far
local Binder = {}
Binder.__index = Binder

---@param owner string
---@param data vela.Table?
---@param edition? integer today's unless given
---@return vela.Binder
function Binder.new(owner, data, edition)
  return setmetatable({ owner = owner, data = data, edition = edition or description.EDITION, columns = {}, uses = {},
    by_position = {}, limits = {}, marks = {}, bound = {} }, Binder)
end

---@return vela.Table data of a likelihood that needs some, with at least one row
function Binder:rows()
  local data = check.instance(self.data, Table, "the data of " .. self.owner) --[[@as vela.Table]]
  if #data == 0 then fail("the data of %s is an empty table: did a cut remove every row?", self.owner) end
  return data
end

---@param count integer of the rows
---@return string[] names as errors give them
function Binder:row_names(count) return list.generate(count, function(i) return binding.row_name(self.data, i) end) end

---@param data vela.Table
---@param bound vela.Expression
---@param what string
local function check_rows(data, bound, what)
  if bound.length == 1 then return end
  if bound.length ~= #data then fail("%s has %d values for %d rows", what, bound.length, #data) end
  local function lists_keys(name) return list.equal(data:column(name), bound.keys) end
  if bound.keys and not list.find(data:names(), lists_keys) then
    fail('%s holds a vector whose keys are not those of the rows, in their order: match them with :by "column"', what)
  end
end

---@param value vela.Expression not yet bound
---@return boolean? whether it holds values that only their order pairs with the rows
local function is_by_position(value)
  local found = {}
  Expression.walk({ value }, function(part)
    if not part.unbound then
      found[part] = part.length > 1 and not part.keys
    elseif part.op == "interpolate" then
      found[part] = found[part.args[1]]
    elseif part.op ~= "by" then
      found[part] = part.op == "product" or list.find(part.args, function(arg) return found[arg] end) ~= nil
    end
  end)
  return found[value]
end

---@param self vela.Binder
---@param part vela.Expression
---@return vela.Expression
local function bind_part(self, part)
  if not part.unbound then return part end
  local key = binding.bare_column(part) or part
  if not self.bound[key] then
    local args = list.map(part.args, function(arg) return bind_part(self, arg) end)
    local bind = Expression.operations[part.op].bind
    self.bound[key] = bind and bind(args, part.detail, self.data)
      or Expression.make(part.op, args, part.detail, self.data)
  end
  return self.bound[key]
end

---@param value vela.Value
---@param what string names it in errors
---@return vela.Expression
function Binder:bind(value, what)
  value = Expression.of(value, what)
  if not self.data then return value.unbound and fail("%s uses a column, so it needs data", what) or value end
  for _, name in ipairs(binding.columns_of(value)) do self.columns[name] = true end
  binding.check_finite(value, self.data)
  local bound = bind_part(self, value)
  check_rows(self.data, bound, what)
  if is_by_position(value) then table.insert(self.by_position, what) end
  return bound
end

---@param name string
---@return vela.Expression
function Binder:column(name) return self:bind(Expression.make("column", {}, name), name) end

---@param value vela.Value bound
---@param what string
---@param least number
---@param most? number
function Binder:limit(value, what, least, most) table.insert(self.limits, limits.new(value, what, least, most)) end

---@param width vela.Expression bound
---@param what string
---@return vela.Expression width which is now held above zero
function Binder:check_width(width, what)
  self:limit(width, what, 0)
  if not width.varies and interval(width) == 0 then fail("%s cannot be zero", what) end
  return width
end

---@param value vela.Value
---@param what string
---@return vela.Expression
function Binder:width(value, what) return self:check_width(self:bind(value, what), what) end

---@param held string[]
function Binder:mark(held) self.marks = marks.union(self.marks, held) end

return Binder
