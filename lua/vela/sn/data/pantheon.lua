-- Where the Pantheon+ release comes from: VELA_DATA, the user's cache, or the stand-in.

local fail = require "vela.base.fail"
local list = require "vela.base.list"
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

---@param data vela.Table
---@return string[] keys that tell the release's rows apart, whatever has been cut or sorted
local function row_keys(data)
  local surveys = data:column "IDSURVEY"
  return list.map(data:column "CID", function(cid, i) return ("%s in survey %g"):format(cid, surveys[i]) end)
end

---@param data vela.Table rows of the release
---@return vela.Table rows with their part of its covariance
---@return vela.Column distances `CEPH_DIST` as released, whose errors that holds
function release.with_covariance(data)
  local all = release.rows()
  local matrix, source = release.covariance()
  local covered = matrix:size() == #all and all
    or all:where(function(row) return row.IS_CALIBRATOR == 1 or row.USED_IN_SH0ES_HF == 1 end)
  if matrix:size() ~= #covered then
    fail("the covariance in %s has %d rows, but Pantheon+ has %d", assert(source).path, matrix:size(), #all)
  end
  local positions, in_release = list.positions(row_keys(covered)), list.positions(row_keys(all))
  local places = list.map(row_keys(data), function(key)
    if not in_release[key] then fail("%s is not a row of the release, so it has no covariance there", key) end
    return positions[key] or fail("%s is outside the %d-row block of the covariance that is on this machine; "
      .. "`vela fetch` downloads the whole matrix", key, #covered)
  end)
  local sources = list.join(data.meta.sources or {}, { source })
  return data:with_covariance(matrix:take(places)):with_meta { sources = sources },
    covered:column "CEPH_DIST":take(places)
end

return release
