---@meta vela.core.gaussian

---@class vela.core.gaussian
local gaussian = {}

---@param p number between 0 and 1
---@return number sigmas the value that a unit Gaussian exceeds with that probability
function gaussian.sigmas(p) end

---@param sigmas number
---@return number p that a standard normal lies below it
function gaussian.below(sigmas) end

return gaussian
