---@meta vela.host.worker

---A copy of this process. It is killed when it is collected, or when its parent dies.
---@class vela.host.Worker

---@class vela.host.worker
local worker = {}

---Runs `task` in a copy of this process, which has no standard input.
---@param task fun()
---@param out file* takes its standard output
---@param err file* takes its standard error
---@return vela.host.Worker?
---@return string? cause
function worker.start(task, out, err) end

---Waits for one of `workers` to end; a signal cuts the wait short.
---@param workers vela.host.Worker[]
---@param milliseconds integer
---@return integer? position nil if none has ended
---@return string? crash the signal or exit status, unless it ended well
function worker.wait(workers, milliseconds) end

---Kills a worker, unless it has ended.
---@param running vela.host.Worker
function worker.stop(running) end

return worker
