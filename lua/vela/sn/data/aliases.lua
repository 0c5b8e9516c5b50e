-- Decides which rows of a catalogue are one supernova, and what to call it.

local Fields = require "vela.sn.data.fields"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local spellings = require "vela.sn.data.names"
local who = require "vela.sn.data.who"

local aliases = {}

---Surveys and simulations number their supernovae independently, so one name may be several objects.
---Renames those "name/1", "name/2" and so on, by date.
---@param written string[] changed in place
---@param keys string[] equal where the names are
---@param firsts integer[] the first row of each row's supernova
---@param seen vela.Sightings
---@return table<string, string> namesakes the file's name for each new one
local function separate_namesakes(written, keys, firsts, seen)
  local taken, is_shared, namesakes = list.positions(keys), {}, {}
  for row, key in ipairs(keys) do
    if firsts[row] ~= firsts[taken[key]] then is_shared[key] = true end
  end
  if not next(is_shared) then return namesakes end
  local sharing = list.filter(list.numbers(#keys), function(row) return is_shared[keys[row]] end)
  for _, rows in ipairs(list.grouped(sharing, function(row) return keys[row] end)) do
    local objects, number = list.grouped(rows, function(row) return firsts[row] end), 0
    local by_date = list.sorted_by(objects, function(own) return seen.peak[own[1]] or math.huge end)
    for _, object in ipairs(by_date) do
      repeat number = number + 1 until not taken[keys[object[1]] .. "/" .. number]
      local name = written[object[1]] .. "/" .. number
      namesakes[name] = written[object[1]]
      for _, row in ipairs(object) do written[row] = name end
    end
  end
  return namesakes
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
  if uncut and uncut:kind() == "text" then
    for _, name in pairs(uncut:list()) do catalogue[name] = catalogue[name] or name end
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
  for _, field in ipairs { "ra", "dec" } do
    local source = fields.sources[field]
    if by_position and source and fields.rows:column(tostring(source)):kind() == "text" then
      fail("%s holds text; finding aliases needs positions in degrees, unless aliases = false", source)
    end
  end
  local seen, keys = fields:sightings(), by_position and list.map(written, spellings.key) or list.join(written)
  local firsts, crowded = who.match(seen, keys, by_position)
  local namesakes = separate_namesakes(written, keys, firsts, seen)
  local catalogue = who.catalogue(written, firsts)
  remember_whole(catalogue, fields, namesakes, by_position)
  local names = list.map(written, function(name) return catalogue[name] end)
  return { written = written, names = names, catalogue = catalogue, namesakes = namesakes,
    crowded = by_position and crowded or 0 }
end

---@param rows vela.Table
---@return vela.Column names the supernova that each row measures
function aliases.names(rows)
  return column.new(aliases.identify(Fields.new(rows), true).names, { kind = "text", length = #rows })
end

return aliases
