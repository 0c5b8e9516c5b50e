-- Verbs that choose and order rows. All go through `_keep`, so the covariance cannot get out of step.

local Column = require "vela.table.column"
local Table = require "vela.table.table" ---@class vela.Table
local check = require "vela.base.check"
local core = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local subject = require "vela.base.subject"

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
  if not kept._moved and not list.equal(chosen, chosen:_sorted()) then kept._moved = verb end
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
  count = check.count(count or 10, "the number of rows", 0, math.maxinteger)
  return self:_keep(list.numbers(math.min(#self, count)), "head")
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

---Sorts by one or more columns: `t:sort("host", "-z")`. A minus sign reverses one. Ties keep their order, and missing
---values come last.
---@param self vela.Table
---@param ... string|string[]
---@return vela.Table
function cut.sort(self, ...)
  local names, keys, descending = Table._names_given("sort", ...), {}, {}
  for k, name in ipairs(names) do
    descending[k] = not self:has(name) and name:sub(1, 1) == "-"
    keys[k] = self:_stored(descending[k] and name:sub(2) or name)
    local flaw = not subject.is_identifier(name:gsub("^%-", "")) and keys[k]:_flaw()
    if flaw then fail('cannot sort by "%s" as numbers%s', name, flaw) end
  end
  return self:_keep(core.order(keys, descending), "sort by " .. table.concat(names, ", "))
end

return cut
