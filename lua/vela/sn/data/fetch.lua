-- `vela fetch`: downloads a release into the user's cache.

local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local note = require "vela.base.note"
local output = require "vela.base.output"
local process = require "vela.host.process"
local releases = require "vela.sn.data.releases"
local worker = require "vela.host.worker"

local GITHUB = "https://raw.githubusercontent.com"
local TRIES = 3
-- curl's statuses for a connection that was made and then broke.
local BROKEN = { [16] = true, [18] = true, [35] = true, [52] = true, [55] = true, [56] = true, [92] = true }

---@param path string
---@param blob string
---@return boolean
local function is_intact(path, blob) return releases.blob_id(disk.read(path) or "") == blob end

---@param url string
---@param blob string
---@return string? bytes
---@return string? problem
---@return boolean? passing whether another try may do better; it will not with no network, or no such file
local function try_download(url, blob)
  local result, message = process.run { "curl", "--disable", "--fail", "--silent", "--show-error", "--location",
    "--globoff", "--connect-timeout", "20", "--speed-time", "60", "--max-filesize", "100M", "--url", url }
  if not result then fail("downloading needs curl: %s", message) end
  ---@cast result -nil
  if result.status ~= 0 then
    local busy = result.err:find "error: 5%d%d" or result.err:find "error: 429"
    return nil, ("could not download %s: %s"):format(url, result.err:match "^(.-)%s*$"),
      BROKEN[result.status] or result.out ~= "" or busy ~= nil
  end
  local found = releases.blob_id(result.out)
  if found == blob then return result.out end
  local problem = "%s is not the released file (its git blob id is %s, not %s), and was not kept"
  return nil, problem:format(url, found, blob), true
end

---@param url string
---@param blob string
---@return string bytes
local function download(url, blob)
  if (os.getenv "VELA_OFFLINE" or "0"):match "[^0]" then
    fail("VELA_OFFLINE forbids downloading %s; unset it, set VELA_DATA to a copy, or run with --simulated", url)
  end
  note("downloading %s", url)
  local bytes, problem, passing = try_download(url, blob)
  for seconds = 1, TRIES - 1 do
    if not passing then break end
    note("%s; trying again in %d s", problem, seconds)
    worker.wait({}, 1000 * seconds)
    bytes, problem, passing = try_download(url, blob)
  end
  return bytes or fail("%s", problem)
end

---Files that are already there and intact are left alone.
---@param name? string of the release; Pantheon+ unless given
---@param only? string the one file of it that is wanted
local function fetch(name, only)
  local release = releases.named(name or "pantheon_plus")
  local folder = releases.cache(release) or fail "there is no cache to download into: set HOME or XDG_CACHE_HOME"
  local function escaped(text) return (text:gsub("%+", "%%2B")) end
  local address = (os.getenv "VELA_MIRROR" or ""):match "^(.-[^/])/*$"
    or ("%s/%s/%s%s"):format(GITHUB, release.repository, release.commit, escaped(release.folder))
  for _, file in ipairs(release.files) do
    local path, is_wanted = folder .. "/" .. file.name, not only or only == file.name
    if is_wanted and not is_intact(path, file.blob) then
      output.write(path, download(address .. "/" .. escaped(file.remote or file.name), file.blob))
    end
    if is_wanted then print(path) end
  end
end

return fetch
