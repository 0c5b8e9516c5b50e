-- Published measurements of baryon acoustic oscillations.

local check = require "vela.base.check"
local read = require("vela.table.read").read
local releases = require "vela.sn.data.releases"
local settings = require "vela.base.settings"

local NAMES = { "desi_dr2" }

---@param name any
---@return vela.Table
local function bao(name)
  if check.text(name, "the name of a release of BAO") ~= NAMES[1] then check.unknown("release of BAO", name, NAMES) end
  if settings.simulated then return require("vela.sn.data.stand_in.cosmos").bao() end
  local release = releases.named(name)
  return read(releases.find(release, release.files[1].name), { names = { "z", "value", "quantity" } })
    :with_covariance(releases.find(release, release.files[2].name), { kind = "total" })
end

return bao
