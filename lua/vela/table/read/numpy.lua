-- NumPy's arrays: a .npy file, or a .npz, which is a zip archive of them.

local File = require "vela.table.read.file"
local columns = require "vela.core.column"
local core = require "vela.core.numpy"
local list = require "vela.base.list"
local source = require "vela.core.source"
local zip = require "vela.core.zip"

local MAGIC, LEAST_BYTES = "\x93NUMPY", 12
local NESTED = "nested"
local KNOWN = list.positions { "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1" }

---One field of an array's records; a plain array has one, with no name.
---@alias vela.NumpyField { name: string?, type: string, order: string, letter: string, size: integer, offset: integer }

---A vector gives a field for each of its values.
---@param descr string Python's list of names, types and perhaps lengths
---@return table[]? fields nil unless all are numbers, text or vectors of them
local function listed_fields(descr)
  local fields, at = {}, 2
  while not descr:find("^%]", at) and #fields <= source.MOST_COLUMNS do
    local _, name, written, after = descr:match("^%((['\"])(.-)%1, *'([^']*)'()", at)
    local length, after_length = descr:match("^, *%((%d%d?%d?%d?%d?),%)()", after or at)
    at = after and descr:match("^%),? *()", after_length or after)
    if not at or name:find "['\"], *%[" then return nil end
    for k = 1, tonumber(length) or 1 do
      table.insert(fields, { name = length and name .. "_" .. k or name, type = written })
    end
  end
  return fields[1] and fields
end

---@param descr string Python's text of a type, or of a list of names and types
---@return vela.NumpyField[] fields
---@return integer stride
local function fields_of(descr)
  local fields = descr:find "^%[" and listed_fields(descr) or { { type = descr:match "^'([^']*)'" or NESTED } }
  local stride = 0
  for _, field in ipairs(fields) do
    local order, letter, size = field.type:match "^([<>|])(%a)(%d%d?%d?%d?%d?%d?%d?)$"
    field.order, field.letter, field.offset = order, letter, stride
    field.size = (tonumber(size) or 0) * (letter == "U" and 4 or 1)
    stride = stride + field.size
  end
  return fields, stride
end

local function check_types(file, fields)
  for _, field in ipairs(fields) do
    if field.type:find "^.?O" then
      file:refuse "it holds Python objects, which could run code and are never read; save plain arrays"
    end
    if field.type == NESTED then file:refuse "its records hold other records or matrices; save plain columns" end
    if not field.letter or not KNOWN[field.letter .. field.size] and not field.letter:find "[SUV]" then
      file:refuse("it holds the NumPy type %s, which vela does not read", File.quote(field.type))
    end
    if field.size > source.MOST_LINE_BYTES then
      file:refuse("a cell is longer than the limit of %d bytes", source.MOST_LINE_BYTES)
    end
  end
end

---Text, or the digits of an integer that no double holds.
---@return string?
local function text_at(bytes, position, field)
  if field.letter == "i" or field.letter == "u" then
    local value = string.unpack(field.order:gsub("|", "<") .. "i8", bytes, position)
    if value >= 0 or field.letter == "i" then return tostring(value) end
    local tens = (value >> 1) // 5
    return tens .. value - tens * 10
  end
  local text = bytes:sub(position, position + field.size - 1)
  if field.letter == "U" then
    text = text:gsub("....", function(code)
      return utf8.char(string.unpack(field.order == ">" and ">I4" or "<I4", code) & 0x7FFFFFFF)
    end)
  end
  return text:match "^[^\0]+"
end

---@return vela.Column?
local function values_of(bytes, start, stride, count, field)
  if field.letter == "V" or field.size == 0 then return nil end
  local position = start + field.offset
  local numbers = not field.letter:find "[SU]"
    and core.numbers(bytes, position, stride, count, field.letter, field.size, field.order == ">")
  if numbers then return numbers end
  local texts = list.generate(count, function(i) return text_at(bytes, position + (i - 1) * stride, field) end)
  return columns.new(texts, { kind = "text", length = count })
end

---@param read fun(enough: integer): string
---@return string header empty if it is damaged or truncated
---@return integer start of the values
local function header_of(read)
  local head = read(LEAST_BYTES)
  if #head < LEAST_BYTES or head:sub(1, #MAGIC) ~= MAGIC then return "", 0 end
  local length, at = string.unpack(head:byte(7) == 1 and "<I2" or "<I4", head, 9)
  local header = read(at + math.min(length, source.MOST_LINE_BYTES)):sub(at, at + length - 1)
  if #header ~= length then return "", 0 end
  local is_latin = head:byte(7) < 3
  if is_latin then header = header:gsub("[\128-\255]", function(byte) return utf8.char(byte:byte()) end) end
  return header, at + length
end

---@param file vela.InputFile
---@param name string
---@param read fun(enough: integer): string the bytes of a .npy, or at least so many of them
---@return vela.Part
local function part_of(file, name, read)
  local header, start = header_of(read)
  local descr = header:match "'descr': *(.*)"
  local extents = descr and header:match ".*'shape': *%(([%d, L]*)%)"
  local shape, count = {}, 1.0
  if not extents then file:refuse "the header of its NumPy array is damaged or truncated" end
  ---@cast extents -false, -nil
  for extent in extents:gmatch "%d+" do
    shape[#shape + 1] = math.tointeger(tonumber(extent)) or math.maxinteger
    count = count * shape[#shape]
  end
  local fields, stride = fields_of(descr --[[@as string]])
  local part, bytes = { name = name }, nil
  local function load(field)
    if not bytes then
      check_types(file, fields)
      file:check_size(count * stride)
      bytes = read(start + math.floor(count * stride))
    end
    if #bytes ~= start - 1 + count * stride then
      file:refuse("its NumPy array has %d bytes, but its header gives %.0f: it is truncated, or damaged",
        #bytes - start + 1, count * stride)
    end
    return values_of(bytes, start, stride, math.floor(count), field)
  end
  for j, field in ipairs(fields) do
    part[j] = { name = field.name, shape = shape, by_columns = header:find "'fortran_order': *True" ~= nil,
      load = function() return load(field) end }
  end
  return part
end

---@param file vela.InputFile
---@return vela.Part[]
local function members_of(file)
  local function must(value, cause)
    return value or file:refuse("it is a zip archive, such as a spreadsheet or a .npz, but damaged: %s", cause)
  end
  local archive, parts, total = must(zip.open(file.text)), {}, 0
  file.handle = archive
  for index = 1, source.MOST_COLUMNS + 1 do
    local name, size = zip.member(archive, index)
    if not name then break end
    if index > source.MOST_COLUMNS then file:refuse("it has more than the limit of %d arrays", source.MOST_COLUMNS) end
    if not name:find "%.npy$" then
      file:refuse "it is a zip archive, such as a spreadsheet, and not a .npz; unpack it, or export it as CSV"
    end
    total = total + size
    file:check_size(total)
    parts[index] = part_of(file, name:sub(1, -5), function(enough)
      return must(zip.read(archive, index, math.min(enough, math.floor(size) + 1)))
    end)
    parts[index].is_member = true
  end
  return parts
end

---@param file vela.InputFile
---@return vela.Part[]? parts nil for another format
return function(file)
  if file.text:sub(1, #MAGIC) == MAGIC then return { part_of(file, "array", function() return file.text end) } end
  return file.text:find "^PK\3\4" and members_of(file)
end
