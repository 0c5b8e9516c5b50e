-- `vela fetch`: downloads a release into the user's cache.

local Progress = require "vela.base.progress"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local note = require "vela.base.note"
local output = require "vela.base.output"
local process = require "vela.host.process"
local releases = require "vela.sn.data.releases"
local worker = require "vela.host.worker"

local GITHUB = "https://raw.githubusercontent.com"
local CURL = { "curl", "--disable", "--fail", "--silent", "--show-error", "--location", "--globoff",
  "--connect-timeout", "20", "--speed-time", "60", "--max-filesize", "100M" }
local TRIES = 3
local AT_ONCE, BATCH = 8, 64 -- files; a break loses at most one batch
local MOST_PRINTED = 10 -- paths; for more, it prints their folder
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
  local result, message = process.run(list.join(CURL, { "--url", url }))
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
  local bytes, problem, passing = try_download(url, blob)
  for seconds = 1, TRIES - 1 do
    if not passing then break end
    note("%s; trying again in %d s", problem, seconds)
    worker.wait({}, 1000 * seconds)
    bytes, problem, passing = try_download(url, blob)
  end
  return bytes or fail("%s", problem)
end

---@alias vela.Wanted { url: string, path: string, blob: string }

---Keeps the files that arrive whole. The others are left for `download`, which says what is wrong; so are all, by a
---curl too old to work in parallel.
---@param batch vela.Wanted[]
---@param folder string
local function try_together(batch, folder)
  local command = list.join(CURL, { "--fail-early", "--parallel", "--parallel-max", tostring(AT_ONCE) })
  local parts = list.map(batch, function(_, i) return output.path(("%s/.part-%d"):format(folder, i)) end)
  for i, file in ipairs(batch) do command = list.join(command, { "--url", file.url, "--output", parts[i] }) end
  process.run(command)
  for i, file in ipairs(batch) do
    local bytes = disk.read(parts[i]) or ""
    os.remove(parts[i])
    if releases.blob_id(bytes) == file.blob then output.write(file.path, bytes) end
  end
end

---@param missing vela.Wanted[]
---@param folder string
local function download_all(missing, folder)
  if (os.getenv "VELA_OFFLINE" or "0"):match "[^0]" then
    fail("VELA_OFFLINE forbids downloading %s; unset it, set VELA_DATA to a copy, or run with --simulated",
      missing[1].url)
  end
  note("downloading %s%s", missing[1].url, missing[2] and (" and %d more"):format(#missing - 1) or "")
  local progress <close> = Progress.new()
  for first = 1, #missing, BATCH do
    progress:show("fetch", (first - 1) / #missing, ("%d of %d files"):format(first - 1, #missing))
    local batch = list.slice(missing, first, math.min(first + BATCH - 1, #missing))
    if batch[2] then try_together(batch, folder) end
    for _, file in ipairs(batch) do
      if not is_intact(file.path, file.blob) then output.write(file.path, download(file.url, file.blob)) end
    end
  end
end

---Files that are already there and intact are left alone, so it goes on after a break.
---@param name? string of the release; Pantheon+ unless given
---@param only? string the one file of it that is wanted
local function fetch(name, only)
  local release = releases.named(name or "pantheon_plus")
  local folder = releases.cache(release) or fail "there is no cache to download into: set HOME or XDG_CACHE_HOME"
  local function escaped(text) return (text:gsub("%+", "%%2B")) end
  local address = (os.getenv "VELA_MIRROR" or ""):match "^(.-[^/])/*$"
    or ("%s/%s/%s%s"):format(GITHUB, release.repository, release.commit, escaped(release.folder))
  local wanted = list.map(list.filter(release.files, function(file) return not only or only == file.name end),
    function(file)
      return { url = address .. "/" .. escaped(file.remote or file.name), path = folder .. "/" .. file.name,
        blob = file.blob }
    end)
  local missing = list.filter(wanted, function(file) return not is_intact(file.path, file.blob) end)
  if missing[1] then download_all(missing, folder) end
  for _, file in ipairs(#wanted > MOST_PRINTED and { { path = folder } } or wanted) do print(file.path) end
end

return fetch
