-- Published Hubble diagrams. No two store their covariance alike.

local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local matrix = require "vela.core.matrix"
local read = require("vela.table.read").read
local releases = require "vela.sn.data.releases"
local settings = require "vela.base.settings"

local NEAREST_Z = 0.01 -- Pantheon+ fits its cosmologies beyond this

---@type table<string, fun(release: vela.Release, with_systematics: boolean): vela.Table>
local READERS = {}

---One image: the redshifts in its first row, the moduli in its first column, and the inverse covariance in the rest.
function READERS.union3(release, with_systematics)
  if not with_systematics then fail "Union3 gives its binned distances with their systematics only" end
  local path = releases.find(release, release.files[2].name)
  local image = read(path)
  local columns = list.map(image:names(), function(name) return image:column(name) end)
  local inner = list.slice(list.numbers(#image), 2, #image)
  local is_bordered = #columns == #image and columns[1][1] == 0 and inner[1]
  local covariance = is_bordered and linalg.invert(matrix.from(columns):take(inner))
    or fail("%s is not Union3's matrix of redshifts, distances and their inverse covariance", path)
  local z = list.map(inner, function(j) return columns[j][1] end)
  return Table.new({ "z", "z_hel", "mu" }, { z = z, z_hel = z, mu = columns[1]:take(inner) },
    { meta = { sources = image.meta.sources, bins_of = release.title, zero_point = "that of Union3's bins" } })
    :with_covariance(covariance)
end

function READERS.pantheon_plus(release, with_systematics)
  local rows = require("vela.sn.data").data.pantheon_plus()
  rows = rows:with { name = require("vela.sn.data.aliases").names(rows), z = rows:column "zHD",
    z_hel = rows:column "zHEL" }
  local function is_far(row) return row.z > NEAREST_Z end
  if with_systematics then return (require("vela.sn.data.pantheon").with_covariance(rows:where(is_far))) end
  return rows:with_covariance(releases.find(release, "Pantheon+SH0ES_STATONLY.cov"), { kind = "total" }):where(is_far)
end

function READERS.des_dovekie(release, with_systematics)
  local rows = read(releases.find(release, release.files[1].name))
  return rows:with_covariance(releases.find(release, with_systematics and "STAT+SYS.npz" or "STATONLY.npz"),
    { kind = "inverse" })
    :with { name = rows:column "CID", z = rows:column "zHD", z_hel = rows:column "zHEL" }:rename { MU = "mu" }
    :with_meta { zero_point = "that of DES's moduli" }
end

---@param name any
---@param options any
---@return vela.Table
local function hubble_diagram(name, options)
  local reader = READERS[check.text(name, "the name of a Hubble diagram")]
    or check.unknown("Hubble diagram", name, list.keys(READERS))
  options = check.options(options, { "systematics" }, "hubble_diagram")
  local with_systematics = check.flag(options.systematics, "systematics of hubble_diagram")
  local release = releases.named(name)
  local rows = settings.simulated and require("vela.sn.data.stand_in.cosmos").diagram(name)
    or reader(release, with_systematics ~= false)
  return rows:with_meta({ diagram = release.title }, { with_systematics == false and marks.STATISTICAL or nil })
end

return hubble_diagram
