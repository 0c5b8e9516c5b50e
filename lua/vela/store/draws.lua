-- The file of a saved fit's draws: a line of text, then each column as little-endian doubles.

local column = require "vela.core.column"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

local draws = {}

local BYTES, BLOCK = 8, 200 -- a value's size; values packed in one call

---@param columns vela.Column[]
---@param held string[] the fit's marks
---@return string
function draws.encode(columns, held)
  local pieces, block = { "vela draws", #held > 0 and " " .. marks.banner(held) or "\n" }, {}
  for _, values in ipairs(columns) do
    for first = 1, #values, BLOCK do
      local count = math.min(BLOCK, #values - first + 1)
      for i = 1, count do block[i] = values[first + i - 1] or (0 / 0) end
      pieces[#pieces + 1] = string.pack("<" .. ("d"):rep(count), table.unpack(block, 1, count))
    end
  end
  return table.concat(pieces)
end

---@param bytes string
---@param count integer
---@param length integer
---@return vela.Column[]? columns nil if the size is wrong
function draws.decode(bytes, count, length)
  local position = (bytes:find("\n", 1, true) or 0) + 1
  if #bytes - position + 1 ~= 1.0 * count * length * BYTES then return nil end
  return list.map(list.numbers(count), function()
    local values = {}
    for first = 1, length, BLOCK do
      local size = math.min(BLOCK, length - first + 1)
      table.move({ string.unpack("<" .. ("d"):rep(size), bytes, position) }, 1, size, first, values)
      position = position + size * BYTES
    end
    return column.new(values, { kind = "number", length = length })
  end)
end

return draws
