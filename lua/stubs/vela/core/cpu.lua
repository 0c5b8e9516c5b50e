---@meta vela.core.cpu

local cpu = {}

---The one that the likelihoods use: the processor's widest, unless VELA_SIMD names a narrower.
---@return "plain"|"avx2"|"avx512"
function cpu.instruction_set() end

return cpu
