-- Verbs that add, choose and name columns. The rows, and so their covariance, stay as they are.

local Table = require "vela.table.table" ---@class vela.Table
local check = require "vela.base.check"
local facts = require "vela.table.facts"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local reshape = {}

---Names given one by one, or as a list.
---@param verb string
---@param ... any
---@return string[]
function Table._names_given(verb, ...)
  local first = ...
  local names = select("#", ...) == 1 and list.is_plain(first) and first or { ... }
  if #names == 0 then fail("%s needs the name of a column", verb) end
  return list.map(names, function(name) return check.text(name, "a column's name in " .. verb) end)
end

---@param map any
---@param example string of a right call
---@return string[] keys sorted
function Table._keys_given(map, example)
  if not list.is_plain(map) or map[1] ~= nil then
    fail("expected named entries, as in %s, not %s", example, check.describe(map))
  end
  return list.keys(map)
end

---@param t vela.Table
---@return vela.Column
local function column_for(t, name, source)
  if type(source) == "function" then return Table._as_column(name, t:_each(source), #t) end
  if type(source) ~= "table" and type(source) ~= "userdata" then
    return Table._as_column(name, list.filled(#t, source))
  end
  local column = Table._as_column(name, source)
  if #column ~= #t then fail('column "%s" has %d rows, but the table has %d', name, #column, #t) end
  return column
end

---Adds or replaces columns: `t:with { snr = function(row) return row.x0 / row.x0ERR end }`. Each is a column, a list,
---one value for all rows, or a function of a row of the table as it was. New ones are added in alphabetical order.
---@param self vela.Table
---@param changes table<string, any>
---@return vela.Table
function reshape.with(self, changes)
  local given, names = Table._keys_given(changes, "t:with { name = values }"), self:names()
  local columns = list.merged(self._columns)
  for _, name in ipairs(given) do
    columns[name] = column_for(self, name, changes[name])
    if not self:has(name) then names[#names + 1] = name end
  end
  return self:_derive(names, columns, "set " .. table.concat(given, ", "), given)
end

---The named columns, in the order given. A chain keeps its weights too.
---@param self vela.Table
---@param ... string|string[]
---@return vela.Table
function reshape.select(self, ...)
  local names = Table._names_given("select", ...)
  for _, name in ipairs(names) do self:_stored(name) end
  local kept = list.filter(self._weights or {}, function(name) return not list.contains(names, name) end)
  return self:_derive(list.join(names, kept), self._columns)
end

---All but the named columns. To drop the weights of a chain is to count its rows alike.
---@param self vela.Table
---@param ... string|string[]
---@return vela.Table
function reshape.drop(self, ...)
  local dropped = list.positions(Table._names_given("drop", ...))
  for name in pairs(dropped) do self:_stored(name) end
  local names = list.filter(self._names, function(name) return not dropped[name] end)
  if #names == 0 then fail "cannot drop every column" end
  return self:_derive(names, self._columns)
end

---Renames columns: `t:rename { zHD = "z" }`.
---@param self vela.Table
---@param new_names table<string, string> by the old names
---@return vela.Table
function reshape.rename(self, new_names)
  local steps = list.map(Table._keys_given(new_names, 't:rename { old = "new" }'), function(old)
    self:_stored(old)
    return old .. " to " .. check.text(new_names[old], "a column's new name")
  end)
  local names, columns = {}, {}
  for j, old in ipairs(self._names) do
    names[j] = new_names[old] or old
    columns[names[j]] = self._columns[old]
  end
  local added = list.map(list.keys(new_names), function(old) return new_names[old] end)
  local renamed = self:_derive(names, columns, "rename " .. table.concat(steps, ", "), added)
  renamed.meta = facts.joined(renamed.meta, self.meta, new_names)
  return renamed
end

return reshape
