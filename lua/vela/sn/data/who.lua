-- Which rows are one supernova, within a table and across several. doc/data.md states the rules, under "Who is who".
local Column = require "vela.table.column"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local core = require "vela.core.catalogue"
local fail = require "vela.base.fail"
local joining = require "vela.table.join"
local list = require "vela.base.list"
local spellings = require "vela.sn.data.names"
local subject = require "vela.base.subject"

local who = {
  SAME = { arcseconds = 5, days = 5, redshift = 0.005 }, -- within which rows of different names are one supernova
  SPELLINGS = { name = { "name", "CID", "SNID", "ztfname" }, ra = { "RA" }, dec = { "DEC", "DECL" },
    peak = { "PKMJD", "t0", "tmax", "peak" }, z = { "z", "zHD", "zCMB", "z_HD", "z_CMB", "redshift", "zHEL" } },
}

local SAME = who.SAME
local DISTINCT = { arcseconds = 600, days = 30, redshift = 0.05 } -- beyond which rows of one name are two
local CROWD = 32 -- rows that share a position, which is then a field centre; and namesakes that a row is compared with
local NONE = {}
local JULIAN_DAYS = 2400000.5 -- at the start of modified Julian dates
local IS_MISSING = {
  ra = function(value) return value == -99 or value < -360 or value > 360 end,
  dec = function(value) return value < -90 or value > 90 end,
  peak = function(value) return value <= 0 end,
  z = function(value) return value < -1 or value >= 99 end,
}

---Lists by row, with gaps. Angles are in degrees, and `from` numbers the tables.
---@alias vela.Sightings { count: integer, from: integer[], ra: number[], dec: number[], peak: number[], z: number[] }

---@param columns table<string, vela.Column>
---@param field string
---@return vela.Column?
local function column_for(columns, field)
  local all = list.keys(columns)
  for _, spelling in ipairs(who.SPELLINGS[field]) do
    local name = list.find(all, function(own) return own:lower() == spelling:lower() end)
    if name then return columns[spelling] or columns[name] end
  end
end

---Writers of formats that need names fill in zeros, or count the rows from zero.
---@param written vela.Column
---@return boolean
local function is_filler(written)
  if #written < 2 or tonumber(written[1] or "") ~= 0 then return false end
  local step = tonumber(written[2] or "")
  if step ~= 0 and step ~= 1 then return false end
  local function is_out_of_step(row) return tonumber(written[row] or "") ~= step * (row - 1) end
  return not list.find(list.numbers(#written), is_out_of_step)
end

---@param t vela.Table
---@return any names of its rows as it writes them: a column, or an empty list
function who.written(t)
  local written = column_for(t._columns, "name")
  return written and not is_filler(written) and written or {}
end

---@param tables table<string, vela.Column>[] the columns of each
---@param sources? table<string, any> the column of each field, if that has been found already
---@return vela.Sightings seen one table after another
function who.sightings(tables, sources)
  local seen = { count = 0, from = {}, ra = {}, dec = {}, peak = {}, z = {} } ---@type table<string, any>
  for number, columns in ipairs(tables) do
    for field, is_missing in pairs(IS_MISSING) do
      local values = sources and columns[sources[field]] or column_for(columns, field)
      if values and (values:kind() == "number" or values:kind() == "integer") then
        -- Every code is too high, or not above zero.
        local has_codes = values:count() > 0 and (values:min() <= 0 or is_missing(values:max()))
        local cells = (has_codes and values:map(function(value) return not is_missing(value) and value or nil end)
          or values):list()
        seen[field] = number == 1 and cells or table.move(cells, 1, #values, seen.count + 1, seen[field])
      end
    end
    local _, any = next(columns)
    for i = 1, #any do seen.from[seen.count + i] = number end
    seen.count = seen.count + #any
  end
  for row = 1, seen.count do
    local ra, peak = seen.ra[row], seen.peak[row]
    if not seen.dec[row] or ra == seen.dec[row] and (ra == 0 or ra == -9) then seen.ra[row] = nil end
    if peak and peak > JULIAN_DAYS then seen.peak[row] = peak - JULIAN_DAYS end
  end
  return seen
end

---@return number arcseconds between two directions, given in degrees
function who.separation(ra1, dec1, ra2, dec2)
  local haversine = math.sin(math.rad(dec1 - dec2) / 2) ^ 2
    + math.cos(math.rad(dec1)) * math.cos(math.rad(dec2)) * math.sin(math.rad(ra1 - ra2) / 2) ^ 2
  return math.deg(2 * math.asin(math.min(1, math.sqrt(haversine)))) * 3600
end

---@param seen vela.Sightings
---@param arcseconds number
---@param crowd integer
---@return table<integer, integer[]> neighbours of each row that has any; an empty list if it has `crowd` or more
local function neighbours_in(seen, arcseconds, crowd)
  local shape = { kind = "number", length = seen.count }
  return core.neighbours(column.new(seen.ra, shape), column.new(seen.dec, shape), arcseconds, crowd)
end

---@return boolean? whether two rows' values lie within the limit; nil if either has none
local function agree(values, a, b, limit)
  return values[a] and values[b] and math.abs(values[a] - values[b]) <= limit
end

---Of two rows with one name, the position decides; failing that the date, and failing that the redshift.
---@param seen vela.Sightings
local function are_namesakes(seen, a, b)
  local gap = seen.ra[a] and seen.ra[b] and who.separation(seen.ra[a], seen.dec[a], seen.ra[b], seen.dec[b])
  if gap and gap <= SAME.arcseconds then return false end
  if gap and gap > DISTINCT.arcseconds then return true end
  if seen.peak[a] and seen.peak[b] then return not agree(seen.peak, a, b, DISTINCT.days) end
  return agree(seen.z, a, b, DISTINCT.redshift) == false
end

---Two rows at one position need the same date and redshift. One of those is enough where the other is not known, unless
---they may be siblings in one galaxy: one table lists both, or both have IAU names.
---@param seen vela.Sightings
local function are_second_names(seen, keys, a, b)
  local dates, redshifts = agree(seen.peak, a, b, SAME.days), agree(seen.z, a, b, SAME.redshift)
  if dates == false or redshifts == false then return false end
  local are_iau = spellings.is_iau(keys[a] or "") and spellings.is_iau(keys[b] or "")
  local may_be_siblings = are_iau or seen.from[a] == seen.from[b]
  return dates and redshifts or (dates or redshifts) and not may_be_siblings
end

---@param parents table of disjoint sets, in which a root has no parent
local function root(parents, item)
  while parents[item] do
    parents[item] = parents[parents[item]] or parents[item]
    item = parents[item]
  end
  return item
end

---The lesser root stays one.
local function link(parents, a, b)
  a, b = root(parents, a), root(parents, b)
  if a < b then parents[b] = a elseif b < a then parents[a] = b end
end

---The one matcher.
---@param seen vela.Sightings loses the positions that crowds share
---@param keys string[] by row, with gaps: equal where the names are
---@param seeks_second_names boolean
---@return integer[] firsts for each row, the first row of its supernova
---@return integer crowded rows whose position is shared by too many to identify them
function who.match(seen, keys, seeks_second_names)
  local neighbours, crowded = neighbours_in(seen, SAME.arcseconds, CROWD), 0
  for row, others in pairs(neighbours) do
    if not others[1] then seen.ra[row], crowded = nil, crowded + 1 end
  end
  local parents, latest, namesakes = {}, {}, {} -- the last new bearer of each name, and those before such a row
  for row = 1, seen.count do
    local key, near = keys[row], seeks_second_names and neighbours[row] or NONE
    local others = latest[key] and { latest[key], table.unpack(namesakes[latest[key]] or NONE) }
    local same = others and list.find(others, function(other) return not are_namesakes(seen, row, other) end)
    if same then
      link(parents, same, row)
    elseif key then
      latest[key], namesakes[row] = row, others and list.slice(others, 1, math.min(#others, CROWD))
    end
    for k = 1, #near do
      if seen.ra[near[k]] and are_second_names(seen, keys, row, near[k]) then link(parents, row, near[k]) end
    end
  end
  local firsts = {}
  for row = 1, seen.count do firsts[row] = parents[row] and root(parents, row) or row end
  return firsts, crowded
end

---@param written string[] each row's name, with gaps
---@param firsts integer[] as `match` gives them
---@return table<string, string> catalogue each name's supernova: its IAU-style name, or else its first
function who.catalogue(written, firsts)
  local best, catalogue = {}, {}
  for row = 1, #firsts do
    local name, first = written[row], firsts[row]
    local rival = best[first]
    if not rival or name and spellings.is_iau(name) and not spellings.is_iau(rival) then best[first] = name end
  end
  for row = 1, #firsts do
    if written[row] then catalogue[written[row]] = best[firsts[row]] end
  end
  return catalogue
end

---@param written any a column of names, or an empty list
---@return string[] names with gaps where they name nothing
local function names_of(written)
  return list.map(written, function(name) return not spellings.is_missing(name) and tostring(name) or nil end)
end

---@param names string[] with gaps
---@return string[] keys
local function keys_of(names)
  local keys = {}
  for row, name in pairs(names) do keys[row] = spellings.key(name) end
  return keys
end

---@param t vela.Table
---@return string[] names by row, with gaps: those that the table knows its supernovae by
---@return string[] keys
function who.names_in(t)
  local names, known_as = names_of(who.written(t)), spellings.finder(t.meta.catalogue or {})
  for row, name in pairs(names) do names[row] = known_as(name) or name end
  return names, keys_of(names)
end

---@param tables vela.Table[]
---@param name? string the column of names in each, if not the usual one
---@return integer[][] objects for each row of each table, a number that only the rows of one supernova share
function who.objects(tables, name)
  local aliases, keys, before = {}, {}, { 0 }
  for k, t in ipairs(tables) do
    for alias, known in pairs(t.meta.catalogue or {}) do
      if alias ~= known then link(aliases, spellings.key(alias), spellings.key(known)) end
    end
    before[k + 1] = before[k] + #t
  end
  for k, t in ipairs(tables) do
    for row, key in pairs(keys_of(names_of(t._columns[name] or who.written(t)))) do
      keys[before[k] + row] = root(aliases, key)
    end
  end
  local shared = tables[1].meta.catalogue -- has already judged the positions of its own rows
  local is_judged = shared and not list.find(tables, function(t) return t.meta.catalogue ~= shared end)
  local firsts = who.match(who.sightings(list.map(tables, function(t) return t._columns end)), keys, not is_judged)
  return list.generate(#tables, function(k) return list.slice(firsts, before[k] + 1, before[k + 1]) end)
end

---The table without the supernovae of these names or aliases, in any spelling. Names are checked against the whole
---catalogue, so one that is already cut is fine, and a misspelt one is an error.
---@param self vela.Table
---@param names string|string[]|vela.Column
---@return vela.Table
function who.without(self, names)
  if type(names) ~= "table" and getmetatable(names) ~= Column or getmetatable(names) == Table then names = { names } end
  local key = subject.name_column(self) or fail "without needs a text column of names, such as name or CID"
  local catalogue, unwanted = {}, {}
  for _, columns in ipairs { self._columns, self._uncut } do
    local written = names_of(columns[key] or {})
    local firsts = who.match(who.sightings { columns }, keys_of(written), not self.meta.catalogue)
    catalogue = list.merged(catalogue, who.catalogue(written, firsts), self.meta.catalogue)
  end
  local find = spellings.finder(catalogue)
  local given = list.map(names, function(name) return check.text(name, "a supernova's name") end)
  for _, name in ipairs(given) do
    unwanted[find(name) or check.unknown("supernova", name, list.keys(catalogue))] = true
  end
  local written = self._columns[key]
  local rows = list.filter(list.numbers(#self), function(row) return not unwanted[catalogue[written[row]]] end)
  return self:_keep(rows, "without " .. table.concat(given, ", "))
end

---@class vela.NearbyOptions: vela.JoinOptions
---@field arcseconds? number how far apart partners may be; 5 by default
---@field days? number|false how far apart their peaks may be; 5 by default, and false ignores the dates

local MOST_NEARBY = 1000

---Like `join`, but pairs the rows by position and peak date: `a:join_nearby(b, { suffix = "_b" })`.
---@param self vela.Table
---@param other vela.Table
---@param options? vela.NearbyOptions
---@return vela.Table
function who.join_nearby(self, other, options)
  check.instance(other, Table, "what is joined")
  options = list.merged(SAME, check.options(options, { "arcseconds", "days", "unmatched", "suffix" }, "join_nearby"))
  local arcseconds = check.number(options.arcseconds, "arcseconds")
  local days = options.days and check.number(options.days, "days")
  for _, columns in ipairs { self._columns, other._columns } do
    if not (column_for(columns, "ra") and column_for(columns, "dec") and (column_for(columns, "peak") or not days)) then
      fail "join_nearby needs the columns ra and dec in both tables, and peak unless { days = false }; rename yours"
    end
  end
  local seen, names = who.sightings { self._columns, other._columns }, who.written(self)
  local neighbours = neighbours_in(seen, arcseconds, MOST_NEARBY)
  local partners = list.generate(#self, function(row)
    local near = neighbours[row] or { row }
    if not near[1] then fail("cannot join: over %d rows are near row %d; give fewer arcseconds", MOST_NEARBY, row) end
    local function is_partner(own) return own > #self and (not days or agree(seen.peak, row, own, days)) end
    local found = list.filter(near, is_partner)
    table.sort(found)
    if found[2] then
      fail("cannot join: rows %d and %d of the other table are both near row %d; give fewer arcseconds, or cut one",
        found[1] - #self, found[2] - #self, row)
    end
    return found[1] and found[1] - #self
  end)
  local step = ("join within %g arcseconds%s"):format(arcseconds, days and (" and %g days"):format(days) or "")
  return joining.attach(self, other, { partners = partners, keys = {}, step = step,
    label = function(row) return names[row] end }, options)
end

return who
