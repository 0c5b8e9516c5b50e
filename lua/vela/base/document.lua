-- Any plain Lua value as strict JSON. What JSON lacks is an object with a single key that starts with "$".

local check = require "vela.base.check"
local json = require "vela.core.json"
local list = require "vela.base.list"

local document = {}

local NUMBERS = { NaN = 0 / 0, Infinity = math.huge, ["-Infinity"] = -math.huge }

---@param key any
---@return boolean
local function is_json_key(key)
  return type(key) == "string" and utf8.len(key) ~= nil and not key:find "^%$" and not key:find("\0", 1, true)
end

---@param value any
---@param number_of fun(object: any): any stands for what is not plain
---@return any
local function tag(value, number_of)
  if type(value) == "function" or type(value) ~= "string" and getmetatable(value) then
    return { ["$object"] = number_of(value) }
  elseif type(value) == "number" and not check.is_finite(value) then
    if value ~= value then return { ["$number"] = "NaN" } end
    return { ["$number"] = value > 0 and "Infinity" or "-Infinity" }
  elseif type(value) == "string" and not utf8.len(value) then
    return { ["$bytes"] = value:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end) }
  elseif type(value) ~= "table" then
    return value
  end
  local keys = list.keys(value)
  local is_list = list.equal(keys, list.numbers(#keys))
  local is_object = #list.filter(keys, is_json_key) == #keys
  if not is_list and not is_object then
    return { ["$pairs"] = list.map(keys, function(key)
      return { tag(key, number_of), tag(value[key], number_of) }
    end) }
  end
  local tagged = {}
  for _, key in ipairs(keys) do tagged[key] = tag(value[key], number_of) end
  return tagged
end

---@param value any
---@param objects any[] by number
---@return any
local function untag(value, objects)
  if type(value) ~= "table" then return value end
  if value["$object"] then return assert(objects[value["$object"]], "an object is missing") end
  if value["$number"] then return NUMBERS[value["$number"]] end
  if value["$bytes"] then
    return (value["$bytes"]:gsub("%x%x", function(hex) return string.char(tonumber(hex, 16)) end))
  end
  local plain = {}
  if value["$pairs"] then
    for _, pair in ipairs(value["$pairs"]) do plain[untag(pair[1], objects)] = untag(pair[2], objects) end
  else
    for key, member in pairs(value) do plain[key] = untag(member, objects) end
  end
  return plain
end

document.tag, document.untag = tag, untag

---@param value any
---@return string
function document.encode(value) return json.encode(tag(value, error)) .. "\n" end

---@param value any
---@return string line of ASCII
function document.encode_line(value) return json.encode(tag(value, error), true) end

---@param text string
---@return any value
---@return string? cause if `text` is not JSON
function document.decode(text)
  local value, cause = json.decode(text)
  return untag(value, {}), cause
end

return document
