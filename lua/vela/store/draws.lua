-- The file of a saved fit's draws: a line of text, then each column as little-endian doubles.

local column = require "vela.core.column"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

local draws = {}

local BYTES, BLOCK = 8, 200 -- a value's size; values packed in one call

---@param rows vela.Table
---@param held string[] the fit's marks
---@return string
function draws.encode(rows, held)
  local pieces, block = { "vela draws", #held > 0 and " " .. marks.banner(held) or "\n" }, {}
  for _, name in ipairs(rows:names()) do
    local values = rows:column(name)
    for first = 1, #rows, BLOCK do
      local count = math.min(BLOCK, #rows - first + 1)
      for i = 1, count do block[i] = values[first + i - 1] or (0 / 0) end
      pieces[#pieces + 1] = string.pack("<" .. ("d"):rep(count), table.unpack(block, 1, count))
    end
  end
  return table.concat(pieces)
end

local INTEGERS = list.positions { "chain", "draw" }

---@param bytes string
---@param names string[]
---@param length integer
---@return table<string, vela.Column>? columns nil if the size is wrong
function draws.decode(bytes, names, length)
  local position, columns = (bytes:find("\n", 1, true) or 0) + 1, {}
  if #bytes - position + 1 ~= #names * length * BYTES then return nil end
  for _, name in ipairs(names) do
    local values = {}
    for first = 1, length, BLOCK do
      local count = math.min(BLOCK, length - first + 1)
      table.move({ string.unpack("<" .. ("d"):rep(count), bytes, position) }, 1, count, first, values)
      position = position + count * BYTES
    end
    if INTEGERS[name] then values = list.map(values, math.tointeger) end
    columns[name] = column.new(values, { kind = INTEGERS[name] and "integer" or "number", length = length })
  end
  return columns
end

return draws
