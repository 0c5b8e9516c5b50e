-- The rows of each supernova, and the ways to give it one value of a column.

local column = require "vela.core.column"
local list = require "vela.base.list"

---@class vela.data.Groups
---@field first integer[] each supernova's first row, in the file's order
---@field size integer of the rows
---@field merged integer[][] the rows of each that has several, in order
---@field picks vela.Column each one's only row, or else `size` plus its place in `merged`
---@field duplicates table<integer, integer[]> all the rows of those that have several
local Groups = {}
Groups.__index = Groups

---@param names string[] each row's supernova
---@return vela.data.Groups
function Groups.new(names)
  local index, first, duplicates, count = {}, {}, {}, 0
  for row = 1, #names do
    local i = index[names[row]]
    if i then
      duplicates[i] = duplicates[i] or { first[i] }
      table.insert(duplicates[i], row)
    else
      count = count + 1
      first[count], index[names[row]] = row, count
    end
  end
  local picks, merged = {}, {}
  for i = 1, count do
    if duplicates[i] then table.insert(merged, duplicates[i]) end
    picks[i] = duplicates[i] and #names + #merged or first[i]
  end
  return setmetatable({ first = first, duplicates = duplicates, size = #names, merged = merged,
    picks = column.new(picks) }, Groups)
end

---@return integer[] order the rows, with each supernova's side by side
---@return integer[] sizes how many each has
function Groups:runs()
  local order, sizes = {}, {}
  for i, row in ipairs(self.first) do
    local rows = self.duplicates[i]
    sizes[i] = rows and #rows or 1
    if rows then table.move(rows, 1, #rows, #order + 1, order) else order[#order + 1] = row end
  end
  return order, sizes
end

---@param values any a list or column, one value a row
---@param kind string of the column to make
---@param rule fun(values: any, rows: integer[]): any the value of a supernova with several rows
---@return vela.Column
function Groups:reduce(values, kind, rule)
  local whole = type(values) == "table" and column.new(values, { kind = kind, length = self.size }) or values
  local merged = list.map(self.merged, function(rows) return rule(values, rows) end)
  return column.concat { whole, column.new(merged, { kind = kind, length = #self.merged }) }:take(self.picks)
end

local rules = {}
Groups.rules = rules

function rules.agreed(values, rows)
  local first = values[rows[1]]
  for i = 2, #rows do
    if values[rows[i]] ~= first then return nil end
  end
  return first
end

function rules.first_known(values, rows)
  for i = 1, #rows do
    local value = values[rows[i]]
    if value ~= nil then return value end
  end
end

function rules.any(values, rows)
  local set = list.find(rows, function(row) return values[row] and values[row] ~= 0 end)
  return set and values[set] or rules.first_known(values, rows)
end

---Exact when the rows agree.
function rules.mean(values, rows)
  local start = values[rows[1]]
  return start + list.sum(rows, function(row) return values[row] - start end) / #rows
end

---The distinct values, with commas between them.
function rules.listed(values, rows)
  local known = list.filter(rows, function(row) return values[row] end)
  return known[1] and table.concat(list.distinct(list.map(known, function(row) return values[row] end)), ",")
end

return Groups
