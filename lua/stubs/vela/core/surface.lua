---@meta vela.core.surface

---Smoothed densities of draws. `walls` is a flat list a, b, c, a, b, c ... of hard bounds a x + b y <= c.
---@class vela.core.surface
local surface = {}

---@class vela.Path
---@field x number[]
---@field y number[]

---@param values vela.Values
---@param walls number[]
---@return vela.Path? density nil if the values do not vary
function surface.curve(values, walls) end

---@param x vela.Values
---@param y vela.Values
---@param walls number[]
---@param masses number[] the fraction of the draws inside each contour
---@return vela.Path[][]? loops for each mass, holes going clockwise; nil if x or y does not vary
function surface.contours(x, y, walls, masses) end

return surface
