-- Reading, and the folders that vela keeps things in.

local digest = require "vela.core.digest"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local list = require "vela.base.list"

local disk = {}

-- Any of these shows that a folder is vela's.
disk.LOCK, disk.MANIFEST, disk.CHECKPOINT, disk.BATCH = ".vela-lock", "vela.sha256", "checkpoint.vela", "batch.vela"
local DRAFT = "^%.vela%-draft%-%d+$"
local DIGEST_LENGTH = 64
local ENOENT = 2

---@param path string
---@return string? text nil when there is no such file
function disk.read(path)
  if files.kind(path) ~= "file" then return nil end
  local file <close>, message, code = io.open(path, "rb")
  if code == ENOENT then return nil end -- another process has just moved it
  if not file then return fail("cannot read %s", message) end
  local text, cause = file:read "a"
  return text or fail("cannot read %s: %s", path, cause)
end

---Turns the result of a call in `files` or `os` into an error.
---@param what string such as "write"
---@param path string
---@param result any
---@param cause string?
---@return any result
function disk.must(what, path, result, cause)
  if result == nil then fail("cannot %s %s: %s", what, path, tostring(cause):match "[^:]*$":gsub("^ ", "")) end
  return result
end

---@param folder string
---@return string[] names sorted
function disk.names(folder) return list.keys(list.positions(disk.must("read", folder, files.list(folder)))) end

---@param folder string
---@return boolean
local function is_velas(folder)
  for _, name in ipairs { disk.LOCK, disk.MANIFEST, disk.CHECKPOINT, disk.BATCH } do
    if files.kind(folder .. "/" .. name) then return true end
  end
  return false
end

---Takes a folder for writing, and makes it if need be. It must be vela's already, or hold only folders that are.
---What a killed writer left half written there is removed.
---@param folder string
---@param inspect fun(folder: string, ...: any): any is called under the lock, and may refuse the folder
---@param ... any
---@return vela.core.Lock lock
---@return any found what `inspect` gives
function disk.claim(folder, inspect, ...)
  local kind = files.kind(folder)
  if kind and kind ~= "folder" then fail("%s is a file, not a folder; choose another name", folder) end
  local function is_foreign(name) return not is_velas(folder .. "/" .. name) end
  local foreign = kind and not is_velas(folder) and list.find(disk.names(folder), is_foreign)
  if foreign then
    fail("%s holds files that vela did not write, such as %s; choose a new or empty folder", folder, foreign)
  end
  disk.must("make the folder", folder, files.make_folders(folder))
  local lock = disk.must("write in", folder, files.lock(folder .. "/" .. disk.LOCK))
  if not lock then fail("%s is in use: another vela is writing there", folder) end
  local is_accepted, found = pcall(inspect, folder, ...)
  if not is_accepted then
    lock:close()
    error(found, 0)
  end
  for _, name in ipairs(disk.names(folder)) do
    if name:find(DRAFT) then os.remove(folder .. "/" .. name) end
  end
  return lock, found
end

---Removes a folder of vela's own making, which has no folder in it.
---@param folder string
function disk.discard(folder)
  for _, name in ipairs(files.list(folder) or {}) do os.remove(folder .. "/" .. name) end
  os.remove(folder)
end

---@param bytes string
---@param label string what the bytes are; `unseal` must be given the same
---@return string[] pieces the bytes after a checksum
function disk.seal(bytes, label) return { digest.sha256(label .. digest.sha256(bytes)), bytes } end

---@param sealed string
---@param label string
---@return string? bytes nil when they are damaged, or something else
function disk.unseal(sealed, label)
  local bytes = sealed:sub(DIGEST_LENGTH + 1)
  return disk.seal(bytes, label)[1] == sealed:sub(1, DIGEST_LENGTH) and bytes or nil
end

return disk
