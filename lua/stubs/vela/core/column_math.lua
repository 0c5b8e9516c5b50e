---@meta vela.core.column_math

---Statistics leave missing values out.
---@class vela.core.column_math
local column_math = {}

---An operand of one value stands for every row.
---@param sign "+"|"-"|"*"|"/"|"^"
---@param a vela.Column|number[]
---@param b vela.Column|number[]
---@return vela.Column
function column_math.arithmetic(sign, a, b) end

---@param values vela.Column|number[]
---@return { count: integer, sum: number, mean: number?, min: number?, max: number? }
function column_math.totals(values) end

---@param values vela.Column|number[]
---@param weights? vela.Column a row with none is left out
---@return { mean: number?, sd: number? }
function column_math.moments(values, weights) end

---@param values vela.Column|number[]
---@param fraction number
---@param weights? vela.Column
---@return number?
function column_math.quantile(values, fraction, weights) end

---@param places vela.Column|number[]
---@param bins integer
---@return vela.Column counts from 0 up to 1, from 1 up to 2, and so on
function column_math.histogram(places, bins) end

return column_math
