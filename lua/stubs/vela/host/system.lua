---@meta vela.host.system

---@class vela.host.system
---@field executable string the running program, links resolved
---@field image string a path at which it can be read; on Linux, even after it has been replaced
---@field root string two levels above the executable
---@field cores integer how many this process may keep busy, by its affinity, its CPU quota and `ulimit -v`
---@field memory number the bytes that it may hold, by the machine, its job and `ulimit -v`
local system = {}

---@param action function if it is written in C, with no upvalue
---@param observer function is given its arguments first
---@return function
function system.observed(action, observer) end

return system
