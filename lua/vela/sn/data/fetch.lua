-- `vela fetch`: downloads the Pantheon+ release into the user's cache.

local digest = require "vela.core.digest"
local fail = require "vela.base.fail"
local note = require "vela.base.note"
local output = require "vela.base.output"
local process = require "vela.host.process"
local release = require "vela.sn.data.release"
local worker = require "vela.host.worker"

local ADDRESS = "https://raw.githubusercontent.com/PantheonPlusSH0ES/DataRelease/"
  .. "c447f0fea703fcd0fff57de5000947b5ca81286b/Pantheon%2B_Data/4_DISTANCES_AND_COVAR"
local BLOBS = {
  [release.CATALOGUE] = "cce857db0c15e9ce7a0e0ce77452b6ff62af969a",
  [release.COVARIANCE] = "d1a1498154e7ba826df14bdbef35ebcb7f5efba1",
}
local TRIES = 3
-- curl's statuses for a connection that was made and then broke.
local BROKEN = { [16] = true, [18] = true, [35] = true, [52] = true, [55] = true, [56] = true, [92] = true }

---@param bytes string
---@return string id the one that git gives a file
local function blob_id(bytes) return digest.sha1(("blob %d\0"):format(#bytes) .. bytes) end

---@param path string
---@param blob string
---@return boolean
local function is_intact(path, blob)
  local file <close> = io.open(path, "rb")
  return file ~= nil and blob_id(file:read "a" or "") == blob
end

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
  local found = blob_id(result.out)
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
---@param names? string[] both files unless given
---@param blobs? table<string, string> their git blob ids, the release's unless given
local function fetch(names, blobs)
  local folder = release.cache() or fail "there is no cache to download into: set HOME or XDG_CACHE_HOME"
  local address = (os.getenv "VELA_MIRROR" or ""):match "^(.-[^/])/*$" or ADDRESS
  for _, name in ipairs(names or { release.CATALOGUE, release.COVARIANCE }) do
    local path, blob = folder .. "/" .. name, (blobs or BLOBS)[name]
    if not is_intact(path, blob) then output.write(path, download(address .. "/" .. name:gsub("%+", "%%2B"), blob)) end
    print(path)
  end
end

return fetch
