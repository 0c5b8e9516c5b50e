-- What users write expressions with, beyond arithmetic.

local Expression = require "vela.model.expression"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

require "vela.model.binding"
require "vela.model.interpolate"

local functions = {}

---@param op string
---@param plain fun(x: number): number
---@param x vela.Value
---@return vela.Value
local function lift(op, plain, x) return type(x) == "number" and plain(x) or Expression.apply(op, x) end

---@param result vela.Expression
---@param x vela.Value what it is a function of
---@return vela.Value result a number, if `x` is one and nothing else is unknown
local function like(result, x)
  return type(x) == "number" and not (result.varies or result.unbound) and compile.evaluate(result) or result
end

---The value of a column for each row of whichever likelihood uses the expression.
---A flag counts as 1 or 0. A missing value is an error that names the row.
---@param name string
---@return vela.Expression
function functions.column(name) return Expression.make("column", {}, check.text(name, "a column's name")) end

---`yes` where `test` holds and `no` elsewhere, as in `vela.ifelse(mass:gt(10), R_high, R_low)`.
---@param test vela.Expression made with `:gt` or `:lt`, or a column of flags
---@param yes vela.Value
---@param no vela.Value
---@return vela.Expression
function functions.ifelse(test, yes, no)
  if not Expression.is(test) then
    fail("the test of vela.ifelse must be an expression such as e:gt(x), not %s; == cannot make one, "
      .. "but vela.by picks by a column's value", check.describe(test))
  end
  return Expression.apply("choose", test, yes, no)
end

---Picks for each row the case that its value of a column names, as in
---`vela.by("IDSURVEY", { [1] = 22.5, [4] = 24.3 })`. A value with no case is an error.
---@param name string the column
---@param cases table<any, vela.Value>
---@return vela.Expression
function functions.by(name, cases)
  check.text(name, "the column of vela.by")
  if type(cases) ~= "table" or next(cases) == nil then fail("vela.by needs cases, such as { key = value }") end
  local keys = list.keys(cases)
  local args = list.map(keys, function(key) return Expression.of(cases[key], "case " .. tostring(key)) end)
  return Expression.make("cases", args, { column = name, keys = keys })
end

---The sum of a vector's members, or of an expression over the rows of a likelihood's table.
---@param x vela.Value
---@return vela.Expression
function functions.sum(x) return Expression.total { Expression.of(x, "what vela.sum adds up") } end

---ln(e^a + e^b + …) of numbers or expressions, element by element and without overflow: the ln density of a mixture,
---from each part's ln weight plus ln density.
---@param a vela.Value
---@param b vela.Value
---@param ... vela.Value
---@return vela.Value
function functions.log_sum_exp(a, b, ...)
  if b == nil then fail "vela.log_sum_exp takes two or more values, and combines them element by element" end
  local sum = Expression.apply("log_add_exp", a, b)
  if type(a) == "number" and type(b) == "number" then sum = compile.evaluate(sum) end
  return select("#", ...) > 0 and functions.log_sum_exp(sum, ...) or sum
end

---1 / (1 + e^−x), of a number or an expression: turns anything into a fraction.
---@param x vela.Value
---@return vela.Value
function functions.sigmoid(x) return lift("sigmoid", function(t) return 1 / (1 + math.exp(-t)) end, x) end

---The exponential of a number or an expression.
---@param x vela.Value
---@return vela.Value
function functions.exp(x) return lift("exp", math.exp, x) end

---The natural logarithm of a number or an expression.
---@param x vela.Value
---@return vela.Value
function functions.log(x) return lift("log", math.log, x) end

---The logarithm to base 10 of a number or an expression.
---@param x vela.Value
---@return vela.Value
function functions.log10(x) return functions.log(x) / math.log(10) end

---The square root of a number or an expression.
---@param x vela.Value
---@return vela.Value
function functions.sqrt(x) return lift("sqrt", math.sqrt, x) end

---The absolute value of a number or an expression.
---@param x vela.Value
---@return vela.Value
function functions.abs(x) return lift("abs", math.abs, x) end

---Φ, the standard normal distribution function, of a number or an expression.
---@param x vela.Value
---@return vela.Value
function functions.normal_cdf(x) return functions.exp(functions.log_normal_cdf(x)) end

---ln Φ of a number or an expression, exact however far into the tail.
---@param x vela.Value
---@return vela.Value
function functions.log_normal_cdf(x) return like(Expression.apply("log_normal_cdf", x), x) end

---The sine of a number or an expression, in radians.
---@param x vela.Value
---@return vela.Value
function functions.sin(x) return lift("sin", math.sin, x) end

---The cosine of a number or an expression, in radians.
---@param x vela.Value
---@return vela.Value
function functions.cos(x) return lift("cos", math.cos, x) end

---The angle of the point (x, y), from −π to π, of numbers or expressions.
---@param y vela.Value
---@param x vela.Value
---@return vela.Value
function functions.atan2(y, x) return like(Expression.apply("atan2", y, x), type(y) == "number" and x) end

---The broken line through some points, at `x`. Beyond the first and the last it keeps their values.
---@param x vela.Value fixed: a number, a list or an expression of columns
---@param knots number[]|vela.Column fixed, and rising
---@param values vela.Value one for each knot: a vector, or a list of numbers and expressions
---@return vela.Value
function functions.interpolate(x, knots, values)
  return like(Expression.make("interpolate", { Expression.of(x, "x of interpolate"),
    Expression.of(knots, "the knots of interpolate"), Expression.of(values, "the values of interpolate") }), x)
end

return functions
