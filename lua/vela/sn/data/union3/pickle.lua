-- Reads as much of Python's pickle protocol 4 as the Union3 release uses. It builds only data, and calls nothing that
-- the file names: a Python object becomes a record of its class, its arguments and its state.
local list = require "vela.base.list"

---@class (private) vela.Pickled
---@field class string such as "numpy.dtype"
---@field arguments any[]
---@field state any

-- The operations that push a constant which follows them, by its `string.unpack` format.
local CONSTANTS = { K = "B", M = "<I2", J = "<i4", G = ">d", C = "s1", B = "<s4", ["\x8c"] = "s1" }
local FIXED = { N = false, ["\x88"] = true, ["\x89"] = false } -- None, True and False
local EMPTY = { [")"] = true, ["]"] = true, ["}"] = true }
local TUPLES = { ["\x85"] = 1, ["\x86"] = 2, ["\x87"] = 3 }
local RECALLS = { h = "B", j = "<I4" }
local SKIPS = { ["\x80"] = 1, ["\x95"] = 8 } -- the protocol, and the length of a frame

---@param bytes string
---@return any value with lists, tuples and dictionaries as Lua tables, and None as false
local function unpickle(bytes)
  local stack, marks, memo, at = {}, {}, {}, 1
  local function take(count)
    local taken = list.slice(stack, #stack - count + 1, #stack)
    for _ = 1, count do stack[#stack] = nil end
    return taken
  end
  local function since_mark() return take(#stack - table.remove(marks)) end
  local function object()
    local parts = take(2)
    return { class = parts[1], arguments = parts[2] }
  end
  local operations = {
    ["("] = function() marks[#marks + 1] = #stack end,
    t = since_mark, R = object, ["\x81"] = object,
    ["\x93"] = function() return table.concat(take(2), ".") end,
    ["\x94"] = function() memo[#memo + 1] = stack[#stack] end,
    b = function()
      local state = take(1)[1]
      stack[#stack].state = state
    end,
    e = function()
      local items = since_mark()
      table.move(items, 1, #items, #stack[#stack] + 1, stack[#stack])
    end,
    u = function()
      local items = since_mark()
      for i = 1, #items, 2 do stack[#stack][items[i]] = items[i + 1] end
    end,
  }
  while true do
    local code = bytes:sub(at, at)
    local value = FIXED[code] ---@type any
    at = at + 1 + (SKIPS[code] or 0)
    if code == "." then return stack[1] end
    if CONSTANTS[code] or RECALLS[code] then
      value, at = string.unpack(CONSTANTS[code] or RECALLS[code], bytes, at)
      if RECALLS[code] then value = memo[value + 1] end
    elseif EMPTY[code] or TUPLES[code] then
      value = take(TUPLES[code] or 0)
    elseif value == nil and not SKIPS[code] then
      value = assert(operations[code], "the pickle holds an operation that Union3 does not use")()
    end
    stack[#stack + 1] = value
  end
end

return unpickle
