-- Values as bytes, exactly, for passing between processes and for work in progress. Saved fits do not use it.

local Fit = require "vela.fit.fit"
local Mode = require "vela.fit.mode"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local failures = require "vela.base.failures"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local record = require "vela.store.record"

local codec = {}

---@param fields table
---@return vela.Table
local function make_table(fields)
  if fields._covariance then fields._covariance:_freeze() end
  return setmetatable(fields, Table)
end

---Whoever receives a result that failed answers for it.
---@param result table
---@param fields table
---@return table fields
local function handed_over(result, fields)
  failures.excuse(result)
  return fields
end

-- vela's own objects: to plain data and back. Work in progress refers to them by position.
local OBJECTS = {
  { class = column.class, open = function(values) return { values:pack(), column.weights(values) } end,
    make = function(fields) return column.weigh(column.unpack(fields[1]), fields[2]) end },
  { class = matrix.class, open = matrix.pack, make = matrix.unpack },
  { class = Table, open = list.merged, make = make_table },
  { class = Fit, open = function(fit) return handed_over(fit, record.of(fit)) end, make = record.make },
  { class = Mode, make = function(fields) return Mode.new(fields.quantities, fields) end, open = function(mode)
    return handed_over(mode, list.merged(mode, { _unread = false, converged = failures.peek(mode, "converged") }))
  end },
}
local POSITIONS = list.positions(list.map(OBJECTS, function(object) return object.class end))

---@class vela.store.Encoding
---@field pieces string[]
---@field numbers table<any, integer> of the tables met, so that sharing and cycles survive
---@field count integer
---@field stand_in? fun(value: any): any

---@param value any
---@param encoding vela.store.Encoding
local function put(value, encoding)
  local pieces, kind = encoding.pieces, math.type(value) or type(value)
  local function add(...) pieces[#pieces + 1] = string.pack(...) end
  if kind == "integer" then return add("<c1i8", "i", value) end
  if kind == "float" then return add("<c1d", "d", value) end
  if kind == "string" then return add("<c1s8", "s", value) end
  if kind == "nil" then return add("c1", "n") end
  if kind == "boolean" then return add("c1", value and "t" or "f") end
  if encoding.numbers[value] then return add("<c1i8", "r", encoding.numbers[value]) end
  encoding.count = encoding.count + 1
  encoding.numbers[value] = encoding.count
  value = encoding.stand_in and encoding.stand_in(value) or value
  local position = POSITIONS[getmetatable(value)]
  if not position and not list.is_plain(value) then
    fail("%s cannot be returned: return plain Lua data, tables, columns, matrices, modes or fits",
      kind == "function" and "a function" or check.describe(value))
  end
  if position then
    add("c1B", "o", position)
    return put(OBJECTS[position].open(value), encoding)
  end
  add("c1", "{")
  for _, key in ipairs(list.keys(value)) do
    put(key, encoding)
    put(value[key], encoding)
  end
  add("c1", "n")
end

---@param value any
---@param stand_in? fun(value: any): any gives plain data to write in place of an object, for a checksum
---@return string bytes the same in every run
function codec.encode(value, stand_in)
  local encoding = { pieces = {}, numbers = {}, count = 0, stand_in = stand_in }
  put(value, encoding)
  return table.concat(encoding.pieces)
end

local FORMATS = { i = "<i8", d = "<d", s = "<s8" }

---@param bytes string from `encode`
---@return any
function codec.decode(bytes)
  local position, met = 1, {}
  local function read(format)
    local value
    value, position = string.unpack(format, bytes, position)
    return value
  end
  local function get()
    local tag = read "c1"
    if FORMATS[tag] then return read(FORMATS[tag]) end
    if tag == "n" then return nil end
    if tag == "t" or tag == "f" then return tag == "t" end
    if tag == "r" then return met[read "<i8"] end
    local number = #met + 1
    met[number] = {}
    if tag == "o" then
      local object = OBJECTS[read "B"]
      met[number] = object.make(get())
    else
      for key in get do met[number][key] = get() end
    end
    return met[number]
  end
  return (get())
end

return codec
