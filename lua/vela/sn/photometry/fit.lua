-- The fits of light curves as a table, with the shifts that each variant makes.

local check = require "vela.base.check"
local column = require "vela.core.column"
local core = require "vela.core.salt"
local gsl = require "vela.core.gsl"
local list = require "vela.base.list"
local note = require "vela.base.note"
local settings = require "vela.base.settings"
local subject = require "vela.base.subject"
local variants = require "vela.sn.photometry.variants"

local fit = {}

local ZERO_POINT, PER_MAGNITUDE = 10.635, 0.4 * math.log(10)
local T0, LN_X0, X1, C, CHI2, POINTS, FIRST_PHASE, LAST_PHASE = 1, 2, 3, 4, 21, 22, 23, 24 -- among the core's results
local COLUMNS = { "PKMJD", "PKMJDERR", "x0", "x0ERR", "mB", "mBERR", "x1", "x1ERR", "c", "cERR", "COV_x1_c",
  "COV_x1_x0", "COV_c_x0", "COV_PKMJD_x0", "COV_PKMJD_x1", "COV_PKMJD_c", "NDOF", "FITCHI2", "FITPROB", "TRESTMIN",
  "TRESTMAX", "FIT_PROBLEM" }
local POOR = 10 -- χ² for each point, beyond which the errors mean nothing

---@param mB vela.Column
---@return vela.Column
function fit.ln_x0(mB) return PER_MAGNITUDE * (ZERO_POINT - mB) end

---@param results vela.Column[]
---@return table<string, vela.Column>
local function measurements(results)
  return { mB = ZERO_POINT - results[LN_X0] / PER_MAGNITUDE, x1 = results[X1], c = results[C] }
end

---@param curves vela.LightCurve[]
---@param model vela.Salt
---@return table<string, vela.Column> columns
---@return table<integer, string> problems by row
function fit.nominal(curves, model)
  local results, problems = core.fit(model._surface, list.map(curves, function(curve)
    return curve.survey:curve(curve, model)
  end), settings.threads, true)
  local function covariance(i, j) return results[4 * i + j] end
  local function sigma(i) return covariance(i, i) ^ 0.5 end
  local x0, chi2, degrees, chances = math.exp(1) ^ results[LN_X0], results[CHI2], results[POINTS] - 4, {}
  for row, curve in ipairs(curves) do
    chances[row] = chi2[row] and gsl.chisq_Q(chi2[row], degrees[row]) or 0 / 0
    problems[row] = curve.problem or problems[row] or chi2[row] > POOR * results[POINTS][row] and "poor_fit" or nil
  end
  return list.merged(measurements(results), { PKMJD = results[T0], PKMJDERR = sigma(T0), x0 = x0,
    x0ERR = x0 * sigma(LN_X0), mBERR = sigma(LN_X0) / PER_MAGNITUDE, x1ERR = sigma(X1), cERR = sigma(C),
    COV_x1_c = covariance(X1, C), COV_x1_x0 = x0 * covariance(X1, LN_X0), COV_c_x0 = x0 * covariance(C, LN_X0),
    COV_PKMJD_x0 = x0 * covariance(T0, LN_X0), COV_PKMJD_x1 = covariance(T0, X1), COV_PKMJD_c = covariance(T0, C),
    NDOF = degrees:map(math.floor), FITCHI2 = chi2, FITPROB = column.new(chances), TRESTMIN = results[FIRST_PHASE],
    TRESTMAX = results[LAST_PHASE] }), problems
end

---@param curves vela.LightCurve[]
---@param model vela.Salt
---@param name string
---@param variant vela.Variant
---@return vela.Column[] results
---@return table<integer, string> problems
local function fit_variant(curves, model, name, variant)
  local varied = {}
  return core.fit(variants.model(variant, model)._surface, list.map(curves, function(curve)
    local survey = curve.survey
    varied[survey] = varied[survey] or survey:varied(variants.in_survey(name, variant, survey))
    return survey:curve(curve, model, varied[survey])
  end), settings.threads)
end

---@param columns table<string, vela.Column>
---@param problems table<integer, string>
---@return string
local function summary(columns, problems)
  local rows, misfits = list.keys(problems), columns.FITCHI2 / columns.NDOF
  local phrases = list.map(list.grouped(rows, function(row) return problems[row] end), function(own)
    return ("%s: %s"):format(problems[own[1]], list.some(columns.CID:take(own):list(), 4))
  end)
  return ("fitted %d light curves"):format(#misfits)
    .. (misfits:count() > 0 and (", with a median χ²/NDOF of %.2f"):format(misfits:quantile(0.5)) or "")
    .. (rows[1] and ("; %d have a FIT_PROBLEM (%s)"):format(#rows, table.concat(phrases, "; ")) or "")
end

---@class vela.LightCurveFitOptions
---@field model? vela.Salt the surface; Pantheon+'s unless given
---@field systematics? boolean refits under each variant of Pantheon+'s calibration, and with less Milky Way dust
---@field variants? table<string, vela.Variant> more systematics, by name

---@param curves vela.LightCurve[]
---@param catalogue vela.Table
---@param model vela.Salt
---@param options vela.LightCurveFitOptions
---@return vela.Table
function fit.table(curves, catalogue, model, options)
  local chosen = variants.chosen(check.flag(options.systematics, "systematics"), options.variants, model, curves)
  local columns, problems = fit.nominal(curves, model)
  for name, range in pairs((catalogue.meta.nature or {}).cuts or {}) do
    for row = 1, #curves do
      local value = columns[name][row]
      problems[row] = problems[row] or (value < range[1] or value > range[2]) and "outside_cuts" or nil
    end
  end
  local shifts = {}
  for _, name in ipairs(list.keys(chosen)) do
    local results, failures = fit_variant(curves, model, name, chosen[name])
    for row in pairs(failures) do problems[row] = problems[row] or "fails_under_a_variant" end
    for _, measured in ipairs(subject.MEASURED) do
      table.insert(shifts, ("d_%s.%s"):format(measured, name))
      columns[shifts[#shifts]] = (chosen[name].weight or 1) * (measurements(results)[measured] - columns[measured])
    end
  end
  columns.FIT_PROBLEM = column.new(problems, { kind = "text", length = #curves })
  columns = list.merged(catalogue._columns, columns)
  local said = summary(columns, problems)
  note("%s", said)
  local result = catalogue:_derive(list.join(catalogue:names(), COLUMNS, shifts), columns,
    ("%s, with %s"):format(said, model))
  return result:with_meta({ zero_point = ZERO_POINT, shifts = shifts[1] and #shifts,
    sources = list.join(catalogue.meta.sources, { model._parts.source }) }, model._parts.marks)
end

return fit
