-- Replaces a set of files in a folder all at once, and leaves whatever else is there alone.
--
-- The new files are written to STAGING, and renaming that to READY commits them. They are then moved into place, the
-- manifest last. A reader looks in READY first, and the next writer finishes what a killed one began. This needs only
-- rename, so it holds on a cluster's file systems too.

local digest = require "vela.core.digest"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

local folder = {}

local STAGING, READY = "/.vela-staging", "/.vela-ready"
local MOST_READS = 1000
local MANIFEST, HEADING = disk.MANIFEST, "# Files that vela wrote."

---@param text string?
---@return table<string, string>? checksums by file name
local function parse_manifest(text)
  if not text or text:sub(1, #HEADING) ~= HEADING then return nil end
  local checksums = {}
  for checksum, name in text:gmatch "\n(%x+)  (%w[%w_.]*)%f[\r\n]" do checksums[name] = checksum end
  return checksums
end

---@param path string
---@param name string
---@return string? text of the file as last committed
function folder.read(path, name) return disk.read(path .. READY .. "/" .. name) or disk.read(path .. "/" .. name) end

---@param path string
---@return table<string, string>? checksums by file name; nil without a manifest
function folder.manifest(path) return parse_manifest(folder.read(path, MANIFEST)) end

---All the files of one save. A writer may replace them meanwhile, so a fault counts only if the manifest stood still.
---@param path string
---@return table<string, string> contents by name, of those that match their checksums
---@return table<string, string> faults what is wrong with the others, and with the manifest
function folder.snapshot(path)
  local contents, faults, before
  for _ = 1, MOST_READS do
    local text = folder.read(path, MANIFEST)
    local checksums = parse_manifest(text)
    contents, faults = {}, { [MANIFEST] = not checksums and "is unreadable" or nil }
    for name, checksum in pairs(checksums or {}) do
      local content = folder.read(path, name)
      if content and digest.sha256(content) == checksum then
        contents[name] = content
      else
        faults[name] = content and "does not match its checksum" or "is missing"
      end
    end
    if not next(faults) or before == (text or "") then break end
    before = text or ""
  end
  return contents, faults
end

---@param path string
---@param name string
local function move_in(path, name)
  disk.must("write", path .. "/" .. name, os.rename(path .. READY .. "/" .. name, path .. "/" .. name))
  disk.must("write in", path, files.sync(path))
end

---Moves committed files into place. The old ones all go first, so that no other program finds the two mixed.
---@param path string
local function install(path)
  local new = parse_manifest(disk.read(path .. READY .. "/" .. MANIFEST))
  if new then
    local installed = parse_manifest(disk.read(path .. "/" .. MANIFEST)) or {}
    for _, name in ipairs(list.keys(installed)) do
      local old = path .. "/" .. name
      if files.kind(old) and (not new[name] or files.kind(path .. READY .. "/" .. name)) then
        disk.must("remove", old, os.remove(old))
      end
    end
    for _, name in ipairs(list.keys(new)) do
      if files.kind(path .. READY .. "/" .. name) then move_in(path, name) end
    end
    move_in(path, MANIFEST)
  end
  os.remove(path .. READY)
end

---@param path string
---@param is_reserved fun(name: string): any
local function protect_users_files(path, is_reserved)
  local checksums = folder.manifest(path)
  for _, name in ipairs(disk.names(path)) do
    local checksum = checksums and checksums[name]
    if checksum and checksum ~= digest.sha256(disk.read(path .. "/" .. name) or "") then
      fail("%s/%s has been changed since vela wrote it; move it away, or save in another folder", path, name)
    elseif not checksum and (is_reserved(name) or name == MANIFEST and not checksums) then
      fail("%s/%s is not a file that vela wrote; move it away, or save in another folder", path, name)
    end
  end
end

---@class vela.store.Contents
---@field files table<string, fun(): string> what makes each file, by name
---@field is_reserved fun(name: string): any whether a name is one that such a set of files may have
---@field marks string[] for the manifest

---@param path string
---@param contents vela.store.Contents
local function stage(path, contents)
  local staging, manifest = path .. STAGING, { marks.heading(HEADING, contents.marks) }
  disk.must("write in", path, files.make_folders(staging))
  for _, name in ipairs(list.keys(contents.files)) do
    local text = contents.files[name]()
    disk.must("write", path .. "/" .. name, files.write(staging .. "/" .. name, { text }))
    manifest[#manifest + 1] = ("%s  %s\n"):format(digest.sha256(text), name)
  end
  disk.must("write", path .. "/" .. MANIFEST, files.write(staging .. "/" .. MANIFEST, manifest))
  disk.must("write in", path, os.rename(staging, path .. READY))
  disk.must("write in", path, files.sync(path))
end

---@param path string
---@param contents vela.store.Contents
function folder.write(path, contents)
  local is_new = not files.kind(path)
  local _ <close> = disk.claim(path, install)
  protect_users_files(path, contents.is_reserved)
  disk.discard(path .. STAGING)
  local staged, problem = pcall(stage, path, contents)
  if staged then return interrupt.defer(install, path) end
  disk.discard(path .. STAGING)
  if is_new then
    os.remove(path .. "/" .. disk.LOCK)
    os.remove(path)
  end
  error(problem, 0)
end

return folder
