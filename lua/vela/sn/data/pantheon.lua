-- Where the Pantheon+ release comes from: VELA_DATA, the user's cache, or the stand-in.

local releases = require "vela.sn.data.releases"
local settings = require "vela.base.settings"
local reading = require "vela.table.read"

local RELEASE = releases.named "pantheon_plus"

local release = {
  CATALOGUE = RELEASE.files[1].name,
  COVARIANCE = RELEASE.files[2].name,
  LADDER_COVARIANCE = "Pantheon+SH0ES_STAT+SYS_ladder.cov",
}

---@return vela.Table
function release.rows()
  if settings.simulated then return require("vela.sn.data.stand_in").release().rows end
  return reading.read(releases.find(RELEASE, release.CATALOGUE))
end

---@return vela.Matrix covariance of m_b_corr, for all the rows or for those of the distance ladder
---@return table? source its file's path and checksum
function release.covariance()
  if settings.simulated then return require("vela.sn.data.stand_in").release().covariance() end
  local path = releases.find(RELEASE, release.COVARIANCE, release.LADDER_COVARIANCE)
  local covariance, source = require("vela.table.covariance").read(path, { kind = "total" })
  return covariance, source
end

return release
