---@meta vela.host.system

---@class vela.host.system
---@field executable string the running program, links resolved
---@field image string a path at which it can be read; on Linux, even after it has been replaced
---@field root string two levels above the executable
---@field cores integer how many this process may keep busy, by its affinity, its CPU quota and `ulimit -v`
local system = {}

return system
