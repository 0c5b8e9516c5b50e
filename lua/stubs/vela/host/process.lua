---@meta vela.host.process

---@class vela.host.process
local process = {}

---@class vela.host.Finished
---@field status integer the exit code, or 128 plus the signal that ended it
---@field out string
---@field err string

---Runs a program from PATH or else VELA_TOOLS, without a shell, and waits for it. Ctrl-C ends it.
---@param argv string[]
---@param options? { input: string? }
---@return vela.host.Finished? finished nil when it cannot start
---@return string? message
function process.run(argv, options) end

return process
