-- What a catalogue knows of itself. A table of supernovae keeps it as `meta.nature`, for the likelihoods to use.

local list = require "vela.base.list"

---@alias vela.Cuts table<string, number[]|string[]> `{ lo, hi }` in observed c and x1, or the columns that hold those

---@class (private) vela.Nature
---@field cuts? vela.Cuts
---@field calibrator_cuts? vela.Cuts those that replace them for the calibrators
---@field z_error? string the column of each redshift's measurement error, without peculiar velocities
---@field included? vela.Included which a likelihood takes out
---@field holds? table<string, true> the options of `hubble_flow` whose scatter its errors hold for good
---@field limits? { surveys: string[], depth: number[], softness: number[] } first guesses at its magnitude limits
---@field contamination? string the column of each row's probability of being no type Ia supernova

---What `var_mB` holds beyond the error of the light-curve fit.
---@class (private) vela.Included
---@field lensing number in mag for a unit of z
---@field sigma_v number in km/s
---@field sample string the column that picks a row's `scatter`
---@field scatter number[] in mag

local SALT2_CUTS = { c = { -0.3, 0.3 }, x1 = { -3, 3 } }

-- Each is known by columns that no other has, or, once those are dropped, by the checksum of its file.
local PANTHEON_PLUS = {
  columns = { "USED_IN_SH0ES_HF" },
  files = { "1cb0fc379ef066afdc2ffd1857681cc478024570d8a3eba284fb645775198cf8" },
  nature = { cuts = SALT2_CUTS, calibrator_cuts = { c = { -0.15, 0.15 } } },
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
local Z_ERRORS = { "z_err", "zCMBERR", "zHELERR", "redshift_err" }
local CONTAMINATION = "PROBCC_BEAMS"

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

---@param rows vela.Table a catalogue
---@param columns table<string, vela.Column> those of its supernovae
---@return vela.Nature
local function nature_of(rows, columns)
  local z_error = list.find(Z_ERRORS, function(name) return rows:has(name) end)
  local nature = list.merged(rows.meta.nature or of_release(rows), { z_error = z_error })
  if rows:has(CONTAMINATION) then nature.contamination = CONTAMINATION end
  if not are_released(rows, columns) then nature.calibrator_cuts = nil end
  return nature
end

return nature_of
