-- Supernova catalogues, Hubble diagrams, BAO and host distances. The work is loaded on first use.

local Table = require "vela.table.table"
local check = require "vela.base.check"
local list = require "vela.base.list"
local note = require "vela.base.note"
local reading = require "vela.table.read"
local releases = require "vela.sn.data.releases"
local settings = require "vela.base.settings"

local verbs = {}

local data = {}

---The Pantheon+SH0ES catalogue as released, one row a light curve. It is read from VELA_DATA, or else from the cache
---that `vela fetch` fills; with `--simulated` it is the stand-in.
---@return vela.Table
function data.pantheon_plus()
  local rows = require("vela.sn.data.pantheon").rows()
  local identity = require("vela.sn.data.aliases").identify(require("vela.sn.data.fields").new(rows), true)
  return rows:with_meta { release = true, catalogue = identity.catalogue, placeholders = { HOST_LOGMASS = 7 } }
end

---The 2087 supernovae of Union3 (Rubin et al. 2023), one a row, with their `survey`. The table knows its 517
---systematics, its 25 magnitude limits, its cut in colour, and that its errors hold lensing and peculiar velocities.
---It is read from VELA_DATA, or else from the cache that `vela fetch union3` fills.
---@param options? vela.Union3Options
---@return vela.Table
function data.union3(options) return require "vela.sn.data.union3"(options) end

---The 932 supernovae of ZTF DR2's volume-limited sample (Rigault et al. 2025), one a row, with `sn_type`, `sub_type`,
---and their hosts' `log_mass`, `host_colour` and `local_colour`, each with an `_err`. The table knows its cuts and its
---zero point. It is read from VELA_DATA, or else from the cache that `vela fetch ztf_dr2` fills.
---@return vela.Table
function data.ztf_dr2() return require "vela.sn.data.ztf"():supernovae() end

---@class vela.HubbleDiagramOptions
---@field systematics? boolean false gives the statistical errors only, and marks every result so

---A published Hubble diagram with its full covariance, for `vela.likelihood.distances`. It has the columns `z`,
---`z_hel`, and `mu` or `m_b_corr`. It is read from VELA_DATA, or else from the cache that `vela fetch NAME` fills.
---@param name "union3"|"pantheon_plus"|"des_dovekie" Union3's 22 bins, Pantheon+ beyond z = 0.01, or DES-Dovekie
---@param options? vela.HubbleDiagramOptions
---@return vela.Table
function data.hubble_diagram(name, options) return require "vela.sn.diagram.releases"(name, options) end

---Published BAO distances with their covariance, as a table `z value quantity` for `vela.likelihood.bao`. It is read
---from VELA_DATA, or else from the cache that `vela fetch desi_dr2` fills.
---@param name "desi_dr2"
---@return vela.Table
function data.bao(name)
  name = check.text(name, "the name of a release of BAO")
  if name ~= "desi_dr2" then check.unknown("release of BAO", name, { "desi_dr2" }) end
  if settings.simulated then return require("vela.sn.data.stand_in.cosmos").bao() end
  local release = releases.named(name)
  return reading.read(releases.find(release, release.files[1].name), { names = { "z", "value", "quantity" } })
    :with_covariance(releases.find(release, release.files[2].name), { kind = "total" })
end

---The releases that `vela fetch` can download, a row for each file: `release credit repository commit file blob`.
---@return vela.Table
function data.releases()
  local rows = list.flatten(list.map(releases.ALL, function(release)
    return list.map(release.files, function(file)
      return list.merged(release, { release = release.name, file = file.name, blob = file.blob })
    end)
  end))
  return Table._of_rows({ "release", "credit", "repository", "commit", "file", "blob" }, rows)
end

---The Cepheid distances of the 37 SH0ES hosts (Riess et al. 2022), as a table `host supernovae mu sigma` with their
---covariance; with `--simulated`, those of the stand-in.
---@return vela.Table
function data.cepheid_hosts() return require("vela.sn.data.hosts").cepheids() end

---A hundred published distances of 47 supernova hosts, by six methods (Casertano et al. 2026), a row for each
---measurement and with their covariance. Choose rows by `method` or `source`, and hand them to `vela.data.hosts`.
---@return vela.Table distances `host supernovae method source mu sigma sigma_zero_point sigma_own`
function data.host_distances() return require("vela.sn.data.hosts").measurements() end

---@class vela.HostsOptions
---@field shared_error? number an error (mag) common to all hosts, added to each one's own `sigma`; 0 for none
---@field group? string|string[] the columns that put rows in groups; `method` and `source`, if the table has them
---@field group_error? string|number an error (mag) that the rows of a group share too, or its column;
---`sigma_zero_point`, if the table has it
---@field covariance? vela.Matrix|string|number[][] instead, the total covariance (mag²), or the path of its file

---Host distances of your own, such as TRGB or JWST ones, to use in place of `cepheid_hosts()`. Several rows of one
---host are combined, and `meta.agreement` has their `chi2`, `dof` and `p`.
---@param distances vela.Table|string a table or file with the columns `host supernovae mu sigma`
---@param options? vela.HostsOptions how the errors are correlated, unless the table carries a covariance
---@return vela.Table
function data.hosts(distances, options) return require("vela.sn.data.hosts").new(distances, options) end

---Stacks tables of supernovae that share a zero point. A supernova that is in several is kept from the first, and
---`meta.overlap` lists the rest. The column `catalogue` numbers the tables.
---@param tables vela.Table[] each from `:supernovae()`
---@return vela.Table
function data.combine(tables) return require "vela.sn.data.combine"(tables) end

---Every option but the first three names a column that vela would not find by itself.
---@class vela.CatalogueOptions
---@field hosts? vela.Table makes the supernovae in these hosts the calibrators, in place of the file's own
---@field zero_point? number mB + 2.5 log10 x0, to derive mB (10.635), or to state that of a file without x0
---@field aliases? boolean false never takes two names for one supernova
---@field name? string the identifier
---@field survey? string the survey of each row
---@field z? string the redshift of the distance integral
---@field z_hel? string the heliocentric redshift
---@field mB? string the peak magnitude
---@field x0? string the amplitude, from which mB is derived
---@field x1? string the stretch
---@field c? string the colour
---@field mB_err? string the error of mB
---@field x0_err? string the error of x0
---@field x1_err? string the error of x1
---@field c_err? string the error of c
---@field var_mB? string the variance of mB
---@field var_x1? string the variance of x1
---@field var_c? string the variance of c
---@field cov_mB_x1? string|0 the covariance of mB and x1, or 0 to assume none
---@field cov_mB_c? string|0 that of mB and c
---@field cov_x1_c? string|0 that of x1 and c
---@field cov_x0_x1? string|0 that of x0 and x1
---@field cov_x0_c? string|0 that of x0 and c
---@field calibrator? string 1 or true for a calibrator
---@field host? string the host's name
---@field log_mass? string log10 of the host's stellar mass
---@field ra? string right ascension in degrees
---@field dec? string declination in degrees
---@field peak? string the peak date in days

---Makes one row a supernova: finds second names, repairs covariances and merges duplicates. Knows the columns of
---Pantheon+, SNANA, JLA, DES and ZTF DR2 files, and says what it did; `audit` has the details.
---@param self vela.Table
---@param options? vela.CatalogueOptions
---@return vela.Table supernovae `name z z_hel mB x1 c`, their covariances, `calibrator host log_mass surveys` and more
function verbs.supernovae(self, options)
  local supernovae, notes = require "vela.sn.data.supernovae"(self, options)
  for _, text in ipairs(notes) do note("%s", text) end
  return supernovae
end

---Says what was merged, repaired, missing or suspect in this table's supernovae. Print it, or use its fields, each a
---table: `aliases namesakes merged repaired missing_mass placeholder_mass mass_conflicts`.
---@param self vela.Table
---@return vela.Audit
function verbs.audit(self)
  local supernovae = self.meta.audit and self or require "vela.sn.data.supernovae"(self:without_covariance())
  return require("vela.sn.data.audit")._of(supernovae)
end

return { data = data, verbs = verbs }
