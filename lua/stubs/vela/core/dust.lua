---@meta vela.core.dust

---@class vela.core.DustPrediction
---@field density number of the colour
---@field reddening number the mean E(B−V)
---@field shift number the mean magnitude shift
---@field scatter number its standard deviation

---@class vela.core.dust
local dust = {}

---@param bin table<string, number>
---@param colour number
---@return vela.core.DustPrediction
function dust.predict(bin, colour) end

---@param bin table<string, number>
---@param reddening number
---@return number
function dust.reddening_density(bin, reddening) end

---@param bin table<string, number>
---@param R_B number
---@return number
function dust.R_B_density(bin, R_B) end

return dust
