-- The methods of matrices.

local column = require "vela.core.column"
local core = require "vela.core.matrix"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"

---A matrix of numbers, such as the covariance of a table's rows. Matrices add and subtract, and scale by a number or a
---parameter.
---@class vela.Matrix
local Matrix = core.class

local frozen = setmetatable({}, { __mode = "k" })

---The numbers of rows and of columns.
---@return integer rows
---@return integer columns
function Matrix:size() return core.size(self) end

---The entry in row `i` and column `j`, counted from 1.
---@param i integer
---@param j integer
---@return number
function Matrix:get(i, j) return core.get(self, i, j) end

---Changes one entry. A table's own covariance cannot be changed: take a copy first.
---@param i integer
---@param j integer
---@param value number
function Matrix:set(i, j, value)
  if frozen[self] then fail "a table's covariance cannot change; set its :copy(), and pass that to :with_covariance" end
  core.set(self, i, j, value)
end

---A copy that can be changed.
---@return vela.Matrix
function Matrix:copy() return core.copy(self) end

---The block of a square matrix with the given rows and the same columns, in the given order.
---@param rows integer[]|vela.Column
---@return vela.Matrix
function Matrix:take(rows) return core.take(self, rows) end

---The matrix as exact, portable bytes.
---@return string
function Matrix:pack() return core.pack(self) end

---@return vela.Column errors of a covariance: the roots of its diagonal
function Matrix:_errors() return column.new(list.generate(self:size(), function(i) return self:get(i, i) end)) ^ 0.5 end

---@param size integer
---@param entry fun(i: integer, j: integer): number
---@return vela.Matrix square
function Matrix._tabulate(size, entry)
  local made = core.new(size, size)
  for i = 1, size do
    for j = 1, size do core.set(made, i, j, entry(i, j)) end
  end
  return made
end

---@param values number[]|vela.Column
---@return vela.Matrix
function Matrix._diagonal(values)
  local made = core.new(#values, #values)
  for i = 1, #values do core.set(made, i, i, values[i]) end
  return made
end

---@param columns vela.Column[] two or more draws of each of some quantities
---@return vela.Matrix covariance
function Matrix._covariance(columns)
  local deviations = core.from(list.map(columns, function(own) return (own - own:mean()) / math.sqrt(#own - 1) end))
  return linalg.cross(deviations, deviations)
end

---@param factor vela.Matrix triangular
---@return number ln_det
function Matrix._ln_det(factor)
  return list.sum(list.generate(factor:size(), function(i) return math.log(factor:get(i, i)) end))
end

---@return vela.Matrix self which tables may now share
function Matrix:_freeze()
  frozen[self] = true
  return self
end

return Matrix
