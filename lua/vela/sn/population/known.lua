-- What a table knows of itself, as a population likelihood uses it, and as its mocks keep it.

local check = require "vela.base.check"
local constants = require "vela.cosmology.constants"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local limits = require "vela.sn.data.limits"
local list = require "vela.base.list"
local natures = require "vela.sn.data.nature"

local known = {}

---@param options table a likelihood's
---@param edition integer
---@return vela.Nature nature nothing, for the papers' likelihood
function known.nature(options, edition)
  return check.flag(options.plain, "plain") and {} or natures.of(options.data, edition)
end

---@param options table a likelihood's
---@return boolean
function known.uses_systematics(options)
  if options.systematics ~= nil and type(options.systematics) ~= "boolean" then
    fail "systematics must be true or false; a table is given its systematics by :with_systematics"
  end
  if options.systematics == nil then return not options.plain end
  return options.systematics
end

---@param nature vela.Nature
---@param calibrators? vela.Table the rows, if they serve as calibrators
---@return vela.Selection cuts
function known.cuts(nature, calibrators)
  local are_own = calibrators
    and (not calibrators:has "calibrator" or calibrators:column("calibrator"):sum() == #calibrators)
  local cuts = list.merged(nature.cuts, are_own and nature.calibrator_cuts or nil)
  for name, range in pairs(cuts) do
    cuts[name] = type(range[1]) == "string" and list.map(range, functions.column) or range
  end
  return cuts
end

---@param data vela.Table
---@param name string
---@param use string
---@return string name
local function needed(data, name, use)
  if data:has(name) then return name end
  return fail('the table has lost its column "%s", which gives %s: keep that column, or say plain = true', name, use)
end

---The limits of Pantheon+'s surveys. Its calibrators were chosen for their hosts, and lie far above them.
---@param mixture vela.Mixture
---@param claim fun(mixture: vela.Mixture, name: string, keys: string[], centres: number[]): vela.Parameter
---@return vela.MagnitudeLimit?
function known.survey_limit(mixture, claim)
  local binder, data = mixture.binder, mixture.data
  if not mixture.nature.has_survey_limits or binder.edition == 1 or binder.owner ~= "hubble_flow" then return nil end
  local surveys, deepest = data:column(needed(data, "surveys", "its magnitude limits")), {}
  for row = 1, #data do
    deepest[surveys[row] or ""] = deepest[surveys[row]] or limits.deepest(surveys[row])
      or fail('%s is in survey "%s", of which Pantheon+ knows no magnitude limit: state the limits in '
        .. "selection.magnitude, or say selection = { magnitude = false }", data:column "name"[row], surveys[row] or "")
  end
  local function by_survey(value_of)
    local cases = {}
    for key, survey in pairs(deepest) do cases[key] = value_of(survey) end
    return functions.by("surveys", cases)
  end
  local function fitted(name)
    local function each(field) return list.map(limits.SURVEYS, function(survey) return survey[field] end) end
    local vector = claim(mixture, name, each "name", each(name))
    return by_survey(function(survey) return vector:at(survey.name) end)
  end
  local function polynomial(name)
    return list.sum(list.numbers(limits.TERMS), function(k)
      return by_survey(function(survey) return survey.band[name][k] or 0 end) * functions.column "z" ^ (k - 1)
    end)
  end
  return { cut = fitted "depth" - polynomial "offset", sigma = fitted "softness", c = polynomial "colour" }
end

---@param mixture vela.Mixture
---@return vela.Expression? chance of each row's being a contaminant, before its magnitude is looked at
function known.contamination(mixture)
  local name = mixture.nature.contamination
  if not name then return nil end
  local chance = functions.column(needed(mixture.data, name, "its contaminants"))
  if mixture.binder.edition == 1 then return chance end
  if name == natures.POSTERIOR then
    fail("%s is a posterior, which has counted each Hubble residual already. Give a classifier's chance of a "
      .. 'contaminant, as in outliers = { fraction = 1 - vela.column "P_Ia" }, or say outliers = false', name)
  end
  return functions.ifelse(chance:lt(0), 0, 1 - chance)
end

---The slope of the modulus is an empty universe's, which is within 5 % of ΛCDM's up to z = 2.
---@param nature vela.Nature
---@param data vela.Table
---@return vela.Value variance that the error of each redshift gives its modulus
function known.redshift_variance(nature, data)
  if not nature.z_error then return 0 end
  local z, sigma = functions.column "z", functions.column(needed(data, nature.z_error, "the errors of its redshifts"))
  return (constants.MAGNITUDES_PER_E_FOLD * (1 + z) / (z * (1 + z / 2)) * sigma) ^ 2
end

---@param nature vela.Nature
---@param data vela.Table
---@return vela.Value variance the part of var_mB that a likelihood models for itself
function known.included_variance(nature, data)
  local included = nature.included
  if not included then return 0 end
  local z = functions.column "z"
  return functions.by(needed(data, included.sample, "the scatter that its errors hold"), included.scatter) ^ 2
    + (included.lensing * z) ^ 2 + (constants.MAGNITUDES_PER_SPEED * included.sigma_v / z) ^ 2
end

---@param given? vela.Cuts a table's
---@param mixture vela.Mixture
---@return vela.Cuts cuts those of them that all which pass the mixture's selection pass too
local function still_met(given, mixture)
  local met = {}
  for name, range in pairs(given or {}) do
    local cut = (mixture.cuts or {})[name]
    if type(range[1]) == "string" then -- by row, in a column
      met[name] = mixture.binder.columns[range[1]] and range
    elseif cut then
      local least = interval(cut[1])
      local _, greatest = interval(cut[2])
      if least >= range[1] and greatest <= range[2] then met[name] = range end
    end
  end
  return met
end

---@param mixture vela.Mixture
---@return vela.Nature nature what is still true of a mock that was drawn from it
function known.of_mock(mixture)
  local own, used = natures.of(mixture.data, mixture.binder.edition), mixture.nature
  local function if_read(name) return mixture.binder.columns[name] and name or false end
  return { cuts = still_met(own.cuts, mixture), calibrator_cuts = still_met(own.calibrator_cuts, mixture),
    z_error = if_read(used.z_error), contamination = if_read(used.contamination), included = used.included,
    holds = used.holds, limits = mixture.nuisances.depth and used.limits,
    has_survey_limits = mixture.nuisances.depth and used.has_survey_limits }
end

return known
