---@meta vela.core.rowwise

---The kernels of src/sn/rowwise.h, which explains each name.
---@class vela.core.rowwise
---@field shared_inputs string[] of the density, before each population's
---@field density_inputs string[] for each population
---@field selection_inputs string[] for each population
---@field details string[]
local rowwise = {}

---@param kernel "density"|"selection"
---@param output "total"|"each"|"details"
---@param rows integer
---@param populations integer
---@param flags { finer: boolean?, quick: boolean?, x1: any, c: any, magnitude: any } the last three are the cuts
---@return userdata node
function rowwise.new(kernel, output, rows, populations, flags) end

return rowwise
