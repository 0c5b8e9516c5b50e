-- Tables and matrices from Lua values.

local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local matrix = require "vela.core.matrix"
local weights = require "vela.table.weights"

local build = {}

---A table that is made of a chain's columns keeps their weights.
---@param names string[]
---@param values table<string, any>
---@return vela.Table
local function of_user(names, values)
  local made = Table.new(names, values, { marks = marks.of_run() })
  made._weights = weights.named_in(names)
  local weighted = list.find(names, function(name) return column.weights(values[name]) end)
  if made._weights or not weighted then return made end
  return made:with { log_weight = column.weights(values[weighted]):map(math.log) }
end

---@param rows table[]
---@param names? string[]
---@return vela.Table
local function from_rows(rows, names)
  local values, known = {}, names and list.positions(names)
  for i, row in ipairs(rows) do
    if type(row) ~= "table" then fail("row %d must be a table, not %s", i, check.describe(row)) end
    for key, value in pairs(row) do
      local name = math.type(key) and names and names[key] or key
      if type(name) ~= "string" then fail("value %s of row %d has no column name; give { names = {...} }", key, i) end
      if known and not known[name] then check.unknown("column", name, names --[=[@as string[]]=]) end
      values[name] = values[name] or {}
      values[name][i] = value
    end
  end
  names = names or list.keys(values)
  for _, name in ipairs(names) do values[name] = Table._as_column(name, values[name] or {}, #rows) end
  return of_user(names, values)
end

---@class vela.TableOptions
---@field names? string[] the columns in order, which is otherwise alphabetical; needed for rows that are plain lists

---Makes a table from columns, `vela.table { z = { 0.02, 0.03 }, name = { "a", "b" } }`, or from rows,
---`vela.table { { name = "a", z = 0.02 }, { name = "b", z = 0.03 } }`. Nil and NaN are missing values.
---@param values table
---@param options? vela.TableOptions
---@return vela.Table
function build.table(values, options)
  local names = check.options(options, { "names" }, "vela.table").names
  if names then names = Table._names_given("names", names) end
  if not list.is_plain(values) then
    fail("vela.table takes columns or rows in braces, not %s", check.describe(values))
  end
  local keys = list.keys(values)
  if #keys == 0 and not names then fail "vela.table needs at least one column" end
  if #keys == #values then return from_rows(values, names) end
  if #values > 0 then fail "vela.table takes named columns or a list of rows, not both" end
  local known = list.positions(names or keys)
  for _, key in ipairs(keys) do
    if not known[key] then check.unknown("column", key, names) end
  end
  return of_user(names or keys, values)
end

---Makes a matrix from its rows: `vela.matrix { { 1, 0.5 }, { 0.5, 2 } }`.
---@param rows number[][]
---@return vela.Matrix
function build.matrix(rows)
  if not list.is_plain(rows) then
    fail("vela.matrix takes a list of rows, not %s", check.describe(rows))
  end
  return matrix.from(rows)
end

return build
