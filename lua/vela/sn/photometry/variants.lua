-- Variants: changes to the calibration, the dust or the surface, under each of which the light curves are fitted again.

local Salt = require "vela.sn.photometry.salt"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local variants = {}

local MILKY_WAY = { MWEBV = { mwebv = 0.95 } } -- as in the analyses of DES
local GREATEST = { zero_point = 1, wavelength = 500 } -- mag and Å

---One standard deviation of a systematic error.
---@class vela.Variant
---@field zero_point? table<string, number> by band, what is added to its measured magnitudes
---@field wavelength? table<string, number> by band, how far its filter moves to the red, in Å
---@field survey? string|integer the only survey whose filters change, by its `IDSURVEY` or `SURVEY`
---@field mwebv? number multiplies the Milky Way's E(B−V)
---@field model? vela.Salt|string another surface, or the folder of a retraining, which needs no maps of errors
---@field weight? number multiplies the shifts; 1
---Internal:
---@field is_released? boolean each survey has its own shifts for it

---@param variant vela.Variant
---@param survey vela.Survey
---@return boolean
local function acts_on(variant, survey) return variant.survey == nil or tostring(variant.survey) == survey.name end

---@param name string
---@param variant any
---@param surveys vela.Survey[]
local function check_variant(name, variant, surveys)
  local what = ('the variant "%s"'):format(name)
  check.options(variant, { "zero_point", "wavelength", "survey", "mwebv", "model", "weight" }, what)
  if not (variant.zero_point or variant.wavelength or variant.mwebv or variant.model) then
    fail("%s changes nothing: give it a zero_point, a wavelength, an mwebv or a model", what)
  end
  for _, field in ipairs { "weight", "mwebv" } do check.number(variant[field] or 1, field .. " of " .. what) end
  local own = list.filter(surveys, function(survey) return acts_on(variant, survey) end)
  if not own[1] then
    check.unknown("survey of " .. what, variant.survey, list.map(surveys, function(each) return each.name end))
  end
  local bands = list.distinct(list.flatten(list.map(own, function(survey) return survey.bands end)))
  for field, greatest in pairs(GREATEST) do
    if not list.is_plain(variant[field] or {}) then fail("%s of %s goes by band, as in { g = 0.01 }", field, what) end
    for band, shift in pairs(variant[field] or {}) do
      if not list.contains(bands, band) then check.unknown("band of " .. what, band, bands) end
      if math.abs(check.number(shift, field .. " of " .. what)) > greatest then
        fail("%s of %s is %g, and may be at most %g", field, what, shift, greatest)
      end
    end
  end
end

---@param are_usual boolean? whether those of the surface and of the Milky Way are wanted
---@param given any the user's own
---@param model vela.Salt
---@param curves vela.LightCurve[]
---@return table<string, vela.Variant>
function variants.chosen(are_usual, given, model, curves)
  if are_usual and not model._parts.variants then
    fail('systematics = true needs the retrainings of vela.salt "pantheon_plus", and %s has none: give its variants '
      .. "yourself, as in variants = { retrained = { model = folder }, MWEBV = { mwebv = 0.95 } }", model)
  end
  local chosen = are_usual and list.merged(model._parts.variants(), MILKY_WAY) or {}
  if not list.is_plain(given or {}) then fail "variants are given by name, as in { dust = { mwebv = 0.95 } }" end
  local surveys = list.distinct(list.map(curves, function(curve) return curve.survey end))
  for _, name in ipairs(list.keys(given or {})) do
    if chosen[check.text(name, "the name of a variant")] then fail('there is already a variant "%s"', name) end
    check_variant(name, given[name], surveys)
    chosen[name] = given[name]
  end
  return chosen
end

---@param name string
---@param variant vela.Variant
---@param survey vela.Survey
---@return vela.Variant change to that survey's filters
function variants.in_survey(name, variant, survey)
  if variant.is_released then return survey.shifts[name] or {} end
  return acts_on(variant, survey) and variant or { mwebv = variant.mwebv }
end

---@param variant vela.Variant
---@param nominal vela.Salt
---@return vela.Salt
function variants.model(variant, nominal)
  local model = variant.model or nominal
  if type(model) == "string" then return Salt._new(Salt._read(model, nominal)) end
  return check.instance(model, Salt, "the model of a variant")
end

return variants
