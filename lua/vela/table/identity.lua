-- Which rows are one object, within a table and across several: by name, and then by position, date and redshift.

local column = require "vela.core.column"
local core = require "vela.core.catalogue"
local list = require "vela.base.list"
local names = require "vela.table.names"

local identity = {
  -- Rows with different names are one object within these; rows with one name are two beyond those.
  SAME = { arcseconds = 5, days = 5, redshift = 0.005 },
  DISTINCT = { arcseconds = 600, days = 30, redshift = 0.05 },
  SPELLINGS = { name = { "name", "CID", "SNID", "ztfname" }, ra = { "RA" }, dec = { "DEC", "DECL" },
    peak = { "PKMJD", "t0", "tmax", "peak" }, z = { "z", "zHD", "zCMB", "z_HD", "z_CMB", "redshift", "zHEL" } },
  IS_MISSING = {
    ra = function(value) return value == -99 or math.abs(value) > 360 end,
    dec = function(value) return math.abs(value) > 90 end,
    peak = function(value) return value <= 0 end,
    z = function(value) return value < -1 or value >= 99 end,
  },
}

local FIELDS, SAME, DISTINCT = { "ra", "dec", "peak", "z" }, identity.SAME, identity.DISTINCT
local MOST_NAMESAKES = 32 -- that a row is compared with, which keeps the time linear

---Lists by row, with gaps. Angles are in degrees.
---@alias vela.Sightings { count: integer, ra: number[], dec: number[], peak: number[], z: number[] }

---@param columns table<string, vela.Column>
---@param field string
---@return vela.Column?
local function column_for(columns, field)
  local all = list.keys(columns)
  for _, spelling in ipairs(identity.SPELLINGS[field]) do
    for _, name in ipairs(all) do
      if name:lower() == spelling:lower() then return columns[spelling] or columns[name] end
    end
  end
end

---@param t vela.Table
---@return vela.Column? names of its rows
function identity.names_of(t) return column_for(t._columns, "name") end

---@param seen vela.Sightings loses each position whose two coordinates hold one code
---@return vela.Sightings
function identity.without_codes(seen)
  for i = 1, seen.count do
    local ra = seen.ra[i]
    if not seen.dec[i] or ra == seen.dec[i] and (ra == 0 or ra == -9) then seen.ra[i] = nil end
  end
  return seen
end

---@param tables table<string, vela.Column>[] the columns of each
---@return vela.Sightings seen one table after another
local function sightings_of(tables)
  local seen = { count = 0, ra = {}, dec = {}, peak = {}, z = {} }
  for _, columns in ipairs(tables) do
    for _, field in ipairs(FIELDS) do
      local values, is_missing = column_for(columns, field) or {}, identity.IS_MISSING[field]
      for i = 1, #values do
        local value = values[i]
        seen[field][seen.count + i] = type(value) == "number" and not is_missing(value) and value or nil
      end
    end
    seen.count = seen.count + #select(2, next(columns))
  end
  return identity.without_codes(seen)
end

---@return number arcseconds between two directions, given in degrees
function identity.separation(ra1, dec1, ra2, dec2)
  local haversine = math.sin(math.rad(dec1 - dec2) / 2) ^ 2
    + math.cos(math.rad(dec1)) * math.cos(math.rad(dec2)) * math.sin(math.rad(ra1 - ra2) / 2) ^ 2
  return math.deg(2 * math.asin(math.min(1, math.sqrt(haversine)))) * 3600
end

---@param seen vela.Sightings
---@param ignored? string "peak" or "z"
---@return table<integer, integer> earliest for each row that coincides with an earlier one, the first such
---@return integer crowded rows whose position is shared by too many to identify them
function identity.coincident(seen, ignored)
  local columns = list.map(FIELDS, function(field)
    return column.new(field == ignored and list.filled(seen.count, 0) or seen[field] --[=[@as number[]]=],
      { kind = "number", length = seen.count })
  end)
  return core.coincident(columns[1], columns[2], columns[3], columns[4], SAME.arcseconds, SAME.days, SAME.redshift)
end

---@param parents table of disjoint sets, in which a root has no parent
local function root(parents, item)
  while parents[item] do
    parents[item] = parents[parents[item]] or parents[item]
    item = parents[item]
  end
  return item
end

---@param is_better? fun(a: any, b: any): boolean which of two roots stays one
local function link(parents, a, b, is_better)
  a, b = root(parents, a), root(parents, b)
  if a == b then return end
  if not is_better or is_better(a, b) then parents[b] = a else parents[a] = b end
end

---@param written string[] each row's name
---@param earliest table<integer, integer> pairs of rows that are one object
---@return table<string, string> catalogue each name's object: its IAU-style name, or else its first
function identity.unite(written, earliest)
  local parents, spelt, first, catalogue = {}, {}, list.positions(written), {}
  local function is_better(a, b)
    if names.is_iau(a) ~= names.is_iau(b) then return names.is_iau(a) end
    return first[a] < first[b]
  end
  for name in pairs(first) do
    local key = names.key(name)
    if spelt[key] then link(parents, spelt[key], name, is_better) else spelt[key] = name end
  end
  for row, other in pairs(earliest) do link(parents, written[row], written[other], is_better) end
  for name in pairs(first) do catalogue[name] = root(parents, name) end
  return catalogue
end

---@param t vela.Table
---@param key string its text column of names
---@return table<string, string> catalogue the object of every name that it has, or had before it was cut
function identity.catalogue(t, key)
  local known, catalogue = t.meta.catalogue, {}
  for _, columns in ipairs { t._columns, t._uncut } do
    local own = columns[key]
    if own and own:kind() == "text" then
      local written, earliest = list.map(own, function(name) return name or "" end), {}
      for row, other in pairs(known and {} or identity.coincident(sightings_of { columns })) do
        earliest[row] = not (names.is_missing(own[row]) or names.is_missing(own[other])) and other or nil
      end
      catalogue = list.merged(catalogue, identity.unite(written, earliest))
    end
  end
  catalogue[""] = nil
  return list.merged(catalogue, known)
end

---Two tables may differ in the units of one quantity, so namesakes must disagree in most of those that both give.
---@param seen vela.Sightings
local function are_namesakes(seen, a, b)
  local votes = 0
  local function vote(gap, limit) votes = votes + (gap > limit and 1 or -1) end
  if seen.ra[a] and seen.ra[b] then
    vote(identity.separation(seen.ra[a], seen.dec[a], seen.ra[b], seen.dec[b]), DISTINCT.arcseconds)
  end
  if seen.peak[a] and seen.peak[b] then vote(math.abs(seen.peak[a] - seen.peak[b]), DISTINCT.days) end
  if seen.z[a] and seen.z[b] then vote(math.abs(seen.z[a] - seen.z[b]), DISTINCT.redshift) end
  return votes > 0
end

---@param tables vela.Table[]
---@param written any[] each one's column of names
---@return string[] keys one table after another, with gaps; a name and the aliases that any table knows have one
local function keys_of(tables, written)
  local aliases, keys, before = {}, {}, 0
  for _, t in ipairs(tables) do
    for alias, name in pairs(t.meta.catalogue or {}) do
      if alias ~= name then link(aliases, names.key(name), names.key(alias), names.is_iau) end
    end
  end
  for k, t in ipairs(tables) do
    for i = 1, #t do
      local name = written[k][i]
      keys[before + i] = not names.is_missing(name) and root(aliases, names.key(tostring(name))) or nil
    end
    before = before + #t
  end
  return keys
end

---Where a row lacks a date or a redshift, the other decides, unless both rows have IAU names, as siblings do.
---@param seen vela.Sightings
local function link_by_position(parents, seen, keys)
  for row, other in pairs((identity.coincident(seen))) do link(parents, other, row) end
  for _, field in ipairs { "peak", "z" } do
    for row, other in pairs((identity.coincident(seen, field))) do
      local are_named = names.is_iau(keys[row] or "") and names.is_iau(keys[other] or "")
      if not (seen[field][row] and seen[field][other] or are_named) then link(parents, other, row) end
    end
  end
end

---@param tables vela.Table[]
---@param key? string the column of names in each, if not the usual one
---@return integer[][] objects for each row of each table, a number that only the rows of one object share
function identity.across(tables, key)
  local keys = keys_of(tables, list.map(tables, function(t)
    return key and t._columns[key] or identity.names_of(t) or {}
  end))
  local seen, parents, bearers = sightings_of(list.map(tables, function(t) return t._columns end)), {}, {}
  for row = 1, seen.count do
    local others = keys[row] and bearers[keys[row]]
    local same = others and list.filter(others, function(other) return not are_namesakes(seen, row, other) end)[1]
    if same then
      link(parents, same, row)
    elseif keys[row] and #(others or {}) < MOST_NAMESAKES then
      bearers[keys[row]] = list.join(others or {}, { row })
    end
  end
  local shared = tables[1].meta.catalogue -- has already judged the positions of its own rows
  if not shared or list.filter(tables, function(t) return t.meta.catalogue ~= shared end)[1] then
    link_by_position(parents, seen, keys)
  end
  local last = 0
  return list.map(tables, function(t)
    last = last + #t
    return list.map(list.numbers(#t), function(i) return root(parents, last - #t + i) end)
  end)
end

return identity
