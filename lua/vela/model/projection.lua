-- A Gaussian's residuals are often a fixed linear function of a few values: an offset, a slope, or a curve's heights on
-- a grid. Its χ² can then be reduced, once and exactly, to a sum of as few squares.

local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local functions = require "vela.model.functions"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local vector = require "vela.model.vector"

---@param part vela.Expression that varies
---@return boolean whether it is a fixed linear function of its arguments that vary, and some of it is a vector
local function is_linear(part)
  local args = part.args
  if part.length == 1 and not list.find(args, function(arg) return arg.length > 1 end) then return false end
  if part.op == "multiply" then return not (args[1].varies and args[2].varies) end
  if part.op == "divide" then return not args[2].varies end
  if part.op == "choose" then return not args[1].varies end
  return (Expression.operations[part.op] or {}).is_linear or false
end

---@param residuals vela.Expression
---@return vela.Expression linear the same, as a function of a program's input
---@return vela.Expression[] sources the parts that this input stands for, end to end
---@return integer width of the input
local function linearised(residuals)
  local sources, width, done = {}, 0, {}
  local function convert(part)
    if done[part] or not part.varies then return done[part] or part end
    if part.lowered then
      done[part] = convert(Expression.operations[part.op].stands_for_argument and part.args[1] or part.lowered)
    elseif is_linear(part) then
      done[part] = Expression.make(part.op, list.map(part.args, convert), part.detail)
    else
      done[part] = compile.input(width + 1, part.length)
      table.insert(sources, part)
      width = width + part.length
    end
    return done[part]
  end
  local linear = convert(residuals)
  return linear, sources, width
end

---@param residuals vela.Expression
---@return vela.Matrix? slopes a row for each value, whose sum with those weights is the residuals; nil if no quicker
---@return vela.Expression values of which the last is 1
local function linear_form(residuals)
  local linear, sources, width = linearised(residuals)
  if width == 0 or 2 * (width + 1) > residuals.length then return nil, residuals end
  local program, input = compile.program({ linear }, width, error), list.filled(width, 0)
  local at_zero = program:run(input)[1]
  local columns = list.map(input, function(_, k)
    input[k] = 1
    local slopes = program:run(input)[1] - at_zero
    input[k] = 0
    return slopes
  end)
  return matrix.from(list.join(columns, { at_zero })), vector.stack(list.join(sources, { 1 }))
end

---@param squares vela.Expression
---@param values vela.Expression of which an infinite one makes the squares NaN, and must make χ² infinite
---@return vela.Expression chi2
local function guarded(squares, values)
  local size = functions.sum(functions.abs(values))
  return -Expression.total { -squares, Expression.apply("barrier", Expression.finite_margin(size)) }
end

---@param residuals vela.Expression
---@param lower vela.Matrix the Cholesky factor of their covariance
---@return vela.Expression? chi2 nil if it would be no quicker
local function projection(residuals, lower)
  local slopes, values = linear_form(residuals)
  return slopes and guarded(functions.sum((linalg.whitened_triangle(lower, slopes) * values) ^ 2), values)
end

return { chi2 = projection, linear_form = linear_form, guarded = guarded }
