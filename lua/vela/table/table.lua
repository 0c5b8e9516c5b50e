-- Tables: what they hold, and how one is made from another.

local Column = require "vela.table.column"
local check = require "vela.base.check"
local core = require "vela.core.column"
local digest = require "vela.core.digest"
local errors = require "vela.base.errors"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local weights = require "vela.table.weights"

---Named columns of one length, perhaps with the covariance of the rows. A table never changes: each operation returns
---a new one. `#t` is the number of rows, and `t.z` the column z, unless a method has that name.
---@class vela.Table
---@field marks string[] warnings, such as SIMULATED, that follow the data into every result
---@field meta table where it came from: `sources` (files and checksums) and `history` (cuts and repairs); and
---its facts, such as `zero_point`, which a saved file keeps
---@field _names string[]
---@field _columns table<string, vela.Column>
---@field _length integer
---@field _covariance vela.Matrix?
---@field _uncut table<string, vela.Column>? the columns before any row was cut
---@field _moved string? the step that took the rows out of their first order
---@field _weights string[]? the columns that weight its rows; nil while their names have yet to say that any do
---@field _weighted table<string, vela.Column>? its columns with those weights on them, once one is asked for
---@operator len: integer
local Table = { __name = "table" }

---`t.z` is the column z. What the user's own code asks for in vain is an error.
function Table:__index(key)
  local found = Table[key]
  if found or type(key) == "string" and key:find "^_" then return found end
  if self._columns[key] then return self:column(key) end
  if not errors.is_users(2) then return nil end
  if type(key) ~= "string" then
    fail("a table takes no %s in brackets: use t:row(i), t:where(test), t:select(names) or t:rows()",
      check.describe(key))
  end
  return check.unknown("column or method", key, list.join(self._names, list.keys(Table)))
end

function Table:__newindex(key, value)
  if self._columns[key] or errors.is_users(2) then
    fail("a table never changes: make a new one, as in t = t:with { %s = ... }", tostring(key))
  end
  rawset(self, key, value)
end

---@param name any
---@param values any
---@param length? integer of a list whose last values may be missing
---@return vela.Column
function Table._as_column(name, values, length)
  check.text(name, "a column's name")
  if getmetatable(values) == Column then return weights.put_on(values, nil) end
  if not list.is_plain(values) then
    fail('column "%s" must be a list or a column, not %s', name, check.describe(values))
  end
  local made, result = pcall(core.new, values, { length = length })
  if not made then fail('column "%s": %s', name, result) end
  return result
end

---Makes a table from columns or lists, in the order of `names`.
---@param names string[]
---@param columns table<string, vela.Column|any[]>
---@param options? { marks: string[]?, meta: table? }
---@return vela.Table
function Table.new(names, columns, options)
  options = options or {}
  local made = {}
  for _, name in ipairs(names) do
    if made[name] then fail('two columns are named "%s"', name) end
    made[name] = Table._as_column(name, columns[name])
    if #made[name] ~= #made[names[1]] then
      fail('column "%s" has %d rows, but "%s" has %d', name, #made[name], names[1], #made[names[1]])
    end
  end
  return setmetatable({ _names = list.join(names), _columns = made, _length = names[1] and #made[names[1]] or 0,
    marks = marks.union(options.marks), meta = list.merged(options.meta), _weights = {} }, Table)
end

---@param names string[]
---@param rows table<string, any>[] in which a value may be missing
---@param held string[]? marks
---@param kinds? table<string, vela.ColumnKind> of the columns whose values may not show it
---@return vela.Table
function Table._of_rows(names, rows, held, kinds)
  local columns = {}
  for _, name in ipairs(names) do
    local values = list.map(rows, function(row) return row[name] end)
    columns[name] = core.new(values, { length = #rows, kind = (kinds or {})[name] })
  end
  return Table.new(names, columns, { marks = held })
end

---A table of the same rows, with other columns.
---@param names string[]
---@param columns table<string, vela.Column|any[]>
---@param step? string for the history
---@param added? string[] the columns that the user has just brought in
---@return vela.Table
function Table:_derive(names, columns, step, added)
  local derived = Table.new(names, columns, self)
  derived._covariance, derived._uncut, derived._moved = self._covariance, self._uncut, self._moved
  derived._weights = weights.inherited(self, names, added)
  if step then derived.meta.history = list.join(self.meta.history or {}, { step }) end
  return derived
end

---@param name string
---@return vela.Column column with no weights
function Table:_stored(name) return self._columns[name] or check.unknown("column", name, self._names) end

---@param names string[] of columns
---@return string[] rows each one's values in those, as a text that is the same for rows that are alike
function Table:_row_texts(names)
  local columns = list.map(names, function(name) return self:_stored(name) end)
  return list.generate(#self, function(row)
    return table.concat(list.map(columns, function(values) return tostring(values[row]) end), " ")
  end)
end

function Table:__len() return self._length end

function Table:__names() return self:names() end

---The names of the columns, in order.
---@return string[]
function Table:names() return list.join(self._names) end

---Whether there is a column of this name.
---@param name string
---@return boolean
function Table:has(name) return self._columns[name] ~= nil end

---One column, by its name. That of a chain takes the chain's weights with it.
---@param name string
---@return vela.Column
function Table:column(name)
  local stored = self:_stored(name)
  if not weights.are_in(self) or list.contains(self._weights, name) then return stored end
  self._weighted = self._weighted or {}
  if not self._weighted[name] then
    local _, earlier = next(self._weighted)
    self._weighted[name] = weights.put_on(stored, earlier and core.weights(earlier) or weights.of(self))
  end
  return self._weighted[name]
end

---The covariance of the rows, if the table carries one. It follows the rows through every cut and sort.
---@return vela.Matrix?
function Table:covariance() return self._covariance end

---A copy with more entries in `meta`, and more marks.
---@param entries table
---@param more_marks? string[]
---@return vela.Table
function Table:with_meta(entries, more_marks)
  if not list.is_plain(entries or {}) or not list.is_plain(more_marks or {}) then
    fail 'with_meta takes entries and marks in braces, as in t:with_meta({ origin = "mine" }, { "PRELIMINARY" })'
  end
  local result = self:_derive(self._names, self._columns)
  result.meta, result.marks = list.merged(self.meta, entries), marks.union(self.marks, more_marks)
  return result
end

---A SHA-256 checksum of the names, values and covariance.
---@return string hex
function Table:digest()
  local parts = list.map(self._names, function(name)
    return string.pack("<s4", name) .. digest.sha256(self._columns[name]:pack())
  end)
  parts[#parts + 1] = self._covariance and digest.sha256(self._covariance:pack())
  return digest.sha256(table.concat(parts))
end

return Table
