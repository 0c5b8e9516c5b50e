---@meta vela.core.gaussian

---@class vela.core.gaussian
local gaussian = {}

---@param p number between 0 and 1
---@return number sigmas the value that a unit Gaussian exceeds with that probability
function gaussian.sigmas(p) end

return gaussian
