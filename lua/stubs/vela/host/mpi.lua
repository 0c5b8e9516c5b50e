---@meta vela.host.mpi

---Empty unless vela is built with MPI=1. Rank 0 talks to each of the others, and they only to it.
---@class vela.host.mpi
local mpi = {}

---Starts MPI, to be left when the process exits. Call it once.
---@param variables string[] unset afterwards, so that a vela started from this one does not take itself for a rank
---@return integer rank from 0
---@return integer size
---@return integer sharers the ranks that run on this one's cores, itself included
function mpi.join(variables) end

---@param rank integer
---@param message string not empty, and of any length
function mpi.send(rank, message) end

---Does not wait.
---@return string? message empty when its sender is exiting
---@return integer rank the sender
function mpi.receive() end

---Discards this process's standard output from now on.
function mpi.mute() end

return mpi
