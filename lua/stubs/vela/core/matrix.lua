---@meta vela.core.matrix

---@class vela.core.matrix
---@field class table the metatable of matrices, which holds their methods
local matrix = {}

---@param rows integer
---@param columns integer
---@param entries? vela.Column|number[] row by row; zeros without it
---@return vela.Matrix
function matrix.new(rows, columns, entries) end

---@param rows (number[]|vela.Column)[]
---@return vela.Matrix
function matrix.from(rows) end

---@param m vela.Matrix
---@return integer rows
---@return integer columns
function matrix.size(m) end

---@param m vela.Matrix
---@param i integer
---@param j integer
---@return number
function matrix.get(m, i, j) end

---@param m vela.Matrix
---@param i integer
---@param j integer
---@param value number
function matrix.set(m, i, j, value) end

---@param m vela.Matrix
---@return vela.Matrix
function matrix.copy(m) end

---@param m vela.Matrix square
---@param rows integer[]|vela.Column
---@return vela.Matrix
function matrix.take(m, rows) end

---@param m vela.Matrix
---@return string bytes exact and portable
function matrix.pack(m) end

---@param bytes string
---@return vela.Matrix
function matrix.unpack(bytes) end

---Averages mirrored entries in place. Stops at a negative variance, an entry that is not finite, or a pair that
---differs by more than `tolerance` × sqrt(C_ii C_jj).
---@param m vela.Matrix square
---@param tolerance number
---@return number? largest difference that was averaged; nil when it stopped
---@return integer i where it stopped
---@return integer j
function matrix.symmetrise(m, tolerance) end

return matrix
