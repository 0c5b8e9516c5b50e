-- Decides which rows of a catalogue are one supernova, and what to call it.

local Fields = require "vela.sn.data.fields"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local identity = require "vela.table.identity"
local list = require "vela.base.list"
local spellings = require "vela.table.names"

local aliases = {}

local DISTINCT = identity.DISTINCT
local MOST_PLACES = 32 -- that a row is compared with, which keeps the time linear

---@param rows integer[]
---@param values number[] with gaps
---@param gap number
---@return integer[][] runs split wherever the sorted values jump by more than `gap`, if all are known
local function split_at_gaps(rows, values, gap)
  local low, high = math.huge, -math.huge
  for _, row in ipairs(rows) do
    if not values[row] then return { rows } end
    low, high = math.min(low, values[row]), math.max(high, values[row])
  end
  if high - low <= gap then return { rows } end
  local sorted, runs = list.join(rows), {}
  table.sort(sorted, function(a, b) return values[a] < values[b] end)
  for i, row in ipairs(sorted) do
    if i == 1 or values[row] - values[sorted[i - 1]] > gap then runs[#runs + 1] = {} end
    table.insert(runs[#runs], row)
  end
  return runs
end

---@param rows integer[]
---@param seen vela.Sightings
---@return integer[][] places the rows in each part of the sky, if all their positions are known
local function split_by_position(rows, seen)
  local places, ra, dec = {}, seen.ra, seen.dec
  if list.filter(rows, function(row) return not ra[row] end)[1] then return { rows } end
  for _, row in ipairs(rows) do
    local place = list.filter(table.move(places, math.max(1, #places - MOST_PLACES), #places, 1, {}), function(each)
      return identity.separation(ra[row], dec[row], ra[each[1]], dec[each[1]]) <= DISTINCT.arcseconds
    end)[1]
    if place then table.insert(place, row) else places[#places + 1] = { row } end
  end
  return places
end

---Rows at one place and date are one supernova, whatever their redshifts say.
---@param rows integer[] of one name
---@param seen vela.Sightings
---@return integer[][] objects
local function objects_among(rows, seen)
  local places = list.flatten(list.map(split_at_gaps(rows, seen.peak, DISTINCT.days), function(run)
    return split_by_position(run, seen)
  end))
  return list.flatten(list.map(places, function(place)
    local is_doubtful = list.filter(place, function(row) return not (seen.ra[row] and seen.peak[row]) end)[1]
    return is_doubtful and split_at_gaps(place, seen.z, DISTINCT.redshift) or { place }
  end))
end

---@param keys string[]
---@return integer[][] repeats the rows of each key that has several
local function repeated(keys)
  local first, rows_of, repeats = {}, {}, {}
  for row, key in ipairs(keys) do
    if not first[key] then
      first[key] = row
    elseif rows_of[key] then
      table.insert(rows_of[key], row)
    else
      rows_of[key] = { first[key], row }
      repeats[#repeats + 1] = rows_of[key]
    end
  end
  return repeats
end

---Surveys and simulations number their supernovae independently, so one name may be several objects.
---Renames those "name/1", "name/2" and so on, by date.
---@param names string[] changed in place
---@param keys string[] equal where the names are
---@param seen vela.Sightings
---@return table<string, string> namesakes the file's name for each new one
local function separate_namesakes(names, keys, seen)
  local namesakes, taken = {}, nil
  for _, rows in ipairs(repeated(keys)) do
    local objects, number = objects_among(rows, seen), 0
    for _, object in ipairs(#objects > 1 and objects or {}) do
      local name = names[object[1]]
      taken = taken or list.positions(keys)
      repeat number = number + 1 until not taken[keys[object[1]] .. "/" .. number]
      namesakes[name .. "/" .. number] = name
      for _, row in ipairs(object) do names[row] = name .. "/" .. number end
    end
  end
  return namesakes
end

---@param fields vela.data.Fields
---@param is_needed boolean whether positions that are not in degrees are an error
---@return vela.Sightings
function aliases.sightings(fields, is_needed)
  local seen = { count = #fields.rows, peak = fields:numbers "peak", z = fields:numbers "z" }
  for _, field in ipairs { "ra", "dec" } do
    local source = fields.sources[field]
    local is_text = source and fields.rows:column(tostring(source)):kind() == "text"
    if is_text and is_needed then
      fail("%s holds text; finding aliases needs positions in degrees, unless aliases = false", source)
    end
    seen[field] = is_text and {} or fields:numbers(field)
  end
  return identity.without_codes(seen)
end

---A table that was cut keeps the names of the whole, and still knows those that it lost.
---@param catalogue table<string, string> changed in place
---@param fields vela.data.Fields
---@param namesakes table<string, string>
---@param rename boolean
local function remember_whole(catalogue, fields, namesakes, rename)
  local whole, uncut = fields.rows.meta.catalogue, (fields.rows._uncut or {})[fields.sources.name]
  if whole and rename then
    for name, supernova in pairs(catalogue) do catalogue[name] = whole[supernova] or supernova end
  end
  for name, supernova in pairs(whole or {}) do catalogue[name] = catalogue[name] or supernova end
  for i = 1, uncut and uncut:kind() == "text" and #uncut or 0 do
    local name = uncut[i]
    if name then catalogue[name] = catalogue[name] or name end
  end
  -- A name that was split stands for none of its supernovae, so that cutting by it is an error.
  for _, name in pairs(namesakes) do catalogue[name] = nil end
end

---@class vela.data.Identity
---@field written string[] each row's name in the file, namesakes told apart
---@field names string[] each row's supernova
---@field catalogue table<string, string> the supernova of every name and alias
---@field namesakes table<string, string>
---@field crowded integer rows whose position is shared by too many to identify them

---@param fields vela.data.Fields
---@param by_position boolean
---@return vela.data.Identity
function aliases.identify(fields, by_position)
  local written = fields:texts(fields:require "name") --[[@as string[] ]]
  for i = 1, #fields.rows do
    if spellings.is_missing(written[i]) then fields:refuse(i, "%s is missing", fields.sources.name) end
  end
  local seen, catalogue, crowded = aliases.sightings(fields, by_position), {}, 0
  local namesakes = separate_namesakes(written, by_position and list.map(written, spellings.key) or list.join(written),
    seen)
  if by_position then
    local earliest
    earliest, crowded = identity.coincident(seen)
    catalogue = identity.unite(written, earliest)
  end
  for _, name in ipairs(by_position and {} or written) do catalogue[name] = name end
  remember_whole(catalogue, fields, namesakes, by_position)
  local names = list.map(written, function(name) return catalogue[name] end)
  return { written = written, names = names, catalogue = catalogue, namesakes = namesakes, crowded = crowded }
end

---@param rows vela.Table
---@return vela.Column names the supernova that each row measures
function aliases.names(rows)
  return column.new(aliases.identify(Fields.new(rows), true).names, { kind = "text", length = #rows })
end

return aliases
