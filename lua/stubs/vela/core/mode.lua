---@meta vela.core.mode

---@alias vela.core.Outcome "interrupted"|"nan"|"no start"|"no memory"

---@class vela.core.Mode
---@field coordinates number[]
---@field covariance any a matrix: the inverse of minus the Hessian
---@field log_density number
---@field shortfall number how much higher the density is expected to go
---@field definite boolean false if the density is flat, or curves upwards, in some direction
---@field evaluations integer

---@class vela.core.mode
local mode = {}

---@param target userdata|fun(coordinates: number[]): number a density
---@param start number[]
---@param tolerance number the shortfall at which to stop
---@param threads integer
---@param steps? integer at most
---@param known? vela.Matrix minus the Hessian in the last so many coordinates, which saves their differences
---@return vela.core.Mode? mode
---@return vela.core.Outcome? outcome why there is none
---@return number[]? coordinates of a NaN
---@return any problem the error that a function raised there
function mode.find(target, start, tolerance, threads, steps, known) end

---Climbs from many starts at once, with no Hessian. One that meets trouble ends at minus infinity.
---@param density userdata|function
---@param starts vela.Matrix one a row
---@param tolerance number
---@param threads integer
---@param steps integer
---@param covariance vela.Matrix a first guess at the widths
---@return { coordinates: number[], log_density: number, evaluations: number }[]
function mode.scout(density, starts, tolerance, threads, steps, covariance) end

---For a Gaussian this is exact as soon as the draws span the space.
---@param draws vela.Matrix one a row
---@param gradients vela.Matrix of the log density at each
---@return vela.Matrix covariance the geometric mean of the draws' and the inverse of the gradients'
function mode.covariance(draws, gradients) end

return mode
