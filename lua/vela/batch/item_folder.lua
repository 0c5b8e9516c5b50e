-- The folder in which a batch keeps its finished items. One is only ever replaced by the same item, finished anew.
local codec = require "vela.store.codec"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local identity = require "vela.store.identity"
local list = require "vela.base.list"
local note = require "vela.base.note"
local output = require "vela.base.output"
local provenance = require "vela.store.provenance"
local settings = require "vela.base.settings"

local INDEX, INDEX_LABEL = disk.BATCH, "batch 1"

local unnamed = {} ---@type vela.batch.ItemFolder[] those whose names vela chose

---@class vela.batch.ItemFolder
---@field path string
---@field lock vela.core.Lock
---@field checksum string of the batch's identity
---@field is_taken_up boolean whether the items that it holds are used
---@field finished boolean? whether no item is left to do
---@field resumable boolean false at the prompt, where there is no command to run again
---@field full boolean? whether a write has failed
local ItemFolder = {}
ItemFolder.__index = ItemFolder

---@param path string
---@return string[] names
local function items_in(path)
  return list.filter(files.list(path) or {}, function(name) return name:find "^item_%d+%.vela$" end)
end

---@param path string left alone if another vela is using it
local function clear(path)
  local lock <close> = files.lock(path .. "/" .. disk.LOCK)
  if not lock then return end
  for _, name in ipairs(list.join(items_in(path), { INDEX, disk.LOCK })) do os.remove(path .. "/" .. name) end
  os.remove(path)
end

---Makes the folder this batch's, unless it is another's.
---@param path string
---@param facts vela.store.Identity
local function dedicate(path, facts)
  local index = path .. "/" .. INDEX
  local sealed = disk.read(index)
  if sealed then
    local bytes = disk.unseal(sealed, INDEX_LABEL)
    local changed = bytes and provenance.changes(codec.decode(bytes), facts)
    if changed or not bytes then
      fail("%s holds the items of another batch: %s. Name another folder, or remove that one", path,
        changed or INDEX .. " is damaged")
    end
  else
    disk.must("write", index, files.write(index, disk.seal(codec.encode(facts), INDEX_LABEL)))
  end
end

---@param name string? as the user gave it
---@param facts vela.store.Identity
---@return vela.batch.ItemFolder
function ItemFolder.open(name, facts)
  local checksum = identity.checksum(facts)
  local path = output.locate(name or ("vela-batch-%.12s"):format(checksum))
  local lock = disk.claim(path, dedicate, facts)
  local is_wanted, obstacle, kept = name ~= nil or settings.resume, identity.obstacle(facts), #items_in(path)
  if kept > 0 and obstacle then
    note("%s, so the %d items that one finished run again", obstacle, kept)
  elseif kept > 0 and not is_wanted then
    note("without --resume, the %d items that an earlier run finished run again; until then they are kept", kept)
  elseif kept == 0 and is_wanted and not name then
    note "no items are kept of a batch just like this one, so all of them run"
  end
  local folder = setmetatable({ path = path, lock = lock, checksum = checksum, is_taken_up = is_wanted and not obstacle,
    resumable = not settings.interactive }, ItemFolder)
  if not name then table.insert(unnamed, folder) end
  return folder
end

---@param item integer
---@return string path
---@return string label which ties the file to this batch and this item
function ItemFolder:place(item) return ("%s/item_%d.vela"):format(self.path, item), self.checksum .. item end

---@param item integer
---@return vela.batch.Outcome? outcome nil unless it is wanted, kept and whole
function ItemFolder:get(item)
  local path, label = self:place(item)
  local sealed = self.is_taken_up and disk.read(path)
  local bytes = sealed and disk.unseal(sealed, label)
  return bytes and codec.decode(bytes) or nil
end

---A full disk does not stop the batch, whose results are in memory too.
---@param item integer
---@param outcome vela.batch.Outcome
function ItemFolder:put(item, outcome)
  local path, label = self:place(item)
  local written, cause = files.write(path, disk.seal(codec.encode(outcome), label))
  if written or self.full then return end
  self.full = true
  io.stderr:write(("vela: cannot write %s: %s; the batch goes on, but may not keep its items\n"):format(path, cause))
end

---Called as the script or an item ends. Until then a finished batch is kept too, as a later step may yet be killed.
---@param succeeded boolean
function ItemFolder.tidy(succeeded)
  for _, folder in ipairs(unnamed) do
    local count = #items_in(folder.path)
    folder.lock:close()
    if count == 0 or succeeded and folder.finished or not folder.resumable then
      clear(folder.path)
    else
      io.stderr:write(("vela: %d finished items are kept in %s; `vela --resume ...` takes them up\n"):format(count,
        folder.path))
    end
  end
end

---Called in a worker, which must not keep the folder locked, nor tidy its parent's.
---@param folder vela.batch.ItemFolder? its parent's
function ItemFolder.enter_worker(folder)
  unnamed = {}
  if folder then folder.lock:close() end
end

function ItemFolder:__close() self.lock:close() end

return ItemFolder
