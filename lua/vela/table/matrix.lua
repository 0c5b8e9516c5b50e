-- The methods of matrices.

local core = require "vela.core.matrix"
local fail = require "vela.base.fail"

---A matrix of numbers, such as the covariance of a table's rows.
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

---@return vela.Matrix self which tables may now share
function Matrix:_freeze()
  frozen[self] = true
  return self
end

return Matrix
