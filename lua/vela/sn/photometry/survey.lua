-- A survey: its filters, and the settings with which its light curves are fitted.

local check = require "vela.base.check"
local core = require "vela.core.salt"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

-- The Milky Way's extinction for a unit of E(B−V) at R_V = 3.1, in mag, at the knots of a spline. That of Fitzpatrick
-- (1999) is as SNANA approximated it in 2021; the other is from Cardelli, Clayton & Mathis (1989).
local DUST_WAVES = { 3000, 3300, 3600, 4000, 4400, 4800, 5200, 5600, 6000, 6500, 7000, 7500, 8000, 8500, 9000, 10000,
  12200, 26500 }
local DUST = {
  fitzpatrick = { 5.499, 5.210, 4.793, 4.413, 4.092, 3.696, 3.283, 2.926, 2.647, 2.381, 2.157, 1.943, 1.731, 1.533,
    1.380, 1.172, 0.829, 0.265 },
  cardelli = { 5.626, 5.133, 4.861, 4.540, 4.106, 3.670, 3.311, 3.034, 2.811, 2.565, 2.326, 2.085, 1.852, 1.646,
    1.484, 1.252, 0.909, 0.261 },
}

---@class vela.SurveySettings
---@field skip? string[] bands to leave out
---@field floor? number a fraction of each flux, added to its error in quadrature; 0
---@field clip? number the greatest χ² of a point that is kept; none
---@field window? number[] `{ first, last }` of the phases that are fitted, in rest-frame days; −15 to 45
---@field wavelengths? number[] `{ least, greatest }` of a fitted band's mean, in rest-frame Å; 3000 to 7000
---@field dust? "fitzpatrick"|"cardelli" the Milky Way's law of extinction; the first

local DEFAULTS = { skip = {}, floor = 0, clip = math.huge, window = { -15, 45 }, wavelengths = { 3000, 7000 },
  dust = "fitzpatrick" }

---@class (private) vela.Survey
---@field name string
---@field settings table
---@field passbands table<string, vela.Passband>
---@field bands string[] those that its light curves have
---@field places table<string, integer|false> of each band among those; false for one that is skipped
---@field shifts table<string, vela.Variant> what each of the surface's variants does to its filters
---@field mean_waves number[] of its bands, once `curve` has been called
---@field nominal userdata for the fitter, from then too
local Survey = { SETTINGS = list.keys(DEFAULTS) }
Survey.__index = Survey

---@param range any
---@param name string
local function check_range(range, name)
  local are_numbers = list.is_plain(range) and type(range[1]) == "number" and type(range[2]) == "number"
  if not (are_numbers and range[1] < range[2]) then fail("%s is given as { lo, hi }, with lo < hi", name) end
end

---@param name any
---@param passbands table<string, vela.Passband>
---@param given table of which only the settings are read
---@return vela.Survey
function Survey.new(name, passbands, given)
  local settings, places = list.merged(DEFAULTS, given), {}
  if check.number(settings.floor, "floor") < 0 or settings.floor >= 1 then
    fail("floor is a fraction of the flux, from 0 to 1, not %g", settings.floor)
  end
  if not (type(settings.clip) == "number" and settings.clip > 0) then
    fail("clip must be a χ² above 0, not %s", check.describe(settings.clip))
  end
  check_range(settings.window, "window")
  check_range(settings.wavelengths, "wavelengths")
  if not DUST[settings.dust] then check.unknown("law of dust", settings.dust, list.keys(DUST)) end
  if not list.is_plain(settings.skip) then fail 'skip is a list of bands, as in skip = { "u", "U" }' end
  for _, band in ipairs(settings.skip) do places[tostring(band)] = false end
  return setmetatable({ name = tostring(name), settings = settings, passbands = passbands, bands = {},
    places = places, shifts = {} }, Survey)
end

---@param band string
---@param origin string the file or table that has it
---@return integer|false place among its bands; false if it is skipped
function Survey:place_of(band, origin)
  if self.places[band] == nil then
    if not self.passbands[band] then
      fail('%s has the band "%s", but the filters are %s: give its filter, or leave it out with skip = { "%s" }',
        origin, band, list.some(list.keys(self.passbands)), band)
    end
    table.insert(self.bands, band)
    self.places[band] = #self.bands
  end
  return self.places[band]
end

---@param variant vela.Variant
---@return userdata survey for the fitter
---@return number[] mean_waves
function Survey:varied(variant)
  local settings, mean_waves, made = self.settings, {}, {}
  local dust = list.map(DUST[settings.dust], function(value) return value * (variant.mwebv or 1) end)
  for i, band in ipairs(self.bands) do
    local passband = self.passbands[band]
    local shift, fainter = (variant.wavelength or {})[band] or 0, (variant.zero_point or {})[band] or 0
    made[i], mean_waves[i] = core.filter(passband.curve[1], passband.curve[2], DUST_WAVES, dust, shift,
      passband.magnitude - fainter, table.unpack(passband.standard or {}))
  end
  return core.survey(made, settings.floor, settings.clip, settings.window[1], settings.window[2],
    settings.wavelengths[1], settings.wavelengths[2]), mean_waves
end

---@param curve vela.LightCurve one of its own
---@param model vela.Salt
---@param varied? userdata what `varied` gave, if this is not for the nominal fit
---@return userdata curve for the fitter
function Survey:curve(curve, model, varied)
  local wanted, trained = self.settings.wavelengths, model._parts.range
  if wanted[1] < trained[1] or wanted[2] > trained[2] then
    fail("%s is trained from %g to %g Å, but bands from %g to %g Å are to be fitted: narrow `wavelengths`", model,
      trained[1], trained[2], wanted[1], wanted[2])
  end
  if not self.nominal then self.nominal, self.mean_waves = self:varied {} end
  return core.curve(varied or self.nominal, curve.z, curve.mwebv, curve.filters, curve.times, curve.fluxes,
    curve.errors)
end

---@param curve vela.LightCurve
---@param model vela.Salt
---@param parameters number[] t0, ln x0, x1 and c
---@return vela.Column fluxes
---@return vela.Column errors
---@return vela.Column shared
---@return vela.Column dust
function Survey:predict(curve, model, parameters)
  return core.predict(model._surface, self:curve(curve, model), parameters)
end

return Survey
