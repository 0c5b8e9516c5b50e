---@meta vela.host.interrupt

---Ctrl-C sets a flag and raises the error "interrupted" at the next Lua instruction. Library code may catch that
---error to clean up; while the flag stays set, it is raised again as soon as the user's code runs.
---@class vela.host.interrupt
local interrupt = {}

---Calls `action` with the error held back: Ctrl-C only sets the flag. A flag still set at the end raises it then.
---@param action function
---@param ... any
---@return any ... what `action` returns
function interrupt.defer(action, ...) end

---@return boolean
function interrupt.pending() end

---Resets the flag: the interruption has been dealt with.
---At the prompt this works once an input, so that a further Ctrl-C leaves a loop of fits.
function interrupt.clear() end

---Runs the user's code: only in here does Ctrl-C raise its error. Resets the flag.
---@param action function
---@param handler fun(problem: any): string as for `xpcall`
---@return any problem nothing on success
---@return boolean? interrupted
function interrupt.attempt(action, handler) end

---From now on, repeating an unanswered Ctrl-C overrides `defer`, where it would have ended the process.
function interrupt.keep_alive() end

return interrupt
