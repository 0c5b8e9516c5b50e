-- The folder in which a batch keeps its finished items.

local changes = require "vela.store.changes"
local codec = require "vela.store.codec"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local fingerprint = require "vela.batch.fingerprint"
local output = require "vela.base.output"
local settings = require "vela.base.settings"

local INDEX, INDEX_LABEL = disk.BATCH, "batch 1"

local in_worker = false

---@class vela.batch.Shelf
---@field folder string
---@field lock vela.core.Lock
---@field digest string of the batch's identity
---@field temporary boolean whether vela chose the folder
---@field full boolean? whether a write has failed
local Shelf = {}
Shelf.__index = Shelf

---@param folder string
local function clear(folder)
  local lock <close> = files.lock(folder .. "/" .. disk.LOCK)
  if not lock then return end
  for _, name in ipairs(disk.names(folder)) do
    if name:find "^item_%d+%.vela$" then os.remove(folder .. "/" .. name) end
  end
  os.remove(folder .. "/" .. INDEX)
  os.remove(folder .. "/" .. disk.LOCK)
  os.remove(folder)
end

-- The temporary folders of finished batches. They last until vela ends well, as a later step may yet be killed.
local finished = setmetatable({}, {
  __gc = function(folders)
    if settings.failed then return end
    for folder in pairs(folders) do clear(folder) end
  end,
})

---@param folder string? as the user gave it
---@param identity vela.store.Identity
---@return vela.batch.Shelf
function Shelf.open(folder, identity)
  local digest = fingerprint.of(identity)
  local path = output.locate(folder or ("vela-batch-%.12s"):format(digest))
  if finished[path] then
    finished[path] = nil
    clear(path)
  end
  local shelf = setmetatable({ folder = path, lock = disk.claim(path), digest = digest, temporary = not folder },
    Shelf)
  local matches, problem = pcall(shelf.match, shelf, identity)
  if matches then return shelf end
  shelf.lock:close()
  error(problem, 0)
end

---@param identity vela.store.Identity
function Shelf:match(identity)
  local index = self.folder .. "/" .. INDEX
  local sealed = disk.read(index)
  if sealed then
    local bytes = disk.unseal(sealed, INDEX_LABEL)
    local changed = not bytes and INDEX .. " is damaged" or changes(codec.decode(bytes --[[@as string]]), identity)
    if changed then
      fail("%s holds the items of another batch: %s. Name another folder, or remove that one", self.folder, changed)
    end
  else
    disk.must("write", index, files.write(index, disk.seal(codec.encode(identity), INDEX_LABEL)))
  end
  disk.sweep(self.folder)
end

---@param item integer
---@return string path
---@return string label which ties the file to this batch and this item
function Shelf:place(item) return ("%s/item_%d.vela"):format(self.folder, item), self.digest .. item end

---@param item integer
---@return string? outcome nil unless it is kept and whole
function Shelf:get(item)
  local path, label = self:place(item)
  local sealed = disk.read(path)
  return sealed and disk.unseal(sealed, label)
end

---A full disk does not stop the batch, whose results are in memory too.
---@param item integer
---@param outcome string
function Shelf:put(item, outcome)
  local path, label = self:place(item)
  local written, cause = files.write(path, disk.seal(outcome, label))
  if written or self.full then return end
  self.full = true
  io.stderr:write(("vela: cannot write %s: %s; the batch goes on, but may not keep its items\n"):format(path, cause))
end

---Says that no item is left to do.
function Shelf:finish()
  if not self.temporary then return end
  finished[self.folder] = true
  if not in_worker then return end
  self.lock:close()
  clear(self.folder)
end

---Called in a worker, which must not keep the folder locked, and which runs no finalisers.
---@param shelf vela.batch.Shelf? its parent's
function Shelf.enter_worker(shelf)
  in_worker = true
  if shelf then shelf.lock:close() end
end

function Shelf:__close() self.lock:close() end

return Shelf
