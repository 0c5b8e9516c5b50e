-- Decides which rows of a catalogue are one supernova, and what to call it.

local Fields = require "vela.sn.data.fields"
local column = require "vela.core.column"
local core = require "vela.core.catalogue"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local aliases = {}

-- Rows with different names are one supernova within these; rows with one name are two beyond those.
local SAME = { arcseconds = 5, days = 5, redshift = 0.005 }
local DISTINCT = { days = 30, redshift = 0.05 }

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

---@param names string[]
---@return integer[][] repeats the rows of each name that has several
local function repeated(names)
  local first, rows_of, repeats = {}, {}, {}
  for row, name in ipairs(names) do
    if not first[name] then
      first[name] = row
    elseif rows_of[name] then
      table.insert(rows_of[name], row)
    else
      rows_of[name] = { first[name], row }
      repeats[#repeats + 1] = rows_of[name]
    end
  end
  return repeats
end

---Surveys and simulations number their supernovae independently, so one name may be several objects.
---Renames those "name/1", "name/2" and so on, by date.
---@param names string[] changed in place
---@param peak number[]
---@param z number[]
---@return table<string, string> namesakes the file's name for each new one
local function separate_namesakes(names, peak, z)
  local namesakes, taken = {}, nil
  for _, rows in ipairs(repeated(names)) do
    local objects, name, number = {}, names[rows[1]], 0
    for _, run in ipairs(split_at_gaps(rows, peak, DISTINCT.days)) do
      for _, object in ipairs(split_at_gaps(run, z, DISTINCT.redshift)) do objects[#objects + 1] = object end
    end
    for _, object in ipairs(#objects > 1 and objects or {}) do
      taken = taken or list.positions(names)
      repeat number = number + 1 until not taken[name .. "/" .. number]
      namesakes[name .. "/" .. number] = name
      for _, row in ipairs(object) do names[row] = name .. "/" .. number end
    end
  end
  return namesakes
end

---@param fields vela.data.Fields
---@return vela.Column ra missing also where both coordinates hold one code, such as 0 or -9
---@return vela.Column dec
local function positions(fields)
  for _, source in ipairs { fields.sources.ra or false, fields.sources.dec } do
    if source and fields.rows:column(tostring(source)):kind() == "text" then
      fail("%s holds text; finding aliases needs positions in degrees, unless aliases = false", source)
    end
  end
  local ra, dec = fields:numbers "ra", fields:numbers "dec"
  for i = 1, #fields.rows do
    if ra[i] == dec[i] and (ra[i] == 0 or ra[i] == -9) then ra[i] = nil end
  end
  return fields:as_column(ra), fields:as_column(dec)
end

local function is_iau_style(name) return name:match "^[12][890]%d%d%a+$" ~= nil end

---@param names string[]
---@param earliest table<integer, integer> pairs of rows that are one supernova
---@return table<string, string> catalogue each name's supernova: its IAU-style name, or else its first
local function unite(names, earliest)
  local catalogue, first = {}, list.positions(names)
  for _, name in ipairs(names) do catalogue[name] = name end
  local function find(name)
    while catalogue[name] ~= name do name = catalogue[name] end
    return name
  end
  local function is_better(a, b)
    if is_iau_style(a) ~= is_iau_style(b) then return is_iau_style(a) end
    return first[a] < first[b]
  end
  for row, other in pairs(earliest) do
    local a, b = find(names[row]), find(names[other])
    if is_better(a, b) then catalogue[b] = a else catalogue[a] = b end
  end
  for row, other in pairs(earliest) do
    catalogue[names[row]], catalogue[names[other]] = find(names[row]), find(names[other])
  end
  return catalogue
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
    if (written[i] or "") == "" then fields:refuse(i, "%s is missing", fields.sources.name) end
  end
  local peak, z = fields:numbers "peak", fields:numbers "z"
  local namesakes, earliest, crowded = separate_namesakes(written, peak, z), {}, 0
  if by_position then
    local ra, dec = positions(fields)
    earliest, crowded = core.coincident(ra, dec, fields:as_column(peak), fields:as_column(z), SAME.arcseconds,
      SAME.days, SAME.redshift)
  end
  local catalogue = unite(written, earliest)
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
