-- What a table knows of itself, as a population likelihood uses it, and as its mocks keep it.

local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local list = require "vela.base.list"
local nature_of = require "vela.sn.data.nature"
local velocity = require "vela.cosmology.velocity"

local known = {}

---@param data vela.Table one row a supernova; one from a file that kept no `meta` is recognised anew
---@return vela.Nature
local function of_table(data) return data.meta.nature or nature_of(data, data._columns) end

---@param options table a likelihood's
---@return vela.Nature nature nothing, for the papers' likelihood
function known.nature(options)
  if options.plain ~= nil and type(options.plain) ~= "boolean" then fail "plain must be true or false" end
  return options.plain and {} or of_table(options.data)
end

---@param nature vela.Nature
---@param calibrators? vela.Table the rows, if they serve as calibrators
---@return table<string, number[]> cuts
function known.cuts(nature, calibrators)
  local are_own = calibrators
    and (not calibrators:has "calibrator" or calibrators:column("calibrator"):sum() == #calibrators)
  return list.merged(nature.cuts, are_own and nature.calibrator_cuts or nil)
end

---@param data vela.Table
---@param name string
---@param use string
---@return string name
local function needed(data, name, use)
  if data:has(name) then return name end
  return fail('the table has lost its column "%s", which gives %s: keep that column, or say plain = true', name, use)
end

---The slope of the modulus is an empty universe's, which is within 5 % of ΛCDM's up to z = 2.
---@param nature vela.Nature
---@param data vela.Table
---@return vela.Value variance that the error of each redshift gives its modulus
function known.redshift_variance(nature, data)
  if not nature.z_error then return 0 end
  local z, sigma = functions.column "z", functions.column(needed(data, nature.z_error, "the errors of its redshifts"))
  return (5 / math.log(10) * (1 + z) / (z * (1 + z / 2)) * sigma) ^ 2
end

---@param nature vela.Nature
---@param data vela.Table
---@return vela.Value variance the part of var_mB that a likelihood models for itself
function known.included_variance(nature, data)
  local included = nature.included
  if not included then return 0 end
  local z = functions.column "z"
  return functions.by(needed(data, included.sample, "the scatter that its errors hold"), included.scatter) ^ 2
    + (included.lensing * z) ^ 2 + (velocity.MAGNITUDES_PER_SPEED * included.sigma_v / z) ^ 2
end

---@param given? table<string, number[]> a table's cuts
---@param applied vela.Selection
---@return table<string, number[]> cuts those of them that all which pass `applied` pass too
local function still_met(given, applied)
  local met = {}
  for name, range in pairs(given or {}) do
    local cut = applied[name]
    met[name] = cut and interval(cut[1]) >= range[1] and select(2, interval(cut[2])) <= range[2] and range or nil
  end
  return met
end

---@param mixture vela.Mixture
---@return vela.Nature nature what is still true of a mock that was drawn from it
function known.of_mock(mixture)
  local own, applied = of_table(mixture.data), mixture.cuts or {}
  return { cuts = still_met(own.cuts, applied), calibrator_cuts = still_met(own.calibrator_cuts, applied),
    z_error = mixture.columns[mixture.nature.z_error] and mixture.nature.z_error, included = mixture.nature.included }
end

return known
