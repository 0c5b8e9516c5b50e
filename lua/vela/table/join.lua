-- Adds the columns of one table to another. Each row finds at most one partner, so rows are never repeated.

local Table = require "vela.table.table"
local check = require "vela.base.check"
local core = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local note = require "vela.base.note"

local joining = {}

local COMPARED_AS = { number = "numbers", integer = "numbers", boolean = "booleans", text = "text" }

---@return string? key nil when a part of it is missing
local function key_of(t, names, row)
  local parts = {}
  for k, name in ipairs(names) do
    local value = t._columns[name][row]
    if value == nil then return nil end
    parts[k] = ("%q"):format(type(value) == "number" and math.tointeger(value) or value)
  end
  return table.concat(parts, ", ")
end

---@return table<integer, integer> partners for each row of `t` that has one, its row in `other`
local function find_partners(t, other, names)
  for _, name in ipairs(names) do
    local mine, theirs = COMPARED_AS[t:column(name):kind()], COMPARED_AS[other:column(name):kind()]
    if mine ~= theirs then
      fail('cannot join on "%s": it is %s in one table and %s in the other', name, mine, theirs)
    end
  end
  local rows, partners = {}, {}
  for row = 1, #other do
    local key = key_of(other, names, row)
    if rows[key] then
      fail("cannot join: rows %d and %d of the other table both have %s = %s; group it first, or join the other way",
        rows[key], row, table.concat(names, ", "), key)
    end
    if key then rows[key] = row end
  end
  for row = 1, #t do partners[row] = rows[key_of(t, names, row)] end
  return partners
end

---@class vela.JoinOptions
---@field unmatched? "keep"|"drop" rows with no partner get missing values, unless dropped
---@field suffix? string added to the other table's names where this one has them too

---Adds the columns of another table to the rows with the same key: `sne:join(masses, "name")`. A key may stand only
---once in the other table. This table's rows, order and covariance are kept; the other may not have a covariance.
---@param self vela.Table
---@param other vela.Table
---@param keys string|string[] columns that both have
---@param options? vela.JoinOptions
---@return vela.Table
function joining.join(self, other, keys, options)
  check.instance(other, Table, "what is joined")
  options = check.options(options, { "unmatched", "suffix" }, "join")
  local unmatched, key_names = options.unmatched or "keep", Table._names_given("join", keys)
  if unmatched ~= "keep" and unmatched ~= "drop" then check.unknown("choice", unmatched, { "keep", "drop" }) end
  if other:covariance() then
    fail "the other table's covariance cannot follow a join; join the other way, or pass its :without_covariance()"
  end
  local partners, is_key = find_partners(self, other, key_names), list.positions(key_names)
  local names, columns, matched = self:names(), setmetatable({}, { __index = self._columns }), {}
  for _, name in ipairs(list.filter(other._names, function(name) return not is_key[name] end)) do
    local new_name = self:has(name) and name .. check.text(options.suffix or "", "suffix") or name
    if self:has(new_name) then fail('both tables have a column "%s"; drop one, or give { suffix = "_2" }', new_name) end
    local theirs, values = other._columns[name], {}
    for row, partner in pairs(partners) do values[row] = theirs[partner] end
    names[#names + 1], columns[new_name] = new_name, core.new(values, { kind = theirs:kind(), length = #self })
  end
  for row = 1, #self do matched[#matched + 1] = partners[row] and row end
  if #matched < #self then note("join: %d of %d rows have no partner", #self - #matched, #self) end
  local joined = self:_derive(names, columns, "join on " .. table.concat(key_names, ", "))
  joined.marks = marks.union(self.marks, other.marks)
  joined.meta.sources = list.join(self.meta.sources or {}, other.meta.sources or {})
  return unmatched == "drop" and joined:_keep(matched, "with a partner") or joined
end

return joining
