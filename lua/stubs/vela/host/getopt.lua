---@meta vela.host.getopt

---@class vela.host.FoundOption
---@field name string its long name or letter; "?" when it is not understood, ":" when it lacks its value
---@field value string?
---@field word string the argument that it stood in

---Reads options up to the first other argument, with getopt_long.
---@param argv string[] from index 0
---@param letters string as getopt takes them
---@param long { name: string, value: any }[] those with a `value` take one
---@return vela.host.FoundOption[] found
---@return integer rest the index of the first other argument
local function getopt(argv, letters, long) end

return getopt
