---@meta vela.core.sampler

---Chains of one method. Steps are counted from the end of warm-up.
---@class vela.core.Sampler
local Sampler = {} -- luacheck: ignore 241

---Goes on until each chain has `steps`, or about `seconds` have passed.
---@param steps integer
---@param seconds number
---@param threads integer
---@return vela.core.Outcome? outcome nothing if all is well
---@return number[]? coordinates of a NaN
---@return any problem the error that a function raised there
function Sampler:advance(steps, seconds, threads) end

---Frees the threads and workspaces that `advance` made.
function Sampler:rest() end

---@return integer steps that every chain has; negative in warm-up
---@return integer warmup which may have grown
function Sampler:steps() end

---@return integer count of the density's evaluations, warm-up included
function Sampler:evaluations() end

---@return vela.Column masses of the peaks as warm-up found them, the greatest being 1
function Sampler:masses() end

---@param coordinates vela.Column
---@return vela.Column logarithms of each peak's share of that point, times its copies
function Sampler:shares(coordinates) end

---@param peak integer
---@return string chart in which the chains move there
function Sampler:chart(peak) end

---Replaces the coordinates of each new draw by its quantities.
---@param recorder fun(coordinates: vela.Column): vela.Column gives those, and then ln |Jacobian|
---@param origins number[] to take off the quantities
function Sampler:record(recorder, origins) end

---@param keys (integer|"log_posterior"|"mode"|"diverged"|"too_deep")[] quantities, or facts of each draw
---@param steps integer of each chain, which must have been recorded
---@param origins number[] to add to the quantities
---@param earlier table<integer|string, vela.Column> draws with which each chain begins
---@return vela.Column[] columns chain after chain
function Sampler:columns(keys, steps, origins, earlier) end

---@return string state all of it, draws included
function Sampler:state() end

---@param state string from a sampler of the same build, density and settings
---@return boolean restored if not, the sampler is closed
function Sampler:restore(state) end

---@class vela.core.sampler
local sampler = {}

---@param target vela.core.Target
---@param plan table dimension, quantities, peaks, reach, method, chains, seed and warmup; for NUTS, most_warmup,
---max_depth and target_accept
---@return vela.core.Sampler
function sampler.new(target, plan) end

---@param method "nuts"|"ensemble"
---@param dimension integer
---@return integer draws in each step of a chain
function sampler.width(method, dimension) end

return sampler
