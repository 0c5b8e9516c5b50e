-- Expressions that a program computes in one pass, and not an operation at a time.

local Expression = require "vela.model.expression"

local fused = {}

local operations, apply = Expression.operations, Expression.apply

local function scalar() return 1 end
operations.misfit = { internal = true, length = scalar }
operations.log_widths = { internal = true, length = scalar }
operations.member = { internal = true }

---@param part vela.Expression
---@param op string
---@param neutral number the second argument with which `op` changes nothing
---@return vela.Value first
---@return vela.Value second
local function arguments(part, op, neutral)
  if part.op ~= op then return part, neutral end
  return part.args[1], part.args[2]
end

---@param part vela.Expression a vector
---@return vela.Expression? sum of its elements, if they are squares, or the ln densities of a Gaussian
function fused.sum(part)
  local first, second = part.args[1], part.args[2]
  if part.op == "square" then
    local gap, width = arguments(first, "divide", 1)
    local value, mean = arguments(gap, "subtract", 0)
    return -2 * apply("misfit", value, mean, 1 / width)
  elseif part.op == "multiply" and first.op == "constant" and first.length == 1 then
    local sum = fused.sum(second)
    return sum and first * sum
  elseif part.op == "subtract" and first.length > 1 then
    local sum = fused.sum(first)
    return sum and sum - (second.length > 1 and Expression.total { second } or second * part.length)
  end
end

---The members of a vector whose Gaussian prior meets, for each, a Gaussian of a fixed centre and precision.
---@param scores vela.Expression how far each lies from the peak of the product, in its widths
---@param mean vela.Value of the prior, a scalar
---@param sd vela.Value the same
---@param pull { centre: number[], precision: number[] }
---@return vela.Expression members
---@return vela.Expression log_width the mean over them
function fused.members(scores, mean, sd, pull)
  local precision, pulls = 1 / sd ^ 2, Expression.of(pull.precision)
  return apply("member", scores, mean, precision, pull.centre, pulls),
    apply("log_widths", precision, pulls) / scores.length
end

return fused
