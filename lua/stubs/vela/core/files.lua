---@meta vela.core.files

---What `io` and `os` lack; to rename or remove, use `os`. A failure gives nil and the system's words for the cause.
---@class vela.core.files
local files = {}

---@return string? path absolute
---@return string? cause
function files.current_folder() end

---@param path string
---@return string stamp which changes when the file is replaced or written to
function files.stamp(path) end

---Follows links. A pipe or a device is "other".
---@param path string
---@return "file"|"folder"|"other"|nil
function files.kind(path) end

---@param path string
---@return string[]? names in no fixed order, without "." and ".."
---@return string? cause
function files.list(path) end

---Makes a folder and those above it, unless they exist.
---@param path string
---@return true?
---@return string? cause
function files.make_folders(path) end

---Puts a folder's renames and removals on the disk.
---@param path string
---@return true?
---@return string? cause
function files.sync(path) end

---Replaces a file whole or not at all, by way of a flushed ".vela-draft-*" beside it. A link is followed, the mode is
---kept, and a pipe or a device is written in place.
---@param path string
---@param texts string[]
---@return true?
---@return string? cause
function files.write(path, texts) end

---Held until it is closed or collected, or the process dies. Closing it in a forked worker releases nothing.
---@class vela.core.Lock
---@field close fun(self: vela.core.Lock)

---Locks a file, which is made if need be, on any file system. It waits only to learn whether a holder on another
---machine is alive: a second if it is, and up to a minute if not. A holder that removes the file, and leaves nothing
---else in the folder, removes the folder by closing the lock.
---@param path string
---@return vela.core.Lock|false|nil lock false when someone else holds it
---@return string? cause
function files.lock(path) end

return files
