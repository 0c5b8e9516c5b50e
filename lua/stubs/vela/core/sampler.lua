---@meta vela.core.sampler

---Chains of one method. Steps are counted from the end of warm-up.
---@class vela.core.Sampler
local Sampler = {} -- luacheck: ignore 241

---Sets the Gaussian about which the chains start.
---@param mode number[]
---@param covariance any a matrix
function Sampler:start(mode, covariance) end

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

---@return integer draws in each step of a chain
function Sampler:width() end

---@return integer steps that every chain has; negative in warm-up
function Sampler:steps() end

---@return integer count of the density's evaluations, warm-up included
function Sampler:evaluations() end

---The columns of one chain's draws, in the steps after `first` and up to `last`.
---@param chain integer
---@param first integer
---@param last integer
---@return any[] coordinates
---@return any log_density
---@return any diverged 0 or 1
---@return any too_deep 0 or 1
function Sampler:draws(chain, first, last) end

---@return string state all of it, draws included
function Sampler:state() end

---@param state string from a sampler of the same build, density and settings
---@return boolean restored if not, the sampler is closed
function Sampler:restore(state) end

---@class vela.core.sampler
local sampler = {}

---@param target userdata|fun(coordinates: number[]): number a density
---@param plan table dimension, method, chains, seed and warmup; for NUTS, max_depth and target_accept
---@return vela.core.Sampler
function sampler.new(target, plan) end

return sampler
