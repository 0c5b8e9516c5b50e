-- Where results go, and the one way that they get there.

local check = require "vela.base.check"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local settings = require "vela.base.settings"

local output = {
  -- True on an MPI rank that only repeats the script to reach a batch: the first rank has written its files already.
  repeating = false,
}

---What a user's path means: a relative one lies under `--out`, and "~/" is the home folder. Under `--out` the
---result is absolute, so that it means the same when it is handed back, to `vela.load` or to a reader.
---@param path string
---@return string
function output.locate(path)
  if check.text(path, "the path") == "" then fail "the path is empty" end
  if path:find("\0", 1, true) then fail "a path cannot hold a zero byte" end
  local home = os.getenv "HOME"
  if home and path:sub(1, 2) == "~/" then return home .. path:sub(2) end
  if path:sub(1, 1) == "/" or settings.out == "." then return path end
  local out = settings.out
  if out:sub(1, 1) ~= "/" then out = disk.must("find", "the current folder", files.current_folder()) .. "/" .. out end
  return out:gsub("/+$", "") .. "/" .. path
end

---Locates `path` and makes the folders above it.
---@param path string
---@return string
function output.path(path)
  path = output.locate(path)
  local parent = path:match "^(.*[^/])/+[^/]+/*$"
  if parent then
    local made, cause = files.make_folders(parent)
    if not made then fail("cannot make the folder %s: %s", parent, cause) end
  end
  return path
end

---Writes a file whole or not at all.
---@param path string as the user gave it, not yet located
---@param text string|string[]
---@return string path where it went
function output.write(path, text)
  if output.repeating then return output.locate(path) end
  path = output.path(path)
  local written, cause = files.write(path, type(text) == "table" and text or { text })
  if not written then fail("cannot write %s: %s", path, cause) end
  return path
end

return output
