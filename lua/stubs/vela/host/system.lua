---@meta vela.host.system

---@class vela.host.system
---@field executable string the running program, links resolved
---@field root string two levels above it
---@field cores integer how many this process may run on
local system = {}

return system
