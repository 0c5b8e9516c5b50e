-- Adds the columns of one table to another. Each row finds at most one partner, so rows are never repeated.

local Table = require "vela.table.table"
local check = require "vela.base.check"
local core = require "vela.core.column"
local facts = require "vela.table.facts"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local show = require "vela.table.show"
local subject = require "vela.base.subject"

local joining = {}

local COMPARED_AS = { number = "numbers", integer = "numbers", boolean = "booleans", text = "text" }

---@param columns any[] columns or lists
---@return string? key nil when a part of it is missing
local function key_of(columns, row)
  local parts = {}
  for k, values in ipairs(columns) do
    local value = values[row]
    if value == nil then return nil end
    parts[k] = ("%q"):format(type(value) == "number" and math.tointeger(value) or value)
  end
  return table.concat(parts, ", ")
end

---@param t vela.Table
---@param name string
---@return boolean
local function holds_names(t, name) return subject.names_rows(name) and t._columns[name]:kind() == "text" end

---@param t vela.Table
---@param names string[]
---@return any[] keys their values, in which a name such as NA is missing
local function keys_of(t, names)
  return list.map(names, function(name)
    if not holds_names(t, name) then return t._columns[name] end
    return list.map(t._columns[name], function(value) return not subject.is_nameless(value) and value or nil end)
  end)
end

---@param partners table<integer, integer> gains the rows whose object the other table has under another name
local function pair_by_identity(t, other, names, partners)
  local key, place = list.find(names, function(name) return holds_names(t, name) end)
  if not place then return end
  local mine, theirs = keys_of(t, names), keys_of(other, names)
  mine[place], theirs[place] = table.unpack(subject.objects({ t, other }, key))
  local candidates, paired = {}, {}
  for row = 1, #other do
    local found = key_of(theirs, row)
    if found then candidates[found] = { row, (candidates[found] or {})[1] } end -- the last two
  end
  for row = 1, #t do
    local found, name = not partners[row] and candidates[key_of(mine, row)], show.value(t._columns[key][row])
    if found and found[2] then
      fail("cannot join: rows %d and %d of the other table are both %s; cut one", found[2], found[1], name)
    elseif found then
      partners[row] = found[1]
      table.insert(paired, name .. " as " .. show.value(other._columns[key][found[1]]))
    end
  end
  if paired[1] then note("join: %d rows were found under another name: %s", #paired, list.some(paired, 4)) end
end

---@return table<integer, integer> partners for each row of `t` that has one, its row in `other`
local function find_partners(t, other, names)
  for _, name in ipairs(names) do
    local mine, theirs = COMPARED_AS[t:column(name):kind()], COMPARED_AS[other:column(name):kind()]
    if mine ~= theirs then
      fail('cannot join on "%s": it is %s in one table and %s in the other', name, mine, theirs)
    end
  end
  local mine, theirs, rows = keys_of(t, names), keys_of(other, names), {}
  for row = 1, #other do
    local key = key_of(theirs, row)
    if rows[key] then
      fail("cannot join: rows %d and %d of the other table both have %s = %s; group it first, or join the other way",
        rows[key], row, table.concat(names, ", "), key)
    end
    if key then rows[key] = row end
  end
  local partners = list.generate(#t, function(row) return rows[key_of(mine, row)] end)
  local is_anyone_alone = list.find(list.numbers(#t), function(row) return not partners[row] end)
  if is_anyone_alone then pair_by_identity(t, other, names, partners) end
  return partners
end

---@class vela.JoinOptions
---@field unmatched? "keep"|"drop" rows with no partner get missing values, unless dropped
---@field suffix? string added to the other table's names where this one has them too

---How the rows of two tables are paired.
---@class vela.Pairing
---@field partners table<integer, integer> for each row that has one, its row in the other table
---@field keys string[] columns of the other table that are left out
---@field label fun(row: integer): string? what to call a row that has no partner
---@field step string for the history

---@param t vela.Table
---@param other vela.Table
---@param pairing vela.Pairing
---@param options vela.JoinOptions
---@return vela.Table
function joining.attach(t, other, pairing, options)
  local unmatched, partners, is_key = options.unmatched or "keep", pairing.partners, list.positions(pairing.keys)
  if unmatched ~= "keep" and unmatched ~= "drop" then check.unknown("choice", unmatched, { "keep", "drop" }) end
  if other:covariance() then
    fail "the other table's covariance cannot follow a join; join the other way, or pass its :without_covariance()"
  end
  local added, columns, taken = {}, list.merged(t._columns), {}
  for _, name in ipairs(list.filter(other._names, function(name) return not is_key[name] end)) do
    local new_name = t:has(name) and name .. check.text(options.suffix or "", "suffix") or name
    local theirs, own, values = other._columns[name], t._columns[new_name], {}
    for row, partner in pairs(partners) do
      values[row] = theirs[partner]
      if own and (own[row] ~= values[row] or new_name ~= name) then
        fail('both tables have a column "%s", with different values; drop one, or give { suffix = "_2" }', new_name)
      end
    end
    if not own then
      table.insert(added, new_name)
      columns[new_name] = core.new(values, { kind = theirs:kind(), length = #t })
      taken[name] = new_name
    end
  end
  local matched, alone = {}, {}
  for row = 1, #t do
    if partners[row] then table.insert(matched, row) else table.insert(alone, pairing.label(row) or ("row " .. row)) end
  end
  if alone[1] then note("join: %d of %d rows have no partner: %s", #alone, #t, show.text(list.some(alone))) end
  local joined = t:_derive(list.join(t._names, added), columns, pairing.step, added)
  joined.marks, joined.meta = marks.union(t.marks, other.marks), facts.joined(joined.meta, other.meta, taken)
  joined.meta.sources = list.join(t.meta.sources or {}, other.meta.sources or {})
  return unmatched == "drop" and joined:_keep(matched, "with a partner") or joined
end

---Adds the columns of another table to the rows with the same key: `sne:join(masses, "name")`. A key may stand only
---once in the other table. This table's rows, order and covariance are kept; the other may not have a covariance.
---Names of supernovae match in any spelling, and failing that by position and date.
---@param self vela.Table
---@param other vela.Table
---@param keys string|string[] columns that both have
---@param options? vela.JoinOptions
---@return vela.Table
function joining.join(self, other, keys, options)
  check.instance(other, Table, "what is joined")
  options = check.options(options, { "unmatched", "suffix" }, "join")
  local names = Table._names_given("join", keys)
  local function label(row)
    return table.concat(list.map(names, function(name) return show.value(self._columns[name][row]) end), " ")
  end
  return joining.attach(self, other, { partners = find_partners(self, other, names), keys = names, label = label,
    step = "join on " .. table.concat(names, ", ") }, options)
end

return joining
