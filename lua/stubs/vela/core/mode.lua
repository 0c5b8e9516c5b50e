---@meta vela.core.mode

---@alias vela.core.Outcome "interrupted"|"nan"|"no start"|"no memory"
---@alias vela.core.Target userdata|fun(coordinates: number[]): number a density

---@class vela.core.Mode
---@field coordinates vela.Column
---@field log_density number
---@field shortfall number how much higher the density is expected to go
---@field evaluations integer
---@field chart string of the Gaussian that fits there; a scout has none
---@field definite boolean false if the density is flat, or curves upwards, in some direction

---@class vela.core.ClimbOptions
---@field chart? string its order says which coordinates are members
---@field tolerance? number the shortfall at which to stop
---@field threads? integer
---@field steps? integer at most
---@field rough? boolean whether to climb the density's stand-in
---@field guided? boolean whether `find` may trust the chart's shape at first, as a scout does
---@field fit_widths? boolean whether to size the Gaussian by how the density falls, and not by its curvature
---@field known? vela.Matrix minus the Hessian in the last so many coordinates, which saves their differences
---@field across? vela.Column a direction along which a scout does not climb

---@class vela.core.mode
local mode = {}

---@param target vela.core.Target
---@param start number[]|vela.Column
---@param options vela.core.ClimbOptions
---@return vela.core.Mode? mode
---@return vela.core.Outcome? outcome why there is none
---@return number[]? coordinates of a NaN
---@return any problem the error that a function raised there
function mode.find(target, start, options) end

---Climbs from many starts at once, with no Hessian. One that meets trouble ends at minus infinity.
---@param target vela.core.Target
---@param starts (number[]|vela.Column)[]
---@param options vela.core.ClimbOptions
---@return vela.core.Mode[]
function mode.scout(target, starts, options) end

---@param target vela.core.Target
---@param position number[]|vela.Column
---@param scale vela.Column widths of the density, which size the differences of a function
---@return vela.Column gradient with no values where the density is not finite
function mode.slope(target, position, scale) end

return mode
