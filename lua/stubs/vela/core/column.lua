---@meta vela.core.column

---@alias vela.ColumnKind "number"|"integer"|"boolean"|"text"

---@class vela.core.column
---@field class table the metatable of columns, which holds their methods
local column = {}

---Nil and NaN are missing values. Give `length` when the last ones may be missing.
---@param values any[]|vela.Column
---@param options? { kind: vela.ColumnKind?, length: integer? }
---@return vela.Column
function column.new(values, options) end

---@param values vela.Column
---@return vela.ColumnKind
function column.kind(values) end

---@param values vela.Column
---@return any[] cells with holes
function column.list(values) end

---@param values vela.Column
---@param rows integer[]|vela.Column
---@return vela.Column
function column.take(values, rows) end

---@param parts vela.Column[]
---@return vela.Column
function column.concat(parts) end

---@param values vela.Column newly made, and so in no table
---@param weights vela.Column? one for each row
---@return vela.Column values which now have those
function column.weigh(values, weights) end

---@param value any
---@return vela.Column? weights if it is a column that has some
function column.weights(value) end

---The row numbers in sorted order: stable, with missing cells last.
---@param keys vela.Column[]
---@param descending boolean[]
---@return vela.Column
function column.order(keys, descending) end

---@param values vela.Column
---@return string bytes exact and portable
function column.pack(values) end

---@param bytes string
---@return vela.Column
function column.unpack(bytes) end

return column
