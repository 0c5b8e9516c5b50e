-- The tables and images of a FITS file.

local File = require "vela.table.read.file"
local columns = require "vela.core.column"
local core = require "vela.core.fits"
local list = require "vela.base.list"
local source = require "vela.core.source"

local CARD, BLOCK = 80, 2880 -- bytes
local MOST_FIELDS, MOST_UNITS = 999, 1000
local TABLE_CARDS = { "BITPIX", "NAXIS", "NAXIS1", "NAXIS2", "PCOUNT", "GCOUNT", "TFIELDS" }
local EXACT = 2 ^ 53 -- an integer from here on may have been rounded

local function must(file, value, cause)
  if value == nil then file:refuse("its FITS data is damaged or truncated: %s", cause) end
  return value
end

---@return integer[] positions of the cards that begin with `keyword`, at a multiple of `step` bytes
local function cards_of(file, keyword, step)
  local found, at = {}, file.text:find(keyword, 1, true)
  while at do
    if at % step == 1 then table.insert(found, at) end
    at = file.text:find(keyword, at + 1, true)
  end
  return found
end

---CFITSIO acts on a table's first cards, and on those of compression, without checking them.
local function screen(file)
  if cards_of(file, "ZIMAGE  =", CARD)[1] or cards_of(file, "ZTABLE  =", CARD)[1] then
    file:refuse "it is tile-compressed; run funpack on it"
  end
  local function is_table(at) return file.text:sub(at, at + CARD):find "TABLE" end
  for _, at in ipairs(list.filter(cards_of(file, "XTENSION", BLOCK), is_table)) do
    for k, keyword in ipairs(TABLE_CARDS) do
      local card = file.text:sub(at + k * CARD, at + (k + 1) * CARD - 1) .. "/"
      local value = math.tointeger(tonumber(card:match("^" .. keyword .. " *= *%+?(%d+) */") or ""))
      if not value or keyword == "TFIELDS" and value > MOST_FIELDS then must(file, nil, "a wrong " .. keyword) end
    end
  end
end

---@return integer
local function whole(handle, unit, keyword)
  return math.tointeger(tonumber(core.keyword(handle, unit, keyword) or "")) or 0
end

---@return vela.Array
local function column_array(file, handle, unit, j)
  local rows, row_bytes = whole(handle, unit, "NAXIS2"), whole(handle, unit, "NAXIS1")
  local kind, width, bytes = core.column(handle, unit, j)
  if type(width) == "string" then must(file, nil, width) end
  if width == 0 then kind = nil end
  if kind and (width < 0 or bytes < 1 or width > row_bytes // bytes) then
    must(file, nil, ("column %d does not fit in its row"):format(j))
  end
  if kind and bytes > source.MOST_LINE_BYTES then
    file:refuse("a cell is longer than the limit of %d bytes", source.MOST_LINE_BYTES)
  end
  local function load(as)
    local values = must(file, core.values(handle, unit, j, rows * width, as))
    return as == "text" and columns.new(values, { kind = as, length = rows * width }) or values
  end
  return { name = core.keyword(handle, unit, "TTYPE" .. j) or ("col" .. j),
    shape = { rows, kind and width ~= 1 and width or nil },
    load = function()
      if not kind then return nil end
      local values = load(kind)
      local may_be_rounded = kind == "integer" and math.max(values:max() or 0, -(values:min() or 0)) >= EXACT
      return may_be_rounded and load "text" or values
    end }
end

---@return vela.Part? part nil for a unit with no data
local function part_at(file, handle, unit)
  local function keyword(name) return core.keyword(handle, unit, name) end
  local function count(name) return whole(handle, unit, name) end
  local part = { name = keyword "EXTNAME" or tostring(unit - 1),
    facts = keyword "VELAFACT" or keyword "vela_facts", -- as Astropy carries them over from ECSV
    marks = File.marks_in(("vela_marks: [%s]"):format(keyword "VELAMARK" or "")) }
  if (keyword "XTENSION" or ""):find "TABLE" then
    for j = 1, count "TFIELDS" do part[j] = column_array(file, handle, unit, j) end
  elseif count "NAXIS" > 0 and count "NAXIS1" > 0 then
    local shape = {}
    for axis = count "NAXIS", 1, -1 do shape[#shape + 1] = count("NAXIS" .. axis) end
    part[1] = { shape = shape, load = function()
      return must(file, core.values(handle, unit, 0, shape[1] * (shape[2] or 1), "number"))
    end }
  end
  return part[1] and part
end

---@param file vela.InputFile
---@return vela.Part[]? parts nil for another format
return function(file)
  if not file.text:find "^SIMPLE  =" then return nil end
  screen(file)
  local handle, parts = must(file, core.open(file.text)), {}
  file.handle = handle
  for unit = 1, MOST_UNITS do
    local ends = must(file, core.unit_end(handle, unit))
    if ends > #file.text or ends < 0 then must(file, nil, "the file ends too soon") end
    if not must(file, core.is_intact(handle, unit)) then
      file:refuse("its FITS unit %d does not match its checksum: it is damaged, so fetch it again; or it was edited, "
        .. "so renew its DATASUM and CHECKSUM", unit - 1)
    end
    parts[#parts + 1] = part_at(file, handle, unit)
    if not file.text:find("^X", ends + 1) then return parts end
  end
  file:refuse("it has more than the limit of %d FITS units", MOST_UNITS)
end
