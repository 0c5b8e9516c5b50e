-- What takes vectors apart and puts them together.

local Expression = require "vela.model.expression" ---@class vela.Expression
local Matrix = require "vela.table.matrix"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"

require "vela.model.matrix_sum"

local vector = {}

local LONGEST = 100000000

local operations = Expression.operations

operations.stack = { is_linear = true, has_keys = true, length = function(args, keys)
  local length = list.sum(args, function(argument) return argument.length end)
  assert(not keys or #keys == length, "a vector has the wrong number of keys")
  return length <= LONGEST and length or fail("a vector can have at most %d elements", LONGEST)
end }

operations.slice = { arity = 1, is_linear = true, length = function(args, detail)
  local first, length = check.count(detail.first, "a position"), check.count(detail.length, "a length")
  return length <= args[1].length - first + 1 and length or fail "a part lies outside its vector"
end }

operations.gather = { internal = true, is_linear = true, length = function(args) return args[2].length end }
operations.scatter = { internal = true, length = function(_, length) return length end }

operations.product = { arity = 1, is_linear = true, node = linalg.product_node, length = function(args, matrix)
  local height, width = check.instance(matrix, Matrix, "the left side of a product"):size()
  if width ~= args[1].length or height == 0 then
    fail("a %d × %d matrix cannot multiply %s, which has %d value%s", height, width, formula.of(args[1]),
      args[1].length, args[1].length == 1 and "" or "s")
  end
  return height
end }

---@param parts vela.Value[]
---@return vela.Expression stacked their elements, end to end
function vector.stack(parts) return Expression.make("stack", parts) end

---@param whole vela.Expression
---@param first integer
---@param length? integer 1 unless given
---@return vela.Expression
function vector.slice(whole, first, length)
  return (length or 1) == 1 and whole.members and whole.members[first]
    or Expression.make("slice", { whole }, { first = first, length = length or 1 })
end

---@param value vela.Value a scalar stands for every element
---@param index integer
---@return vela.Value element a number where it is one
function vector.element(value, index)
  if not Expression.is(value) then return value end
  if value.op == "constant" then return value.length == 1 and value.detail or value.detail[index] end
  return value.length == 1 and value or vector.slice(value, index)
end

---@param value vela.Expression a scalar is left as it is
---@param positions integer[]|vela.Expression in it; constant
---@return vela.Expression
function vector.gather(value, positions)
  return value.length == 1 and value or Expression.make("gather", { value, positions })
end

---@param value vela.Expression
---@param positions integer[]|vela.Expression for each of its elements, the sum that it goes to
---@param length integer the number of sums
---@return vela.Expression sums
function vector.scatter(value, positions, length) return Expression.make("scatter", { value, positions }, length) end

---@param value vela.Value
---@param length integer
---@return vela.Expression repeated a scalar so many times; a vector as it is
function vector.filled(value, length)
  value = Expression.of(value)
  return value.length == length and value or Expression.make("gather", { value, list.filled(length, 1) })
end

---@param value vela.Value
---@param length integer a scalar counts so many times
---@return vela.Expression sum
function vector.sum_of(value, length)
  value = Expression.of(value)
  return value.length == 1 and value * length or Expression.total { value }
end

---@param whole vela.Expression
---@return any[] keys those given, or else the positions
function vector.keys(whole) return whole.keys or list.numbers(whole.length) end

---@param name string
---@param whole vela.Expression
---@return string[] names of its members
function vector.names(name, whole)
  return list.map(vector.keys(whole), function(key)
    return (whole.keys and "%s.%s" or "%s[%d]"):format(name, math.type(key) and math.tointeger(key) or key)
  end)
end

---@param whole vela.Expression
---@param method string
local function check_vector(whole, method)
  if not Expression.is(whole) then fail("%s is a method: write v:%s, not v.%s", method, method, method) end
  if whole.unbound then fail("%s takes a vector, not %s, which has a value for each row", method, formula.of(whole)) end
end

---The positions of each vector's keys, kept so that taking all its members in turn costs no more than making them.
local positions_of = setmetatable({}, { __mode = "k" })

---One member of a vector, by its key, or by its position if the vector has no keys.
---@param key any
---@return vela.Expression
function Expression:at(key)
  check_vector(self, "at")
  positions_of[self] = positions_of[self] or list.positions(vector.keys(self))
  local position = positions_of[self][key]
  if position then return vector.slice(self, position) end
  if self.keys then check.unknown("key of " .. formula.of(self), key, list.map(self.keys, tostring)) end
  return fail("%s has members 1 to %d, and no member %s", formula.of(self), self.length, check.describe(key))
end

---For each row of a likelihood's table, the member of this vector whose key stands in a column: `offset:by "survey"`.
---Without keys, the column holds positions from 1. A row with no member is an error.
---@param name string the column
---@return vela.Expression
function Expression:by(name)
  check_vector(self, "by")
  return Expression.make("by", { self }, check.text(name, "the column of by"))
end

return vector
