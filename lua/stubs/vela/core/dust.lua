---@meta vela.core.dust

---@class vela.core.dust
local dust = {}

---What a colour says of the reddening E, which has a gamma distribution of mean `tau` and shape `gamma`.
---@param excess number the colour less the mean intrinsic colour
---@param sigma number the dispersion of intrinsic colour
---@param tau number above 0
---@param gamma number at least 1
---@return number density of the colour
---@return number mean of E
---@return number variance of E
function dust.reddening(excess, sigma, tau, gamma) end

return dust
