-- Where the Pantheon+ release comes from: VELA_DATA, the user's cache, or the stand-in.

local fail = require "vela.base.fail"
local files = require "vela.core.files"
local settings = require "vela.base.settings"
local reading = require "vela.table.read"

local release = {
  CATALOGUE = "Pantheon+SH0ES.dat",
  COVARIANCE = "Pantheon+SH0ES_STAT+SYS.cov",
  LADDER_COVARIANCE = "Pantheon+SH0ES_STAT+SYS_ladder.cov",
}

---@param name string
---@return string? value nil when empty
local function environment(name)
  local value = os.getenv(name)
  return value ~= "" and value or nil
end

---@return string? folder where `vela fetch` puts the release; nil for a user with no home
function release.cache()
  local home = environment "HOME"
  local cache = (environment "XDG_CACHE_HOME" or ""):match "^/.*" or home and home .. "/.cache"
  return cache and cache .. "/vela/pantheon_plus"
end

---@param ... string the names of files that would each serve, best first
---@return string path
function release.find(...)
  local folders = { environment "VELA_DATA" and environment "VELA_DATA" .. "/pantheon_plus" }
  folders[#folders + 1] = release.cache()
  for _, folder in ipairs(folders) do
    for _, name in ipairs { ... } do
      if files.kind(folder .. "/" .. name) == "file" then return folder .. "/" .. name end
    end
  end
  fail("the Pantheon+ file %s is missing (looked in %s). Run `vela fetch` to download it, or set VELA_DATA to a folder "
    .. "that holds pantheon_plus/%s; or run with --simulated to use a stand-in", ...,
    #folders > 0 and table.concat(folders, " and ") or "no folder: neither VELA_DATA nor HOME is set", ...)
  return ""
end

---@return vela.Table
function release.rows()
  if settings.simulated then return require("vela.sn.data.stand_in").release().rows end
  return reading.read(release.find(release.CATALOGUE))
end

---@return vela.Matrix covariance of m_b_corr, for all the rows or for those of the distance ladder
---@return table? source its file's path and checksum
function release.covariance()
  if settings.simulated then return require("vela.sn.data.stand_in").release().covariance() end
  local path = release.find(release.COVARIANCE, release.LADDER_COVARIANCE)
  local covariance, source = require("vela.table.covariance").read(path, { kind = "total" })
  return covariance, source
end

return release
