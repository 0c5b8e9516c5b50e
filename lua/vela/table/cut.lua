-- Verbs that choose and order rows. All go through `_keep`, so the covariance cannot get out of step.

local Column = require "vela.table.column"
local Table = require "vela.table.table" ---@class vela.Table
local check = require "vela.base.check"
local core = require "vela.core.column"
local fail = require "vela.base.fail"
local identifiers = require "vela.table.identifiers"
local identity = require "vela.table.identity"
local list = require "vela.base.list"
local spellings = require "vela.table.names"

local cut = {}

---@param rows vela.Column
local function refuse_repeats(rows)
  local seen = {}
  for i = 1, #rows do
    if seen[rows[i]] then
      fail("row %d is taken twice, which would make the covariance singular; drop it with :without_covariance()",
        rows[i])
    end
    seen[rows[i]] = true
  end
end

---@param rows integer[]|vela.Column
---@param verb string for the history
---@return vela.Table
function Table:_keep(rows, verb)
  local chosen, columns = Table._as_column("of row numbers", rows), {}
  if chosen:kind() == "text" or chosen:kind() == "boolean" then
    fail("take needs row numbers, not %s values", chosen:kind())
  end
  for _, name in ipairs(self._names) do columns[name] = self._columns[name]:take(chosen) end
  local kept = self:_derive(self._names, columns, ("%s: %d of %d rows"):format(verb, #chosen, #self))
  kept._uncut = self._uncut or self._columns
  for i = 2, #chosen do
    if kept._moved then break end
    kept._moved = chosen[i] < chosen[i - 1] and verb or nil
  end
  if self._covariance then
    refuse_repeats(chosen)
    kept._covariance = self._covariance:take(chosen):_freeze()
  end
  return kept
end

---The given rows, in the given order. A table with a covariance cannot repeat a row.
---@param self vela.Table
---@param rows integer[]|vela.Column numbers from 1
---@return vela.Table
function cut.take(self, rows) return self:_keep(rows, "take") end

---The first rows.
---@param self vela.Table
---@param count? integer 10 unless given
---@return vela.Table
function cut.head(self, count)
  local rows = {}
  for i = 1, math.min(#self, check.count(count or 10, "the number of rows", 0)) do rows[i] = i end
  return self:_keep(rows, "head")
end

---The rows for which a function of the row gives true, or for which a boolean column is true.
---@param self vela.Table
---@param test (fun(row: table<string, any>): any)|vela.Column
---@return vela.Table
function cut.where(self, test)
  local is_mask = getmetatable(test) == Column and #test == #self
  if type(test) ~= "function" and not is_mask then
    fail("where takes a function of a row, or a boolean column of %d rows, not %s", #self, check.describe(test))
  end
  local verdicts, rows = is_mask and test or self:_each(test --[[@as function]]), {}
  for i = 1, #self do
    local verdict = verdicts[i]
    if type(verdict) == "number" then -- Lua takes 0 for true, so a flag of 0 and 1 would keep every row
      fail("where needs true or false, but got the number %s for row %d; compare it, as in row.flag == 1", verdict, i)
    end
    if verdict then rows[#rows + 1] = i end
  end
  return self:_keep(rows, "where")
end

---The table without the supernovae of these names or aliases, in any spelling. Names are checked against the whole
---catalogue, so one that is already cut is fine, and a misspelt one is an error.
---@param self vela.Table
---@param names string|string[]|vela.Column
---@return vela.Table
function cut.without(self, names)
  if type(names) ~= "table" and getmetatable(names) ~= Column or getmetatable(names) == Table then names = { names } end
  local key = identifiers.of_rows(self._names, self._columns)
  if not key then fail "without needs a text column of names, such as name or CID" end
  local objects, unwanted, rows = identity.catalogue(self, key --[[@as string]]), {}, {}
  local find = spellings.finder(objects)
  local given = list.map(names, function(name) return check.text(name, "a supernova's name") end)
  for _, name in ipairs(given) do
    unwanted[find(name) or check.unknown("supernova", name, list.keys(objects))] = true
  end
  for i = 1, #self do
    if not unwanted[objects[self._columns[key][i]]] then rows[#rows + 1] = i end
  end
  return self:_keep(rows, "without " .. table.concat(given, ", "))
end

---Sorts by one or more columns: `t:sort("host", "-z")`. A minus sign reverses one. Ties keep their order, and missing
---values come last.
---@param self vela.Table
---@param ... string|string[]
---@return vela.Table
function cut.sort(self, ...)
  local names, keys, descending = Table._names_given("sort", ...), {}, {}
  for k, name in ipairs(names) do
    descending[k] = not self:has(name) and name:sub(1, 1) == "-"
    keys[k] = self:column(descending[k] and name:sub(2) or name)
    local flaw = not identifiers.is_one(name:gsub("^%-", "")) and keys[k]:_flaw()
    if flaw then fail('cannot sort by "%s" as numbers%s', name, flaw) end
  end
  return self:_keep(core.order(keys, descending), "sort by " .. table.concat(names, ", "))
end

return cut
