-- Expressions: immutable graphs that arithmetic builds from parameters, numbers and columns. Each part is an
-- operation, its arguments and a detail; all its other fields follow from those.

local Column = require "vela.table.column"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

---A scalar, a vector, or one value a row. Combine expressions and numbers with `+ - * / ^`, which work element by
---element; `matrix * vector` is the product of a matrix and a vector.
---@class vela.Expression
---Internal:
---@field op string "constant", "parameter" or one of `Expression.operations`
---@field args vela.Expression[]
---@field detail any a constant's number or column, a column's name, and the like
---@field length integer 1 for a scalar, and while columns are unbound
---@field keys? any[] the names of a vector's members
---@field members? vela.Parameter[] of a parameter
---@field unbound boolean whether it holds a `vela.column`
---@field varies boolean whether it holds a parameter
---@field lowered? vela.Expression the same in simpler operations
---@operator add(vela.Value): vela.Expression
---@operator sub(vela.Value): vela.Expression
---@operator mul(vela.Value): vela.Expression
---@operator div(vela.Value): vela.Expression
---@operator pow(vela.Value): vela.Expression
---@operator unm: vela.Expression
local Expression = { __name = "vela.Expression", __tostring = formula.with_prior }
Expression.__index = Expression

---@alias vela.Value any a number or an expression

---An operation with neither `lower`, `bind` nor `node` is the node of its name in vela.core.program.
---@class (private) vela.Operation
---@field arity? integer any number but none, unless given
---@field length? fun(args: vela.Expression[], detail: any): integer checks them; element by element unless given
---@field lower? fun(args: vela.Expression[], detail: any, data: vela.Table?): vela.Value
---@field bind? fun(args: vela.Expression[], detail: any, data: vela.Table): vela.Expression for one that reads a table
---@field node? fun(detail: any): userdata
---@field has_keys? boolean whether its detail, if any, is the keys of its elements
---@field is_linear? boolean in all its arguments together
---@field stands_for_argument? boolean whether it equals its one argument wherever that is finite
---@field mark? fun(part: vela.Expression): string? that any result of it must carry
---@field hints? fun(part: vela.Expression): table<vela.Expression, vela.Hint> how its parameters are best searched
---@field internal? boolean trusts its arguments, and so is never in a description

---@type table<string, vela.Operation>
local operations = { choose = { arity = 3 }, total = { is_linear = true, length = function() return 1 end } }
Expression.operations = operations
local UNARY = "square sqrt exp log log1p expm1 sin cos sinh asinh abs sigmoid log_gamma log_normal_cdf barrier"
for name in UNARY:gmatch "%S+" do operations[name] = { arity = 1 } end
for name in ("add subtract multiply divide power max min greater atan2 log_add_exp student_cdf"):gmatch "%S+" do
  operations[name] = { arity = 2, is_linear = name == "add" or name == "subtract" }
end

---@param value any
---@return boolean
function Expression.is(value) return getmetatable(value) == Expression end

---The length and the keys that scalars and equal vectors share.
---@param args vela.Expression[]
---@return integer length
---@return any[]? keys
function Expression.common_length(args)
  local length, keys = 1, nil
  for _, argument in ipairs(args) do
    if length > 1 and argument.length > 1 and argument.length ~= length then
      fail("an expression combines %d values with %d", length, argument.length)
    elseif keys and argument.keys and not list.equal(keys, argument.keys) then
      fail("an expression combines vectors of different keys: (%s) with (%s)", list.some(list.map(keys, tostring)),
        list.some(list.map(argument.keys, tostring)))
    end
    length, keys = math.max(length, argument.length), keys or argument.keys
  end
  return length, keys and #keys == length and keys or nil
end

---@param op string
---@param values vela.Value[]
---@param detail? any
---@param data? vela.Table the table that the values were bound to, to name its rows in errors
---@return vela.Expression
function Expression.make(op, values, detail, data)
  local operation, args = operations[op], list.map(values, function(value) return Expression.of(value) end)
  assert(#args == (operation.arity or math.max(#args, 1)), "wrong number of arguments")
  local part = { op = op, args = args, detail = detail, length = 1, unbound = operation.bind ~= nil, varies = false }
  for _, argument in ipairs(args) do
    part.unbound, part.varies = part.unbound or argument.unbound, part.varies or argument.varies
  end
  if not (operation.length or operation.lower or operation.bind) then
    part.length, part.keys = Expression.common_length(args)
  elseif not part.unbound then
    part.lowered = operation.lower and Expression.of(operation.lower(args, detail, data))
    part.length = part.lowered and part.lowered.length or operation.length(args, detail)
    part.keys = operation.has_keys and detail or nil
  end
  return setmetatable(part, Expression)
end

---@param value number|vela.Column
---@param length integer
---@return vela.Expression
local function constant(value, length)
  return setmetatable({ op = "constant", args = {}, detail = value, length = length, unbound = false, varies = false },
    Expression)
end

---@param value any a number, an expression, a column of numbers, or a list of numbers and scalar expressions
---@param what? string names it in an error
---@return vela.Expression
function Expression.of(value, what)
  if Expression.is(value) then return value end
  if type(value) == "number" and value == value then return constant(value, 1) end
  what = what or "a part of an expression"
  local described, is_list = check.describe(value), list.is_plain(value)
  if described == "a vela.Prior" then
    fail("%s is a prior: make it a parameter with vela.parameter(name, prior)", what)
  elseif is_list and list.find(value, Expression.is) then
    return Expression.make("stack", list.map(value, function(item)
      item = Expression.of(item, "an item in " .. what)
      if item.unbound or item.length > 1 then fail("each item in %s must be a single value", what) end
      return item
    end))
  end
  if not (is_list or getmetatable(value) == Column and value:kind() ~= "text") or #value == 0 then
    fail("%s must be a number or an expression, not %s", what, described)
  end
  for i = 1, #value do
    if type(value[i]) ~= "number" or value[i] ~= value[i] then fail("%s has no number in row %d", what, i) end
  end
  if #value == 1 then return constant(value[1], 1) end
  return constant(is_list and column.new(value) or value, #value)
end

---An operation applied to each element.
---@param op string
---@param ... vela.Value
---@return vela.Expression
function Expression.apply(op, ...)
  local args = {}
  for i = 1, select("#", ...) do args[i] = Expression.of((select(i, ...))) end
  return Expression.make(op, args)
end

---The sum of every element of every part; minus infinity wins over NaN.
---@param parts vela.Value[]
---@return vela.Expression
function Expression.total(parts) return #parts == 0 and Expression.of(0) or Expression.make("total", parts) end

operations.node = { internal = true, length = function(_, detail) return detail.length end,
  node = function(detail) return detail.node end }

---A fused node written in C.
---@param node userdata
---@param inputs vela.Value[]
---@param length? integer 1 unless given
---@return vela.Expression
function Expression.node(node, inputs, length)
  return Expression.make("node", inputs, { node = node, length = length or 1 })
end

function Expression.__add(a, b)
  if a == 0 then return b end
  return b == 0 and a or Expression.apply("add", a, b)
end
function Expression.__sub(a, b) return b == 0 and a or Expression.apply("subtract", a, b) end
function Expression.__mul(a, b)
  local class = getmetatable(b)
  if class and class._is_matrix then return class.__mul(a, b) end
  if a == 1 then return b end
  if b == 1 then return a end
  return a == b and a ^ 2 or Expression.apply("multiply", a, b)
end
function Expression.__div(a, b) return b == 1 and a or Expression.apply("divide", a, b) end
function Expression.__pow(a, b) return b == 2 and Expression.apply("square", a) or Expression.apply("power", a, b) end
function Expression.__unm(a) return Expression.apply("subtract", 0, a) end

function Expression.__lt()
  fail("an expression has no value yet, so < and > cannot test it: use e:gt(x), e:lt(x), "
    .. 'vela.ifelse(test, a, b) or vela.by("column", { key = value })')
end
Expression.__le = Expression.__lt

---1 where this expression is greater than `limit`, else 0: a test for `vela.ifelse`.
---@param limit vela.Value
---@return vela.Expression
function Expression:gt(limit) return Expression.apply("greater", self, limit) end

---1 where this expression is less than `limit`, else 0: a test for `vela.ifelse`.
---@param limit vela.Value
---@return vela.Expression
function Expression:lt(limit) return Expression.apply("greater", limit, self) end

---Calls `visit` once on each part of the graphs, arguments first.
---@param roots vela.Expression[]
---@param visit fun(part: vela.Expression)
function Expression.walk(roots, visit)
  local seen = {}
  local function descend(part)
    if seen[part] then return end
    seen[part] = true
    for _, argument in ipairs(part.args) do descend(argument) end
    visit(part)
  end
  for _, root in ipairs(roots) do descend(root) end
end

---@param roots vela.Value[]
---@param op string
---@return any[] parts those of the graphs with this `op`
function Expression.find(roots, op)
  local found = {}
  Expression.walk(list.filter(roots, Expression.is), function(part)
    if part.op == op then found[#found + 1] = part end
  end)
  return found
end

---@param root vela.Expression
---@return string[] marks that its operations give it
function Expression.marks(root)
  local found = {}
  Expression.walk({ root }, function(part)
    local mark = (operations[part.op] or {}).mark
    found[#found + 1] = mark and mark(part)
  end)
  return marks.union(found)
end

---@param value vela.Value
---@return vela.Expression margin positive where it is finite; else negative, or NaN
function Expression.finite_margin(value) return 1e300 - Expression.apply("abs", value) end

---An expression with some of its parts replaced. What does not change stays shared.
---@param root vela.Expression
---@param replacements table<vela.Expression, vela.Expression> gains each part that changes with them
---@return vela.Expression
function Expression.substitute(root, replacements)
  Expression.walk({ root }, function(part)
    if replacements[part] or not list.find(part.args, function(arg) return replacements[arg] end) then return end
    replacements[part] = Expression.make(part.op,
      list.map(part.args, function(arg) return replacements[arg] or arg end), part.detail)
  end)
  return replacements[root] or root
end

return Expression
