-- Arithmetic on matrices. While its factors are numbers it gives a matrix; with parameters, a sum that waits for them.

local Expression = require "vela.model.expression"
local Matrix = require "vela.table.matrix" ---@class vela.Matrix
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrices = require "vela.core.matrix"

---@alias vela.ScaledMatrix { scale: vela.Value, matrix: vela.Matrix }

---Matrices with parameters for their factors, such as `C + A ^ 2 * V`: a covariance for `multivariate_normal`.
---@class vela.MatrixSum
---Internal:
---@field parts vela.ScaledMatrix[] the first is fixed, with a scale of 1, and all the others vary
local MatrixSum = { __name = "vela.MatrixSum" }

---@param parts vela.ScaledMatrix[]
---@return vela.Matrix|vela.MatrixSum
local function sum_of(parts)
  local height, width = parts[1].matrix:size()
  local sum = { { scale = 1, matrix = matrices.new(height, width) } }
  for _, part in ipairs(parts) do
    local scale = Expression.of(part.scale)
    if not list.equal({ height, width }, { part.matrix:size() }) then
      fail("a %d × %d matrix cannot be added to one of %d × %d", height, width, part.matrix:size())
    elseif scale.unbound or scale.length > 1 then
      fail "the factor of a matrix must be one value; for a product, write matrix * vector"
    elseif scale.varies then
      table.insert(sum, { scale = scale, matrix = part.matrix:copy() })
    else
      sum[1].matrix = linalg.add(compile.evaluate(scale), part.matrix, sum[1].matrix)
    end
  end
  return sum[2] and setmetatable({ parts = sum }, MatrixSum) or sum[1].matrix
end

---@param value any
---@param factor vela.Value
---@return vela.ScaledMatrix[] parts
local function scaled(value, factor)
  local parts = getmetatable(value) == MatrixSum and value.parts
    or { { scale = 1, matrix = check.instance(value, Matrix, "what is added to a matrix") } }
  return list.map(parts, function(part) return { scale = part.scale * factor, matrix = part.matrix } end)
end

---A matrix times a vector is their product, and one value is a vector only to a matrix of one column.
local function multiply(a, b)
  local is_first = (getmetatable(a) or {})._is_matrix
  local factor = Expression.of(is_first and b or a, "what a matrix is multiplied by")
  local is_product = getmetatable(a) == Matrix and type(b) ~= "number"
    and (factor.unbound or factor.length > 1 or select(2, a:size()) == 1)
  return is_product and Expression.make("product", { factor }, a:copy()) or sum_of(scaled(is_first and a or b, factor))
end

for _, class in ipairs({ Matrix, MatrixSum } --[=[@as table[]]=]) do
  class._is_matrix, class.__mul = true, multiply
  class.__add = function(a, b) return sum_of(list.join(scaled(a, 1), scaled(b, 1))) end
  class.__sub = function(a, b) return sum_of(list.join(scaled(a, 1), scaled(b, -1))) end
  class.__div = function(a, b) return 1 / Expression.of(b, "what a matrix is divided by") * a end
end

description.register { name = "matrix_sum", class = MatrixSum, is_copied = true, make = sum_of,
  open = function(self) return self.parts end }

return MatrixSum
