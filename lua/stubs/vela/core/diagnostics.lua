---@meta vela.core.diagnostics

---@class vela.core.diagnostics
local diagnostics = {}

---Statistics and convergence of columns that hold `chains` equal chains, one after another.
---@param columns any[] columns or lists
---@param chains integer
---@param walkers integer draws a step: 1 but for an ensemble
---@param threads integer
---@return vela.Statistics[]
function diagnostics.describe(columns, chains, walkers, threads) end

return diagnostics
