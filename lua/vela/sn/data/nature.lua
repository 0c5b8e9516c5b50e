-- What a catalogue knows of itself. A table of supernovae keeps it as `meta.nature`, for the likelihoods to use.

local list = require "vela.base.list"
local marks = require "vela.base.marks"

---@alias vela.Cuts table<string, number[]|string[]> `{ lo, hi }` in observed c and x1, or the columns that hold those

---@class (private) vela.Nature
---@field cuts? vela.Cuts
---@field calibrator_cuts? vela.Cuts those that replace them for the calibrators
---@field z_error? string|false the column of each redshift's measurement error, without peculiar velocities
---@field included? vela.Included which a likelihood takes out
---@field holds? table<string, true> the options of `hubble_flow` whose scatter its errors hold for good
---@field limits? { surveys: string[], depth: number[], softness: number[] } first guesses at its magnitude limits
---@field has_survey_limits? boolean whether the limits of data/limits.lua shaped it, by its column `surveys`
---@field contamination? string|false the column that says how likely each row is to be a type Ia, or not to be one

---What `var_mB` holds beyond the error of the light-curve fit.
---@class (private) vela.Included
---@field lensing number in mag for a unit of z
---@field sigma_v number in km/s
---@field sample string the column that picks a row's `scatter`
---@field scatter number[] in mag

local nature = {
  CLASSIFIER = "PROB_SNNV19", -- the chance of a type Ia by the light curve alone; −9 for one with a spectrum
  POSTERIOR = "PROBCC_BEAMS", -- the chance of another type, once the Hubble residual has been counted
}

local SALT2_CUTS = { c = { -0.3, 0.3 }, x1 = { -3, 3 } }

-- Each is known by columns that no other has, or, once those are dropped, by the checksum of its file.
local PANTHEON_PLUS = {
  columns = { "USED_IN_SH0ES_HF" },
  files = { "1cb0fc379ef066afdc2ffd1857681cc478024570d8a3eba284fb645775198cf8" },
  nature = { cuts = SALT2_CUTS, calibrator_cuts = { c = { -0.15, 0.15 } }, has_survey_limits = true },
}
local DES = {
  columns = { "PROBCC_BEAMS", "PROB_SNNV19" },
  files = { "80e081d13145a7ee66730b59826ed83e6414087fd1e26a5a206a196f650f02c5",
    "45ad71f8470eaecfe2b386699ef66b26b0717c50f445d5f32941988d32c75388" },
  nature = { cuts = SALT2_CUTS },
}
local JLA = {
  columns = { "dmb", "3rdvar", "set" },
  files = { "3692c229c4594be7a3b8b85a7535ffc26507ac894424d0b97485525bd24788ef" },
  -- The samples are SNLS, SDSS, nearby and HST. Each scatter is the floor of its dmb, less the other two parts.
  nature = { cuts = SALT2_CUTS,
    included = { lensing = 0.055, sigma_v = 150, sample = "set", scatter = { 0.08, 0.108, 0.134, 0.1 } } },
}

-- Not zHDERR, which holds peculiar velocities too.
local COLUMNS = { z_error = { "z_err", "zCMBERR", "zHELERR", "redshift_err" },
  contamination = { nature.CLASSIFIER, nature.POSTERIOR } }

---@param rows vela.Table
---@return vela.Nature?
local function of_release(rows)
  if rows.meta.release then return PANTHEON_PLUS.nature end
  local file = (rows.meta.sources or {})[1] or {}
  local found = list.find({ PANTHEON_PLUS, DES, JLA }, function(release)
    local lacking = list.find(release.columns, function(name) return not rows:has(name) end)
    return not lacking or list.contains(release.files, file.sha256)
  end)
  return found and found.nature
end

---@param rows vela.Table a catalogue
---@param columns table<string, vela.Column> those of its supernovae
---@return boolean whether the release lists every one of the calibrators as such
local function are_released(rows, columns)
  local released = columns.IS_CALIBRATOR or rows._columns.calibrator or {}
  for i = 1, #(columns.calibrator or {}) do
    if columns.calibrator[i] and released[i] ~= 1 and released[i] ~= true then return false end
  end
  return true
end

---A column counts whenever it was added. One that has been lost is not replaced by a lesser one, and `false` states
---that a mock was drawn without the fact.
---@param known vela.Nature
---@param rows vela.Table
---@return vela.Nature
local function with_columns(known, rows)
  local found = list.merged(known)
  for fact, names in pairs(COLUMNS) do
    local best = list.find(names, function(name) return name == known[fact] or rows:has(name) end)
    if known[fact] ~= false then found[fact] = best or known[fact] end
  end
  return found
end

---@param rows vela.Table a catalogue
---@param columns table<string, vela.Column> those of its supernovae
---@return vela.Nature
function nature.of_catalogue(rows, columns)
  local stated = list.merged(rows.meta.nature or of_release(rows))
  if not rows.meta.nature and marks.has(rows.marks, marks.SIMULATED) then stated.has_survey_limits = nil end
  stated.z_error = list.find(COLUMNS.z_error, function(name) return rows:has(name) end) or stated.z_error
  if not are_released(rows, columns) then stated.calibrator_cuts = nil end
  return with_columns(stated, rows)
end

---@param sne vela.Table one row a supernova; one from a file that kept no `meta` is recognised anew
---@param edition? integer of the likelihood that asks
---@return vela.Nature
function nature.of(sne, edition)
  local known = sne.meta.nature or nature.of_catalogue(sne, sne._columns)
  if edition ~= 1 then return with_columns(known, sne) end
  if sne.meta.nature then return known end
  known.contamination = sne:has(nature.POSTERIOR) and nature.POSTERIOR or nil
  return known
end

return nature
