-- The folder in which a batch keeps its finished items.

local changes = require "vela.store.changes"
local codec = require "vela.store.codec"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local fingerprint = require "vela.store.fingerprint"
local list = require "vela.base.list"
local note = require "vela.base.note"
local output = require "vela.base.output"
local settings = require "vela.base.settings"

local INDEX, INDEX_LABEL = disk.BATCH, "batch 1"

local unnamed = {} ---@type vela.batch.Shelf[] those whose folders vela chose

---@class vela.batch.Shelf
---@field folder string
---@field lock vela.core.Lock
---@field digest string of the batch's identity
---@field finished boolean? whether no item is left to do
---@field resumable boolean? false at the prompt, where there is no command to run again
---@field full boolean? whether a write has failed
local Shelf = {}
Shelf.__index = Shelf

---@param folder string
---@return string[] names
local function items_in(folder)
  return list.filter(files.list(folder) or {}, function(name) return name:find "^item_%d+%.vela$" end)
end

---@param folder string left alone if another vela is using it
local function clear(folder)
  local lock <close> = files.lock(folder .. "/" .. disk.LOCK)
  if not lock then return end
  for _, name in ipairs(list.join(items_in(folder), { INDEX, disk.LOCK })) do os.remove(folder .. "/" .. name) end
  os.remove(folder)
end

---@param folder string? as the user gave it
---@param identity vela.store.Identity
---@return vela.batch.Shelf shelf empty, unless the user has asked for what is kept
function Shelf.open(folder, identity)
  local digest = fingerprint.of(identity)
  local path = output.locate(folder or ("vela-batch-%.12s"):format(digest))
  local shelf = setmetatable({ folder = path, lock = disk.claim(path), digest = digest }, Shelf)
  local matches, problem = pcall(shelf.match, shelf, identity)
  if not matches then
    shelf.lock:close()
    error(problem, 0)
  end
  if folder then return shelf end
  unnamed[#unnamed + 1], shelf.resumable = shelf, not settings.interactive
  local kept = items_in(path)
  if settings.resume and not kept[1] then note "no items are kept of a batch just like this one, so all of them run" end
  if settings.resume or not kept[1] then return shelf end
  note("without --resume, the %d items that an earlier run finished run again", #kept)
  for _, name in ipairs(kept) do disk.must("remove", name, os.remove(path .. "/" .. name)) end
  return shelf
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

---Called as the script or an item ends. Until then a finished batch is kept too, as a later step may yet be killed.
---@param succeeded boolean
function Shelf.tidy(succeeded)
  for _, shelf in ipairs(unnamed) do
    local count = #items_in(shelf.folder)
    shelf.lock:close()
    if count == 0 or succeeded and shelf.finished or not shelf.resumable then
      clear(shelf.folder)
    else
      io.stderr:write(("vela: %d finished items are kept in %s; `vela --resume ...` takes them up\n"):format(count,
        shelf.folder))
    end
  end
end

---Called in a worker, which must not keep the folder locked, nor tidy its parent's.
---@param shelf vela.batch.Shelf? its parent's
function Shelf.enter_worker(shelf)
  unnamed = {}
  if shelf then shelf.lock:close() end
end

function Shelf:__close() self.lock:close() end

return Shelf
