-- The methods and arithmetic of columns.

local check = require "vela.base.check"
local column_math = require "vela.core.column_math"
local core = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

---A list of numbers, integers, booleans or text that never changes. `#c` is its length and `c[i]` a value, nil when
---missing. `+ - * / ^` work row by row, with a number or another column. Statistics leave missing values out. In a
---column of a weighted chain, the mean, standard deviation and quantiles are weighted.
---@class vela.Column
---@field [integer] any
---@operator len: integer
---@operator unm: vela.Column
---@operator add(any): vela.Column
---@operator sub(any): vela.Column
---@operator mul(any): vela.Column
---@operator div(any): vela.Column
---@operator pow(any): vela.Column
local Column = core.class

---What the column holds.
---@return vela.ColumnKind
function Column:kind() return core.kind(self) end

---The values as a Lua list, with a hole for each missing one.
---@return any[]
function Column:list() return core.list(self) end

---A column of the given rows, in the given order.
---@param rows integer[]|vela.Column
---@return vela.Column
function Column:take(rows)
  local shares = core.weights(self)
  return core.weigh(core.take(self, rows), shares and core.take(shares, rows))
end

---A column of what a function gives for each value, such as `z:map(math.log)`. Missing values stay missing.
---@param transform fun(value: any): any
---@return vela.Column
function Column:map(transform)
  if type(transform) ~= "function" and not (getmetatable(transform) or {}).__call then
    fail("map takes a function, such as math.log, not %s", check.describe(transform))
  end
  local results = core.list(self)
  for i = 1, #self do
    local value = results[i]
    if value ~= nil then results[i] = transform(value) end
  end
  return core.weigh(core.new(results, { length = #self }), core.weights(self))
end

---How many values are not missing.
---@return integer
function Column:count()
  if self:kind() ~= "text" then return column_math.totals(self).count end
  local count = 0
  for i = 1, #self do
    if self[i] ~= nil then count = count + 1 end
  end
  return count
end

---Cells such as "(1.5)" or "1.5-" make a file's column text.
---@return string? clause that names the first, if the column is otherwise mostly numbers
function Column:_flaw()
  if self:kind() ~= "text" then return nil end
  local function is_flawed(cell)
    return cell and (cell:find "^%(%-?[%d.,]+%)$" or cell:find "^[%d.,]+[%%*:-]$" or cell:find "^[<>~][%d.,]+$")
  end
  local first, row = list.find(self, is_flawed)
  if first and self:map(function(cell) return (is_flawed(cell) or tonumber(cell)) ~= nil end):mean() > 0.5 then
    return (': row %d holds "%s", which is not a number'):format(row, first)
  end
end

---@param descending? boolean
---@return vela.Column rows in the order of their values; ties keep theirs, and missing values come last
function Column:_order(descending) return core.order({ self }, { descending or false }) end

---@return vela.Column values from the least up
function Column:_sorted() return self:take(self:_order()) end

---@return vela.Column values in standard deviations from their mean
function Column:_scores() return (self - self:mean()) / self:sd() end

---@param column vela.Column
---@param statistic string
local function numeric(column, statistic)
  if column:kind() == "text" then fail("a column of text has no %s%s", statistic, column:_flaw() or "") end
  return column
end

---A statistic that is a whole number for whole numbers.
local function exact_statistic(column, name)
  local value = column_math.totals(numeric(column, name))[name]
  return value and column:kind() ~= "number" and math.tointeger(value) or value
end

---The sum; of booleans, how many are true.
---@return number
function Column:sum() return (exact_statistic(self, "sum")) end

---The least value.
---@return number
function Column:min() return (exact_statistic(self, "min")) end

---The greatest value.
---@return number
function Column:max() return (exact_statistic(self, "max")) end

---The mean; of booleans, the share that is true. Nil for a column with no values, like the other statistics.
---@return number
function Column:mean()
  local own = core.weights(numeric(self, "mean"))
  return (own and column_math.moments(self, own) or column_math.totals(self)).mean
end

---The sample standard deviation, with n − 1 in the denominator; with weights, the root of the weighted mean square.
---@return number
function Column:sd() return column_math.moments(numeric(self, "standard deviation"), core.weights(self)).sd end

---A quantile, interpolated linearly between the sorted values; with weights, the first value at which the share of
---the weight reaches `fraction`.
---@param fraction number from 0 to 1
---@return number
function Column:quantile(fraction)
  if check.number(fraction, "a quantile's fraction") < 0 or fraction > 1 then
    fail("a quantile's fraction must be from 0 to 1, not %g", fraction)
  end
  return column_math.quantile(numeric(self, "quantile"), fraction, core.weights(self)) --[[@as number]]
end

---The middle value.
---@return number
function Column:median() return self:quantile(0.5) end

---The column as exact, portable bytes.
---@return string
function Column:pack() return core.pack(self) end

local function operand(value)
  if type(value) == "number" then return { value } end
  if getmetatable(value) ~= Column then fail("cannot do arithmetic on a column and %s", check.describe(value)) end
  return numeric(value, "arithmetic")
end

for event, sign in pairs { __add = "+", __sub = "-", __mul = "*", __div = "/", __pow = "^" } do
  Column[event] = function(a, b)
    local class = type(b) == "table" and getmetatable(b)
    if class and class[event] then return class[event](a, b) end -- a parameter makes an expression of it
    if getmetatable(a) == getmetatable(b) and #a ~= #b then
      fail("cannot do arithmetic on columns of %d and %d rows", #a, #b)
    end
    return core.weigh(column_math.arithmetic(sign, operand(a), operand(b)), core.weights(a) or core.weights(b))
  end
end

function Column:__unm() return self * -1 end

function Column.__lt() fail "cannot compare a whole column; use t:where(function(row) return row.z < 0.1 end)" end

Column.__le = Column.__lt

return Column
