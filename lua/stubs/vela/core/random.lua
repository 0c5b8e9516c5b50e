---@meta vela.core.random

---@class vela.core.Random
local Random = {}

---@return number between 0 and 1, and never either
function Random:uniform() end

---@return number
function Random:normal() end

---@param count integer
---@return vela.Column values that so many calls of `normal` would give
function Random:normals(count) end

---A standard normal, or a Student-t, cut to an interval.
---@param lo number
---@param hi number
---@param nu? number the degrees of freedom; infinite unless given
---@return number
function Random:between(lo, hi, nu) end

---@param shape number
---@return number of scale 1
function Random:gamma(shape) end

---@param count integer
---@return integer from 1 to `count`
function Random:integer(count) end

local random = {}

---@param seed integer
---@param stream? integer tells apart the uses of one seed
---@return vela.core.Random
function random.new(seed, stream) end

return random
