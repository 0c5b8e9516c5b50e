---@meta vela.core.distance

---Nodes that give distances in units of c / H0, or +infinity at an unphysical point.
---@class vela.core.distance
local distance = {}

---@param kind "D_M"|"D_H"
---@param z vela.Column|number[] none negative
---@return userdata node of the inputs Omega_m without neutrinos, Omega_k, w0, wa and the photons' Omega
function distance.friedmann(kind, z) end

---@param positions vela.Column|number[] on an even grid, from 0
---@param grid_length integer at least 8
---@return userdata node of the values on that grid
function distance.interpolation(positions, grid_length) end

return distance
