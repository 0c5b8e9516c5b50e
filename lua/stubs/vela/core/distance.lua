---@meta vela.core.distance

---Nodes that give distance moduli at H0 = 1 km/s/Mpc, or +infinity at an unphysical point.
---@class vela.core.distance
local distance = {}

---@param z vela.Column|number[] positive
---@param z_hel vela.Column|number[]
---@return userdata node of the inputs Omega_m, Omega_k, w0, wa
function distance.friedmann(z, z_hel) end

---@param z vela.Column|number[] positive
---@return userdata node of the inputs q0, j0
function distance.kinematic(z) end

return distance
