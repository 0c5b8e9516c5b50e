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

local fit = { PROBLEM = "FIT_PROBLEM" }

local ZERO_POINT, PER_MAGNITUDE = 10.635, 0.4 * math.log(10)
local T0, LN_X0, X1, C = 1, 2, 3, 4 -- the places of the parameters
local COLUMNS = { "PKMJD", "PKMJDERR", "x0", "x0ERR", "mB", "mBERR", "x1", "x1ERR", "c", "cERR", "COV_x1_c", "COV_x1_x0",
  "COV_c_x0", "COV_PKMJD_x0", "COV_PKMJD_x1", "COV_PKMJD_c", "NDOF", "FITCHI2", "FITPROB", "TRESTMIN", "TRESTMAX" }

---@param mB vela.Column
---@return vela.Column
function fit.ln_x0(mB) return PER_MAGNITUDE * (ZERO_POINT - mB) end

---@param fits vela.core.LightCurveFit[]
---@param key string|integer
---@return vela.Column
local function gathered(fits, key)
  return column.new(list.map(fits, function(own) return own[key] end), { kind = "number", length = #fits })
end

---@param fits vela.core.LightCurveFit[]
---@return table<string, vela.Column>
local function measurements(fits)
  return { mB = ZERO_POINT - gathered(fits, LN_X0) / PER_MAGNITUDE, x1 = gathered(fits, X1), c = gathered(fits, C) }
end

---@param fits vela.core.LightCurveFit[]
---@return table<string, vela.Column> columns
function fit.columns(fits)
  local function covariance(i, j) return gathered(fits, 4 * i + j) end
  local function sigma(i) return covariance(i, i) ^ 0.5 end
  local x0 = math.exp(1) ^ gathered(fits, LN_X0)
  local degrees, chi2 = (gathered(fits, "points") - 4):map(math.floor), gathered(fits, "chi2")
  local chances = list.map(fits, function(own, i) return own.chi2 and gsl.chisq_Q(own.chi2, degrees[i]) end)
  return list.merged(measurements(fits), { PKMJD = gathered(fits, T0), PKMJDERR = sigma(T0), x0 = x0,
    x0ERR = x0 * sigma(LN_X0), mBERR = sigma(LN_X0) / PER_MAGNITUDE, x1ERR = sigma(X1), cERR = sigma(C),
    COV_x1_c = covariance(X1, C), COV_x1_x0 = x0 * covariance(X1, LN_X0), COV_c_x0 = x0 * covariance(C, LN_X0),
    COV_PKMJD_x0 = x0 * covariance(T0, LN_X0), COV_PKMJD_x1 = covariance(T0, X1), COV_PKMJD_c = covariance(T0, C),
    NDOF = degrees, FITCHI2 = chi2, FITPROB = column.new(chances, { kind = "number", length = #fits }),
    TRESTMIN = gathered(fits, "first_phase"), TRESTMAX = gathered(fits, "last_phase") })
end

---@param curves vela.LightCurve[]
---@param model vela.Salt
---@param name string
---@param variant vela.Variant
---@return vela.core.LightCurveFit[]
local function fit_variant(curves, model, name, variant)
  local prepared = {}
  local surveys = list.map(curves, function(curve)
    prepared[curve.survey] = prepared[curve.survey] or curve.survey:varied(variants.in_survey(name, variant, curve.survey))
    return prepared[curve.survey]
  end)
  return core.fit(variants.model(variant, model)._surface, surveys, curves, settings.threads)
end

---@param measured table<string, vela.Column>
---@param cuts? vela.Cuts
---@param row integer
---@return string? problem
local function outside(measured, cuts, row)
  for name, range in pairs(cuts or {}) do
    if measured[name][row] < range[1] or measured[name][row] > range[2] then return "outside_cuts" end
  end
end

---@param names vela.Column
---@param problems string[] with gaps
---@return string
local function summary(names, problems)
  local groups = list.grouped(list.keys(problems), function(row) return problems[row] end)
  local phrases = list.map(groups, function(rows)
    return ("%s: %s"):format(problems[rows[1]], list.some(list.map(rows, function(row) return names[row] end), 4))
  end)
  return ("fitted %d light curves"):format(#names)
    .. (phrases[1] and ("; %d have a FIT_PROBLEM (%s)"):format(#list.keys(problems), table.concat(phrases, "; ")) or "")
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
  local surveys = list.map(curves, function(curve) return curve.survey:nominal(model) end)
  local fits = core.fit(model._surface, surveys, curves, settings.threads, true)
  local columns, cuts, problems, shifts = fit.columns(fits), (catalogue.meta.nature or {}).cuts, {}, {}
  for row, curve in ipairs(curves) do problems[row] = curve.problem or fits[row].problem or outside(columns, cuts, row) end
  for _, name in ipairs(list.keys(chosen)) do
    local refits = fit_variant(curves, model, name, chosen[name])
    local moved = measurements(refits)
    for row, refit in ipairs(refits) do problems[row] = problems[row] or refit.problem and "fails_under_a_variant" end
    for _, measurement in ipairs(subject.MEASURED) do
      table.insert(shifts, ("d_%s.%s"):format(measurement, name))
      columns[shifts[#shifts]] = (chosen[name].weight or 1) * (moved[measurement] - columns[measurement])
    end
  end
  columns[fit.PROBLEM] = column.new(problems, { kind = "text", length = #curves })
  local names = list.join(catalogue:names(), COLUMNS, { fit.PROBLEM }, shifts)
  local said = summary(catalogue:column "CID", problems)
  note("%s", said)
  local result = catalogue:_derive(names, list.merged(catalogue._columns, columns), ("%s, with %s"):format(said, model))
  return result:with_meta({ zero_point = ZERO_POINT, shifts = shifts[1] and #shifts,
    sources = list.join(catalogue.meta.sources, { model._parts.source }) }, model._parts.marks)
end

return fit
