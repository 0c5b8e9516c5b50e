-- The tables, covariances, fits and modules that an item reads. Its kept result is stale once one of them changes.

local digest = require "vela.core.digest"
local disk = require "vela.base.disk"
local list = require "vela.base.list"
local saved = require "vela.store.saved"
local source = require "vela.core.source"

local inputs = {}

local READERS = {
  { module = source, name = "text", suffix = "" },
  { module = source, name = "covariance", suffix = "" },
  { module = saved, name = "read", suffix = "/" .. saved.DRAWS },
}

---@param path string
---@return string checksum empty when there is no file to read
local function checksum_of(path)
  local readable, text = pcall(disk.read, path)
  return readable and text and digest.sha256(text) or ""
end

---For a worker: notes the files that are read from now on.
---@return fun(): table<string, string> checksums by path, of those and of the modules loaded
function inputs.watch()
  local checksums = {}
  for _, reader in ipairs(READERS) do
    local read = reader.module[reader.name]
    reader.module[reader.name] = function(path, ...)
      local file = path .. reader.suffix
      checksums[file] = checksums[file] or checksum_of(file)
      return read(path, ...)
    end
  end
  return function()
    for name in pairs(package.loaded) do
      local path = not (name .. "."):find "^vela%." and package.searchpath(name, package.path)
      if path then checksums[path] = checksum_of(path) end
    end
    return checksums
  end
end

---@param checksums table<string, string> from `watch`
---@param current table<string, string> those of today's files, filled in as needed
---@return string? path of a file that has changed
function inputs.changed(checksums, current)
  for _, path in ipairs(list.keys(checksums)) do
    current[path] = current[path] or checksum_of(path)
    if current[path] ~= checksums[path] then return path end
  end
end

return inputs
