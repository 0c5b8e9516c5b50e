-- NumPy's files, written by hand.
local numpy = {}

function numpy.npy(descr, shape, data, by_columns)
  return "\x93NUMPY\1\0" .. string.pack("<s2", ("{'descr': %s, 'fortran_order': %s, 'shape': (%s), }\n"):format(
    descr, by_columns and "True" or "False", shape)) .. data
end

local function crc32(bytes)
  local steps, crc = {}, 0xffffffff
  for byte = 0, 255 do
    steps[byte] = byte
    for _ = 1, 8 do steps[byte] = steps[byte] >> 1 ~ (steps[byte] & 1) * 0xedb88320 end
  end
  for i = 1, #bytes do crc = steps[(crc ~ bytes:byte(i)) & 255] ~ crc >> 8 end
  return crc ~ 0xffffffff
end

-- A zip of { name, bytes }, not compressed.
function numpy.npz(members)
  local body, directory = "", ""
  for _, member in ipairs(members) do
    local name, bytes = table.unpack(member)
    local common = string.pack("<I2I2I2I4I4I4I4I2I2", 20, 0, 0, 0x210000, crc32(bytes), #bytes, #bytes, #name, 0)
    directory = directory .. "PK\1\2\20\0" .. common .. string.pack("<I2I2I2I4I4", 0, 0, 0, 0, #body) .. name
    body = body .. "PK\3\4" .. common .. name .. bytes
  end
  return body .. directory .. "PK\5\6" .. string.pack("<I4I2I2I4I4I2", 0, #members, #members, #directory, #body, 0)
end

return numpy
