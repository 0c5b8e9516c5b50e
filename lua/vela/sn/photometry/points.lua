-- From a table of measurements, under whatever names, to fluxes of one zero point.

local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local points = {}

local ZERO_POINT = 27.5 -- SNANA's, and the fitter's
local PER_MAGNITUDE = 0.4 * math.log(10)
local MAGNITUDES = { -5, 40 } -- outside this, one is a code for a limit or for no measurement
local JULIAN = 2400000.5 -- the Julian date at which MJD begins
local IGNORED_WITHIN = 0.002 -- days

-- The names of SNANA and sncosmo, in lower case, best first.
local SPELLINGS = {
  time = { "mjd", "time", "jd", "mjdobs", "mjd_obs", "date" },
  band = { "band", "flt", "filter", "bandpass" },
  flux = { "flux", "f" },
  flux_err = { "fluxerr", "flux_err", "fluxerror", "flux_error", "fe" },
  zero_point = { "zp", "zpt", "zeropoint", "zero_point" },
  mag = { "mag", "magnitude" },
  mag_err = { "magerr", "mag_err", "magerror", "mag_error", "e_mag", "dmag" },
  system = { "zpsys", "zpmagsys", "magsys" },
}

---@class (private) vela.Points
---@field origin string the file or table, for messages
---@field times vela.Column
---@field bands vela.Column
---@field fluxes vela.Column
---@field errors vela.Column
---@field systems vela.Column?

---@param t vela.Table
---@return table<string, vela.Column> columns by their names in lower case
function points.lowered(t)
  local columns = {}
  for _, name in ipairs(t:names()) do columns[name:lower()] = columns[name:lower()] or t:column(name) end
  return columns
end

---@param t vela.Table
---@param origin string
---@param zero_point? number of its fluxes
---@return vela.Points
function points.of(t, origin, zero_point)
  local columns = points.lowered(t)
  local function spelt(field) return list.find(SPELLINGS[field], function(name) return columns[name] end) end
  local function needed(field, otherwise)
    return spelt(field) or fail("%s has no column for %s (looked for %s, in any case): %s", origin, field,
      table.concat(SPELLINGS[field], ", "), otherwise or "read it with vela.data.read, and :rename that column")
  end
  local function numbers(name)
    if columns[name]:kind() ~= "text" then return columns[name] end
    fail('the column "%s" of %s must hold numbers%s', name, origin, columns[name]:_flaw() or "")
  end
  local found = { origin = origin, times = numbers(needed "time"), bands = columns[needed "band"],
    systems = columns[spelt "system"] }
  if found.times:count() > 0 and found.times:min() > JULIAN then found.times = found.times - JULIAN end
  local are_calibrated, are_magnitudes = columns.fluxcal and columns.fluxcalerr, spelt "mag" and not spelt "flux"
  if zero_point and (are_calibrated or are_magnitudes or spelt "zero_point") then
    fail("%s states its own zero point: leave out zero_point", origin)
  elseif are_calibrated then
    found.fluxes, found.errors = numbers "fluxcal", numbers "fluxcalerr"
  elseif are_magnitudes then
    found.fluxes = numbers(spelt "mag"):map(function(mag)
      return mag > MAGNITUDES[1] and mag < MAGNITUDES[2] and math.exp(PER_MAGNITUDE * (ZERO_POINT - mag)) or 0 / 0
    end)
    found.errors = PER_MAGNITUDE * found.fluxes * numbers(needed "mag_err")
  else
    local fluxes, errors = numbers(needed "flux"), numbers(needed "flux_err")
    local scale = 10 ^ (0.4 * (ZERO_POINT - (zero_point or numbers(needed("zero_point", "give zero_point")))))
    found.fluxes, found.errors = fluxes * scale, errors * scale
  end
  return found
end

---@param all vela.Points
---@param row integer
---@param band string
---@param survey vela.Survey
local function check_system(all, row, band, survey)
  local system, is_ab = all.systems[row], survey.passbands[band].is_ab
  if system and (tostring(system):lower() == "ab") ~= is_ab then
    fail('%s has the band "%s" in the system "%s", but its filter is %s: %s its standard', all.origin, band, system,
      is_ab and "in AB" or "not in AB", is_ab and "give" or "leave out")
  end
end

---@param ignored { time: number, band: string }[]
---@param time number
---@param band string
---@return boolean
local function is_among(ignored, time, band)
  return list.find(ignored, function(own) return own.band == band and math.abs(own.time - time) < IGNORED_WITHIN end)
    ~= nil
end

---@param all vela.Points
---@param rows integer[] those of one light curve
---@param survey vela.Survey
---@param ignored? { time: number, band: string }[]
---@return table curve with `count`, `times`, `filters`, `fluxes` and `errors`
---@return integer unusable how many rows lack a time, a band, a flux or a positive error
function points.curve(all, rows, survey, ignored)
  local kept, places, unusable = {}, {}, 0
  for _, row in ipairs(rows) do
    local time, band, flux, error = all.times[row], all.bands[row], all.fluxes[row], all.errors[row]
    if time and band and flux and error and error > 0 and (time + flux + error) * 0 == 0 then
      band = tostring(band)
      local place = not (ignored and is_among(ignored, time, band)) and survey:place_of(band, all.origin)
      if place and all.systems then check_system(all, row, band, survey) end
      if place then kept[#kept + 1], places[#kept + 1] = row, place end
    else
      unusable = unusable + 1
    end
  end
  local taken = column.new(kept, { kind = "integer" })
  return { count = #kept, filters = column.new(places, { kind = "integer" }), times = all.times:take(taken),
    fluxes = all.fluxes:take(taken), errors = all.errors:take(taken) }, unusable
end

return points
