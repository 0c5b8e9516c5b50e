-- Expressions: immutable graphs that arithmetic builds from parameters, numbers and columns.

local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

---A scalar, or one value a supernova. Combine expressions and numbers with `+ - * / ^`.
---@class vela.Expression
---Internal:
---@field op string "constant", "parameter", "column", "slice", "input", "node" or an operation of vela.core.program
---@field args vela.Expression[]
---@field length integer 1 for a scalar, and while columns are unbound
---@field unbound boolean whether it holds a `vela.column`
---@field varies boolean whether it holds a parameter
---@field value? any a constant's number or column
---@field name? string of a parameter, a column or a node
---@field first? integer where a slice or an input begins
---@field cases? table of `vela.by`
---@field fused? userdata a node's C part
---@operator add(vela.Value): vela.Expression
---@operator sub(vela.Value): vela.Expression
---@operator mul(vela.Value): vela.Expression
---@operator div(vela.Value): vela.Expression
---@operator pow(vela.Value): vela.Expression
---@operator unm: vela.Expression
local Expression = { __name = "vela.Expression" }
Expression.__index = Expression

---@alias vela.Value any a number or an expression

---@param fields table
---@return vela.Expression
function Expression.new(fields)
  fields.args, fields.length = fields.args or {}, fields.length or 1
  for _, argument in ipairs(fields.args) do
    fields.unbound, fields.varies = fields.unbound or argument.unbound, fields.varies or argument.varies
  end
  return setmetatable(fields, Expression)
end

---@param value any
---@return boolean
function Expression.is(value) return getmetatable(value) == Expression end

---@param value any a number, an expression, or a list or column of numbers
---@param what? string names it in an error
---@return vela.Expression
function Expression.of(value, what)
  if Expression.is(value) then return value end
  if type(value) == "number" and value == value then return Expression.new { op = "constant", value = value } end
  what = what or "a part of an expression"
  local described = check.describe(value)
  if described == "a vela.Prior" then
    fail("%s is a prior: make it a parameter with vela.parameter(name, prior)", what)
  end
  if type(value) == "table" and not getmetatable(value) and type(value[1]) == "number" then
    value = column.new(value)
  end
  if type(value) ~= "userdata" or not value.kind or value:kind() == "text" or #value == 0 then
    fail("%s must be a number or an expression, not %s", what, described)
  end
  for i = 1, #value do
    if type(value[i]) ~= "number" then fail("%s has no number in row %d", what, i) end
  end
  if #value == 1 then return Expression.of(value[1]) end
  return Expression.new { op = "constant", value = value, length = #value }
end

---The column that `value` is, if it is nothing more.
---@param value any
---@return string?
function Expression.bare_column(value)
  return Expression.is(value) and value.op == "column" and not value.cases and value.name or nil
end

---@param values vela.Value[]
---@return vela.Expression[]
local function all_of(values)
  return list.map(values, function(value) return Expression.of(value) end)
end

---The length that scalars and equal vectors share.
---@param args vela.Expression[]
---@return integer
function Expression.common_length(args)
  local length = 1
  for _, argument in ipairs(args) do
    if length > 1 and argument.length > 1 and argument.length ~= length then
      fail("an expression combines %d values with %d", length, argument.length)
    end
    length = math.max(length, argument.length)
  end
  return length
end

---An operation applied to each element.
---@param op string
---@param ... vela.Value
---@return vela.Expression
function Expression.apply(op, ...)
  local args = {}
  for i = 1, select("#", ...) do args[i] = Expression.of((select(i, ...))) end
  return Expression.new { op = op, args = args, length = Expression.common_length(args) }
end

---The sum of every element of every part; minus infinity wins over NaN.
---@param parts vela.Value[]
---@return vela.Expression
function Expression.total(parts)
  return #parts == 0 and Expression.of(0) or Expression.new { op = "total", args = all_of(parts) }
end

---@param value vela.Value
---@return vela.Expression
function Expression.sum(value) return Expression.total { value } end

---@param scalars vela.Value[]
---@return vela.Expression vector
function Expression.stack(scalars) return Expression.new { op = "stack", args = all_of(scalars), length = #scalars } end

---@param vector vela.Expression
---@param first integer
---@param length? integer 1 unless given
---@return vela.Expression
function Expression.slice(vector, first, length)
  return Expression.new { op = "slice", args = { vector }, first = first, length = length }
end

---@param value vela.Expression a scalar is left as it is
---@param indices vela.Expression constant positions in it
---@return vela.Expression
function Expression.gather(value, indices)
  if value.length == 1 then return value end
  return Expression.new { op = "gather", args = { value, indices }, length = indices.length }
end

---A fused node written in C.
---@param parts { label: string, node: userdata, inputs: vela.Value[], length: integer? }
---@return vela.Expression
function Expression.node(parts)
  return Expression.new { op = "node", name = parts.label, fused = parts.node, args = all_of(parts.inputs),
    length = parts.length }
end

function Expression.__add(a, b) return a == 0 and b or b == 0 and a or Expression.apply("add", a, b) end

function Expression.__sub(a, b) return b == 0 and a or Expression.apply("subtract", a, b) end

function Expression.__mul(a, b)
  return a == 1 and b or b == 1 and a or a == b and a ^ 2 or Expression.apply("multiply", a, b)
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

---@param roots vela.Expression[]
---@param op string
---@return any[] parts those of the graphs with this `op`
function Expression.find(roots, op)
  local found = {}
  Expression.walk(roots, function(part)
    if part.op == op then found[#found + 1] = part end
  end)
  return found
end

---@type table<string, [string, integer]>
local INFIX = { add = { "+", 1 }, subtract = { "-", 1 }, multiply = { "*", 2 }, divide = { "/", 2 },
  power = { "^", 3 }, greater = { ">", 0 } }

---@param part vela.Expression
---@param context integer how tightly the surroundings bind
---@return string
local function show(part, context)
  if part.op == "constant" then
    return part.length > 1 and ("<%d values>"):format(part.length) or ("%.15g"):format(part.value)
  elseif part.op == "square" then
    return show(part.args[1], 4) .. "^2"
  elseif INFIX[part.op] then
    local sign, binding = INFIX[part.op][1], INFIX[part.op][2]
    local text = ("%s %s %s"):format(show(part.args[1], sign == "^" and 4 or binding), sign,
      show(part.args[2], binding + 1))
    return binding < context and "(" .. text .. ")" or text
  elseif part.cases then
    return ("by(%s)"):format(part.name)
  elseif part.name then
    return part.name
  end
  local args = list.map(part.args, function(argument) return show(argument, 0) end)
  return ("%s(%s)"):format(part.op == "choose" and "ifelse" or part.op, table.concat(args, ", "))
end

---The formula, with parameters by name.
---@param value vela.Value
---@return string
function Expression.formula(value) return show(Expression.of(value), 0) end

function Expression:__tostring()
  local prior = rawget(self, "prior")
  return prior and ("%s ~ %s"):format(self.name, prior) or show(self, 0)
end

return Expression
