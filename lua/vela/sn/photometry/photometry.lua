-- Light curves, and what can be done with them.

local Salt = require "vela.sn.photometry.salt"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local digest = require "vela.core.digest"
local fail = require "vela.base.fail"
local fit = require "vela.sn.photometry.fit"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local points = require "vela.sn.photometry.points"
local random = require "vela.core.random"
local settings = require "vela.base.settings"

local MOST_SOURCES = 20 -- more files than this are recorded by one checksum
local REDSHIFTS, REDDENINGS = { -0.01, 20 }, { 0, 8 } -- outside these, a value is a code for none

---@class (private) vela.LightCurve
---@field z number heliocentric
---@field mwebv number
---@field count integer of its points
---@field times vela.Column
---@field filters vela.Column places among its survey's bands
---@field fluxes vela.Column of zero point 27.5
---@field errors vela.Column
---@field row table<string, any> what is known of its supernova
---@field survey vela.Survey
---@field problem string? why it cannot be fitted

---@class (private) vela.PhotometryOrigin
---@field names string[] of the columns that its rows may have
---@field meta table that of its tables
---@field marks? string[]
---@field usual_model fun(): vela.Salt

---Light curves with their filters, and the settings by which they are fitted. `#photometry` counts them.
---@class vela.Photometry
---@field _curves vela.LightCurve[]
---@field _origin vela.PhotometryOrigin
---@operator len: integer
local Photometry = { __name = "photometry" }
Photometry.__index = Photometry

function Photometry:__len() return #self._curves end

function Photometry:__tostring()
  return ("%sphotometry of %d light curves, with %d points"):format(marks.banner(self._origin.marks), #self,
    list.sum(self._curves, function(curve) return curve.count end))
end

---@param curves vela.LightCurve[]
---@param origin vela.PhotometryOrigin
---@return vela.Photometry
local function of(curves, origin) return setmetatable({ _curves = curves, _origin = origin }, Photometry) end

local function is_within(value, range) return value and value >= range[1] and value <= range[2] end

---@param found vela.Found[]
---@param survey_of fun(curve: vela.Found): vela.Survey
---@param origin vela.PhotometryOrigin which gains the marks and sources of the points
---@return vela.Photometry
function Photometry._new(found, survey_of, origin)
  local unusable, sources = 0, {}
  local curves = list.map(found, function(own)
    local survey, z, mwebv = survey_of(own), own.row.zHEL or own.row.zCMB, own.row.MWEBV
    local curve, count = points.curve(own.points, own.rows, survey, own.ignored)
    curve.problem = not is_within(z, REDSHIFTS) and "no_redshift"
      or not is_within(mwebv, REDDENINGS) and "no_MWEBV" or nil
    curve.z, curve.mwebv = curve.problem and 0 / 0 or z, mwebv or 0 -- at a redshift of NaN, no band is usable
    curve.row, curve.survey, unusable = own.row, survey, unusable + count
    return curve
  end)
  if unusable > 0 then note("%d points lack a date, a band, a flux or a positive error, and are left out", unusable) end
  for _, t in ipairs(list.distinct(list.map(found, function(own) return own.table end))) do
    origin.marks = marks.union(origin.marks, t.marks)
    sources[#sources + 1] = t.meta.sources
  end
  sources = list.flatten(sources)
  if #sources > MOST_SOURCES then
    sources = { { path = ("%s and %d more files"):format(sources[1].path, #sources - 1),
      sha256 = digest.sha256(table.concat(list.map(sources, function(source) return source.sha256 end))) } }
  end
  origin.meta.sources = list.join(sources, origin.meta.sources or {})
  return of(curves, origin)
end

---@param parts vela.Photometry[]
---@return vela.Photometry
function Photometry._joined(parts)
  local curves, origin = {}, { names = {}, meta = { sources = {} }, usual_model = parts[1]._origin.usual_model }
  for _, part in ipairs(parts) do
    local own = check.instance(part, Photometry, "each part of joined photometry")._origin
    curves = list.join(curves, part._curves)
    origin.names, origin.marks = list.distinct(list.join(origin.names, own.names)), marks.union(origin.marks, own.marks)
    origin.meta = list.merged(own.meta, origin.meta, { sources = list.join(origin.meta.sources, own.meta.sources) })
  end
  return of(curves, origin)
end

---@param model any
---@return vela.Salt
function Photometry:_model(model) return check.instance(model or self._origin.usual_model(), Salt, "model") end

---What is known of each light curve's supernova: its name `CID`, its redshifts, `MWEBV` and so on.
---@return vela.Table
function Photometry:catalogue()
  local rows = list.map(self._curves, function(curve) return curve.row end)
  local names = list.filter(self._origin.names, function(name)
    return name == "CID" or list.find(rows, function(row) return row[name] end)
  end)
  local t = Table._of_rows(names, rows, self._origin.marks):with_meta(self._origin.meta)
  return t:has "IS_CALIBRATOR" and t:with { IS_CALIBRATOR = function(row) return row.IS_CALIBRATOR or 0 end } or t
end

---The light curves for whose row of the catalogue a function gives true.
---@param test fun(row: table<string, any>): any
---@return vela.Photometry
function Photometry:where(test)
  local kept = self:catalogue():with { curve = list.numbers(#self) }:where(test):column "curve"
  return of(list.map(kept, function(i) return self._curves[i] end), self._origin)
end

---Fits t0, x0, x1 and c to each light curve. One that fails, or has two minima, keeps its row, with the reason in
---`FIT_PROBLEM`; `:supernovae()` leaves those out.
---@param options? vela.LightCurveFitOptions
---@return vela.Table fits the catalogue, with `PKMJD x0 mB x1 c`, their errors and more, under Pantheon+'s names
function Photometry:fit(options)
  options = check.options(options, { "model", "systematics", "variants" }, "fit")
  if #self == 0 then fail "the photometry has no light curves: did a cut remove them all?" end
  return fit.table(self._curves, self:catalogue(), self:_model(options.model), options)
end

---@param self vela.Photometry
---@param given any
---@return number[][] parameters of each light curve, as the core takes them; NaN where they are missing
local function parameters_of(self, given)
  local t = check.instance(given, Table, "the parameters of the light curves")
  if #t ~= #self then fail("the parameters have %d rows, for %d light curves", #t, #self) end
  local ln_x0 = t:has "mB" and fit.ln_x0(t:column "mB") or t:column "x0":map(math.log)
  local columns = { t:column "PKMJD", ln_x0, t:column "x1", t:column "c" }
  return list.map(self._curves, function(curve, i)
    if t:has "CID" and t:column "CID"[i] ~= curve.row.CID then
      fail("row %d of the parameters is of %s, but that light curve is of %s", i, t:column "CID"[i], curve.row.CID)
    end
    return list.map(columns, function(values) return values[i] or (0 / 0) end)
  end)
end

---@class vela.PointOptions
---@field model? vela.Salt the surface; Pantheon+'s unless given

---A row for each point: `curve CID zHEL MWEBV MJD BAND FLUXCAL FLUXCALERR`, with fluxes of zero point 27.5. Given
---parameters, it also has the model's flux `MODEL` and its error `MODEL_ERR`, in the bands that can be fitted.
---@param parameters? vela.Table `PKMJD x1 c` and `mB` or `x0`, a row for each light curve, as `fit` gives
---@param options? vela.PointOptions
---@return vela.Table
function Photometry:points(parameters, options)
  options = check.options(options, { "model" }, "points")
  local model, values = parameters and self:_model(options.model), parameters and parameters_of(self, parameters)
  local parts = list.map(self._curves, function(curve, i)
    local part = { curve = column.new(list.filled(curve.count, i), { kind = "integer" }), MJD = curve.times + 0,
      BAND = column.new(curve.survey.bands, { kind = "text" }):take(curve.filters), FLUXCAL = curve.fluxes + 0,
      FLUXCALERR = curve.errors + 0 }
    if model and values then part.MODEL, part.MODEL_ERR = curve.survey:predict(curve, model, values[i]) end
    return part
  end)
  local catalogue, columns = self:catalogue(), {}
  for name in pairs(parts[1] or fail "the photometry has no light curves") do
    columns[name] = column.concat(list.map(parts, function(part) return part[name] end))
  end
  for _, name in ipairs { "CID", "zHEL", "MWEBV" } do
    columns[name] = catalogue:has(name) and catalogue:column(name):take(columns.curve) or nil
  end
  local names = { "curve", "CID", "zHEL", "MWEBV", "MJD", "BAND", "FLUXCAL", "FLUXCALERR", "MODEL", "MODEL_ERR" }
  return Table.new(list.filter(names, function(name) return columns[name] end), columns, { marks = catalogue.marks })
end

---@param curve vela.LightCurve
---@param model vela.Salt
---@param parameters number[]
---@param noise vela.core.Random
---@return vela.LightCurve mock without the points of which the model says nothing
local function mock_of(curve, model, parameters, noise)
  local mean, errors, shared, dust = curve.survey:predict(curve, model, parameters)
  local of_dust, of_band = noise:normal(), list.map(curve.survey.bands, function() return noise:normal() end)
  local rows = list.filter(list.numbers(curve.count), function(i) return mean[i] end)
  local fluxes = list.map(rows, function(i)
    local variance = curve.errors[i] ^ 2 + (curve.survey.settings.floor * mean[i]) ^ 2 + errors[i] ^ 2 - shared[i] ^ 2
    return mean[i] + math.sqrt(variance) * noise:normal() + shared[i] * of_band[curve.filters[i]] + dust[i] * of_dust
  end)
  return list.merged(curve, { count = #rows, times = curve.times:take(rows), filters = curve.filters:take(rows),
    errors = curve.errors:take(rows), fluxes = column.new(fluxes, { kind = "number" }) })
end

local mocks = 0

---@return vela.core.Random
local function fresh_noise()
  mocks = mocks + 1
  return random.new(settings.seed, mocks)
end

---@class vela.MockPhotometryOptions: vela.PointOptions
---@field seed? integer unless it is given, each call draws fresh numbers, in a series that `--seed` fixes

---Mock photometry with the same dates, bands and errors. It has the noise of the measurements and that of the model.
---@param parameters vela.Table the true `PKMJD x1 c` and `mB` or `x0`, a row for each light curve
---@param options? vela.MockPhotometryOptions
---@return vela.Photometry
function Photometry:simulate(parameters, options)
  options = check.options(options, { "model", "seed" }, "simulate")
  local model, values = self:_model(options.model), parameters_of(self, parameters)
  local noise = options.seed and random.new(check.count(options.seed, "seed", 0)) or fresh_noise()
  local origin = list.merged(self._origin, { marks = marks.union(self._origin.marks, { marks.SIMULATED }) })
  origin.meta = list.merged(origin.meta, { nature = {} }) -- it has passed no cut and no limit
  return of(list.map(self._curves, function(curve, i) return mock_of(curve, model, values[i], noise) end), origin)
end

return Photometry
