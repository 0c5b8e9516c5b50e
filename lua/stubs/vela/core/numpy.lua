---@meta vela.core.numpy

---@class vela.core.numpy
local numpy = {}

---@param bytes string
---@param position integer of the first number
---@param stride integer bytes from one to the next
---@param count integer at least 1
---@param type string NumPy's letter: "f", "i", "u" or "b"
---@param size integer bytes of each
---@param big_endian boolean
---@return vela.Column? values nil if an integer is beyond 2^53
function numpy.numbers(bytes, position, stride, count, type, size, big_endian) end

return numpy
