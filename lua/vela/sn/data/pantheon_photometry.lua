-- The light curves of Pantheon+, with each survey's filters and settings, and the variants of their calibration.

local Photometry = require "vela.sn.photometry.photometry"
local Salt = require "vela.sn.photometry.salt"
local Survey = require "vela.sn.photometry.survey"
local check = require "vela.base.check"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local filters = require "vela.sn.photometry.filters"
local list = require "vela.base.list"
local nature = require "vela.sn.data.nature"
local read = require "vela.sn.photometry.read"
local reading = require "vela.table.read"
local releases = require "vela.sn.data.releases"

local release = {}

local RELEASE = releases.named "pantheon_plus_photometry"
local RETRAININGS, WEIGHT, VARIANT = 9, 0.3, "calibration."

-- The release does not publish its settings. These were inferred from its counts of points, its errors and its χ².
-- `section` is a survey's name in ALL.fitopts, and `trained` its names in the INFO of a retraining. Some of HST's rows
-- have a stray value beyond their `width`.
local FOLDERS = {
  { "JLA2014_SNLS_DS17", { 4 }, "SNLS_v6_1", section = "SNLS", trained = { "SNLS" } },
  { "CSPDR3_anthony", { 5 }, "CSPDR3_v6_1", section = "CSP", trained = { "CSP" }, skip = { "u" } },
  { "CSP_data2", { 5 }, "CSPDR3_v6_1", section = "CSP", trained = { "CSP" }, skip = { "u" }, floor = 0.02 },
  { "DES3YR_DES_COMBINED_TEXT", { 10 }, "DES_3yr_v6_1", section = "DES", window = { -20, 60 } },
  { "Pantheon_PS1MD", { 15 }, "PS1_v6_1", section = "PS1MD", floor = 0.015, clip = 10 },
  { "ASASSN", { 18 }, "ASASSN_v6_1", section = "ASASSN", floor = 0.01 },
  { "PS1s_LOWZ_JRK07_NOCFA_DS15", { 50 }, "Land2", section = "LOWZ", skip = { "U" } },
  { "LOSS", { 51 }, "KAIT_Stahl_v6_1", section = "KAIT" },
  { "SWIFT", { 56 }, "SWIFT_v6_1", section = "SWIFT", skip = { "U", "N", "W", "X" } },
  { "KAIT_DS15", { 57 }, "KAIT_Mo_v6_1", section = "KAITM", skip = { "c", "g" } },
  { "PS1_LOWZ_COMBINED_TEXT_DS17", { 61, 62, 65, 66 }, "PS1_CFA_COMBINED_v6_1", section = "PS1_LOWZ_COMBINED",
    trained = { "CFA1", "CFA2" }, skip = { "B", "G" } },
  { "CfA3_DJ20", { 63, 64 }, "PS1_CFA_COMBINED_v6_1", section = "PS1_LOWZ_COMBINED", trained = { "CFA3S", "CFA3K" },
    skip = { "a", "f" } },
  { "PS1_HST_COMBINED_TEXT_DS17", { 100, 101, 106 }, "PS1_HST_COMBINED_ADAMRECAL", dust = "cardelli", width = 7 },
  { "Foundation_DJ17", { 150 }, "Foundation_v6_1", section = "FOUNDATION", floor = 0.015,
    window = { -math.huge, math.huge } },
}

-- The columns of the release that do not rest on its own fits.
release.CARRIED = { "CID", "IDSURVEY", "zHD", "zHDERR", "zCMB", "zCMBERR", "zHEL", "zHELERR", "CEPH_DIST",
  "IS_CALIBRATOR", "USED_IN_SH0ES_HF", "RA", "DEC", "HOST_RA", "HOST_DEC", "HOST_ANGSEP", "VPEC", "VPECERR", "MWEBV",
  "HOST_LOGMASS", "HOST_LOGMASS_ERR" }

---@param k integer 0 for the nominal surface
---@return string path
local function info_of(k)
  return releases.find(RELEASE, ("3_SALT2/SALT2_B21trained_withsys/SALT2.MODEL%03d/SALT2.INFO"):format(k))
end

---@return table<string, vela.Variant>
local function retrainings()
  local found = {}
  for k = 1, RETRAININGS do
    found[VARIANT .. k] = { model = info_of(k):match "^(.*)/", weight = WEIGHT, is_released = true }
  end
  return found
end

local surface

---@return vela.Salt
function release.salt()
  surface = surface
    or Salt._new(list.merged(Salt._read(info_of(0):match "^(.*)/"), { name = "of Pantheon+", variants = retrainings }))
  return surface
end

---Every listed shift counts, also where a key is repeated.
---@param options string the survey's part of ALL.fitopts
---@param trained string? its name in the retraining's INFO
---@param k integer
---@return vela.Variant
local function shifts_of(options, trained, k)
  local shifts = { zero_point = {}, wavelength = {} }
  local function add(field, band, shift) shifts[field][band] = (shifts[field][band] or 0) + shift end
  local entry = (options .. "cal_"):match(("cal_%d:(.-)cal_"):format(k)) or ""
  for key, field in pairs { MAGOBS_SHIFT_ZP = "zero_point", FILTER_LAMSHIFT = "wavelength" } do
    for listed in entry:gmatch(key .. " +'(.-)'") do
      for band, shift in listed:gmatch "(%S+) +(%S+)" do add(field, band, tonumber(shift)) end
    end
  end
  local info = trained and disk.read(info_of(k)) or ""
  for key, band, shift in info:gmatch(("\n(%%u+)SHIFT: +%s +(%%S) +(%%S+)"):format(trained)) do
    -- MAGSHIFT is added to the standard's magnitude, which makes the supernovae brighter.
    if key == "MAG" then add("zero_point", band, -tonumber(shift)) else add("wavelength", band, tonumber(shift)) end
  end
  return shifts
end

---@param options any
---@return table<integer, vela.SurveySettings> changes by IDSURVEY
function release.changes(options)
  options = check.options(options, list.join({ "surveys" }, Survey.SETTINGS), "the photometry of Pantheon+")
  local ids, changes = list.flatten(list.map(FOLDERS, function(folder) return folder[2] end)), {}
  local by_survey = check.options(options.surveys, { "[10]" }, "surveys")
  for id in pairs(by_survey) do
    if not list.contains(ids, id) then fail("there is no survey %d: they are %s", id, table.concat(ids, ", ")) end
  end
  for _, id in ipairs(ids) do
    changes[id] = list.merged(options, check.options(by_survey[id], Survey.SETTINGS, "survey " .. id))
  end
  return changes
end

---Only the pinned files are read, so that a copy of the whole release gives the same.
---@param folder table
---@return vela.Found[]
local function read_folder(folder)
  local found, ignore, prefix = {}, nil, ("1_DATA/photometry/%s/"):format(folder[1])
  for _, file in ipairs(RELEASE.files) do
    local path = file.name:sub(1, #prefix) == prefix and releases.find(RELEASE, file.name)
    if path and path:find "%.IGNORE$" then
      ignore = path
    elseif path and not path:find "%.LIST$" then
      table.insert(found, read.file(path, nil, folder.width)[1])
    end
  end
  if ignore then read.ignore(ignore, found) end
  return found
end

---@param options? vela.PhotometryOptions
---@return vela.Photometry
function release.photometry(options)
  local changes = release.changes(options)
  local rows = reading.read(releases.find(RELEASE, "4_DISTANCES_AND_COVAR/Pantheon+SH0ES.dat"))
  local fitopts = "\n" .. disk.read(releases.find(RELEASE, "3_SALT2/CALIB_fitopts/ALL.fitopts")):gsub("#[^\n]*", "")
  local sources, by_key = list.join(rows.meta.sources), {}
  for _, folder in ipairs(FOLDERS) do
    local kcor = releases.find(RELEASE, ("2_CALIBRATION/SNANA_kcor/kcor_%s.fits"):format(folder[3]))
    local passbands, found = filters.read(kcor, sources), read_folder(folder)
    local section = folder.section and (fitopts .. "\nEND"):match(("\n%s:(.-)\n%%S"):format(folder.section)) or ""
    for i, id in ipairs(folder[2]) do
      local survey = Survey.new(id, passbands, list.merged(folder, changes[id]))
      for k = 1, RETRAININGS do survey.shifts[VARIANT .. k] = shifts_of(section, (folder.trained or {})[i], k) end
      for _, curve in ipairs(found) do
        by_key[id .. " " .. read.key(curve.row.CID)] = list.merged(curve, { survey = survey })
      end
    end
  end
  local matched = {}
  for _, row in rows:select(release.CARRIED):rows() do
    local curve = by_key[row.IDSURVEY .. " " .. read.key(row.CID)]
    if curve then matched[#matched + 1] = list.merged(curve, { row = list.merged(row) }) end
  end
  return Photometry._new(matched, function(curve) return curve.survey end, { names = release.CARRIED,
    meta = { sources = sources, nature = nature.of(rows), placeholders = { HOST_LOGMASS = 7 } },
    usual_model = release.salt })
end

return release
