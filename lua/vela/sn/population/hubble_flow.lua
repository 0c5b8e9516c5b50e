local Cosmology = require "vela.cosmology.cosmology"
local Mixture = require "vela.sn.population.mixture"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local constants = require "vela.cosmology.constants"
local define = require "vela.sn.population.kind"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local known = require "vela.sn.population.known"
local list = require "vela.base.list"
local population = require "vela.sn.population.population"

local REFERENCE_H0 = constants.REFERENCE_H0
local LENSING = 0.055 -- mag for a unit of z
local GREATEST_COMPLETE_Z = 0.2 -- beyond it, every survey loses its fainter supernovae
-- A wide Gaussian about the Hubble diagram of the reference H0, as in Rubin et al., "Union Through UNITY".
local OUTLIERS = { M_B = -19.2, sigma_M_B = 0.5, X1 = 0, sigma_X1 = 3, c_int = 0, sigma_c_int = 0.5, tau = 0, R_B = 0,
  sigma_R_B = 0, alpha = 0, beta = 0 }

---@param data vela.Table
---@param name string
---@return vela.Expression
local function redshifts(data, name)
  local z = data:column(name)
  for i = 1, #z do
    if type(z[i]) ~= "number" or z[i] <= 0 then
      fail("%s has %s = %s, but the Hubble flow needs positive redshifts", binding.row_name(data, i), name,
        z[i] or "nothing")
    end
  end
  return functions.column(name)
end

---A survey loses more of its faint supernovae with distance, which bends the Hubble diagram as a cosmology would.
---@param data vela.Table
---@param modulus vela.Expression
local function refuse_unlimited(data, modulus)
  local farthest = data:column("z"):max()
  if farthest <= GREATEST_COMPLETE_Z and not modulus.varies then return end
  fail("hubble_flow %s, so the surveys' magnitude limits would bias it. State them, as in selection = { magnitude = "
    .. "{ cut = ..., sigma = ... } }; or %s; or say plain = true if the sample is complete",
    modulus.varies and "has a free cosmology" or ("reaches z = %.3g"):format(farthest),
    modulus.varies and "fit distances that are corrected for them, with vela.likelihood.distances"
      or ("keep to z < %g"):format(GREATEST_COMPLETE_Z))
end

---@param mixture vela.Mixture
---@param options table
---@param name string an option that adds scatter
---@param default number
---@return vela.Expression
local function scatter(mixture, options, name, default)
  local is_held = (mixture.nature.holds or {})[name]
  if is_held and (options[name] or 0) ~= 0 then
    fail("the table's errors already hold the scatter that %s would add: leave it out", name)
  end
  local value = mixture:bind(is_held and 0 or options[name] or default, name)
  mixture.binder:limit(value, name, 0)
  return value
end

---@param mixture vela.Mixture
---@param given any
---@param shift vela.Expression that H0 gives every modulus
local function add_outliers(mixture, given, shift)
  if given == false or given == nil and not mixture.nature.contamination then return end
  given = check.options(given, { "fraction", "population" }, "outliers")
  local fraction = given.fraction or known.contamination(mixture)
    or fail "outliers need a fraction: outliers = { fraction = ... }"
  mixture:add_outliers(type(fraction) == "string" and functions.column(fraction) or fraction,
    given.population and check.instance(given.population, population.Population, "the population of the outliers")
    or population.new("outlier", list.merged(OUTLIERS, { M_B = OUTLIERS.M_B - shift })))
end

local HUBBLE_FLOW = define {
  name = "hubble_flow", options = { "H0", "sigma_v", "lensing", "cosmology", "outliers", "error_scale" },
  build = function(options, binder, shared)
    local mixture = Mixture.new(options, binder, shared)
    local z, z_hel = redshifts(options.data, "z"), redshifts(options.data, "z_hel")
    local cosmology = Cosmology.of(options.cosmology, "hubble_flow")
    local H0 = mixture:bind(options.H0 or cosmology.values.H0, "H0 of hubble_flow")
    local sigma_v = scatter(mixture, options, "sigma_v", 250)
    if select(2, interval(H0)) <= 0 then fail("H0 must be positive, not %s", H0) end
    binder:limit(H0 / REFERENCE_H0, "H0 / " .. REFERENCE_H0, 0) -- so that a normal prior is allowed
    local lensing = scatter(mixture, options, "lensing", options.plain and 0 or LENSING)
    local modulus = mixture:bind(cosmology:modulus(z, z_hel, REFERENCE_H0), "the modulus")
    if not (options.plain or (mixture.cuts or {}).magnitude) then refuse_unlimited(options.data, modulus) end
    local shift = -constants.MAGNITUDES_PER_E_FOLD * functions.log(H0 / REFERENCE_H0)
    add_outliers(mixture, options.outliers, shift)
    z = binder:column "z"
    local variance = mixture:bind(known.redshift_variance(mixture.nature, options.data), "the error of z")
      + (lensing * z) ^ 2 + (constants.MAGNITUDES_PER_SPEED / z * sigma_v) ^ 2
    mixture.H0 = H0
    local log_likelihood, units = mixture:place { modulus = modulus, shift = shift, variance = variance }
    return log_likelihood, units, mixture
  end,
}

---@class vela.Outliers
---@field fraction? vela.Value of the selected sample, from 0 to 1; 1 − `PROB_SNNV19` unless given
---@field population? vela.Population a Gaussian of widths 0.5, 3 and 0.5 in mB, x1 and c unless given

---@class vela.HubbleFlowOptions
---@field data vela.Table one row a supernova, from `:supernovae()`
---@field H0? vela.Value in km/s/Mpc; the cosmology's unless given
---@field population? vela.Population
---@field mixture? table `{ { weight, population }, ... }` instead; weights are fractions before selection
---@field selection? vela.Selection replaces the table's own cuts, field by field
---@field plain? boolean the papers' likelihood: independent supernovae, `sigma_v`, and only the `selection` stated
---@field systematics? boolean false leaves out the table's, as `plain` does
---@field error_scale? vela.Value multiplies the stated errors of mB, x1 and c, as `scale:by "survey"` may; 1
---@field outliers? vela.Outliers|false supernovae that follow none of the populations, and contaminants
---@field lensing? vela.Value the scatter from lensing, in mag for a unit of z; 0.055, or 0 if `plain`
---@field sigma_v? vela.Value the dispersion of peculiar velocities in km/s; 250
---@field cosmology? vela.Cosmology flat ΛCDM with Ω_m = 0.315 unless given

---The likelihood of the magnitudes, stretches and colours of supernovae whose redshifts give their distances. It uses
---the cuts, limits, systematics and errors of redshift that the table knows. Beyond z = 0.2, or with a free cosmology,
---it needs a magnitude limit.
---@param options vela.HubbleFlowOptions
---@return vela.Term
local function hubble_flow(options) return Term.new(HUBBLE_FLOW, options) end

return hubble_flow
