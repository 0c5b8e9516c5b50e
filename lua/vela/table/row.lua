-- Rows as Lua tables, in which a missing value is nil and an unknown column is an error.

local Table = require "vela.table.table" ---@class vela.Table
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local show = require "vela.table.show"

local access = {}

local POSITION = {} -- the key under which a row that is read on demand keeps its number

---@param t vela.Table
local function row_class(t)
  local columns = t._columns
  return {
    __name = "row",
    __names = function() return t:names() end,
    __index = function(row, name)
      local column, position = columns[name] or t:_stored(name), rawget(row, POSITION)
      return position and column[position]
    end,
    __pairs = function(row) return next, rawget(row, POSITION) and t:row(row[POSITION]) or row end,
    __tostring = function(row)
      local lines = list.map(t._names, function(name) return { show.text(name), show.value(row[name]) } end)
      return marks.banner(t.marks) .. layout.grid(lines)
    end,
  }
end

local function filled_row(t, i, class)
  local row = {}
  for _, name in ipairs(t._names) do row[name] = t._columns[name][i] end
  return setmetatable(row, class)
end

---One row, as a Lua table with a field for each column. A missing value is nil; an unknown column is an error.
---@param self vela.Table
---@param i integer from 1
---@return table<string, any>
function access.row(self, i)
  if check.count(i, "a row's number") > #self then fail("there is no row %d among %d", i, #self) end
  return filled_row(self, i, row_class(self))
end

---Goes through the rows: `for i, row in t:rows() do ... end`.
---@param self vela.Table
---@return fun(): integer, table<string, any>
function access.rows(self)
  local i, class = 0, row_class(self)
  return function()
    i = i + 1
    if i <= #self then return i, filled_row(self, i, class) end ---@diagnostic disable-line: missing-return
  end
end

---What a function gives for each row. Only the cells that it asks for are read.
---@param action fun(row: table<string, any>, i: integer): any
---@return any[] results with holes
function Table:_each(action)
  local results, class = {}, row_class(self)
  for i = 1, #self do results[i] = action(setmetatable({ [POSITION] = i }, class), i) end
  return results
end

return access
