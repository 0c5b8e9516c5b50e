---@meta vela.core.psis

---@class vela.core.psis
local psis = {}

---@param log_ratios vela.Column|number[] none missing, and the largest finite
---@param efficiency number the effective share of the draws
---@return vela.Column weights that sum to 1
---@return number k the shape of their tail; minus infinity if it is level
function psis.smooth(log_ratios, efficiency) end

---@param logarithms vela.Column|number[]
---@param weights vela.Column|number[]
---@return number logarithm of the weighted sum of their exponentials
function psis.log_sum(logarithms, weights) end

return psis
