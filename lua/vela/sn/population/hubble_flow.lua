local Cosmology = require "vela.cosmology.cosmology"
local Mixture = require "vela.sn.population.mixture"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local define = require "vela.sn.population.kind"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local known = require "vela.sn.population.known"
local limits = require "vela.model.limits"
local velocity = require "vela.cosmology.velocity"

local REFERENCE_H0 = 70 -- km/s/Mpc; moduli are computed for it, and shifted
local LENSING = 0.055 -- mag for a unit of z
local GREATEST_COMPLETE_Z = 0.2 -- beyond it, every survey loses its fainter supernovae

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
    modulus.varies and "fit distances that are corrected for them, as vela.likelihood.ladder does"
      or ("keep to z < %g"):format(GREATEST_COMPLETE_Z))
end

local HUBBLE_FLOW = define {
  name = "hubble_flow", options = { "H0", "sigma_v", "lensing", "cosmology" },
  build = function(options)
    local mixture = Mixture.new(options, "hubble_flow")
    local bind, z, z_hel = mixture.bind, redshifts(options.data, "z"), redshifts(options.data, "z_hel")
    local H0, sigma_v = bind(options.H0, "H0 of hubble_flow"), bind(options.sigma_v or 250, "sigma_v")
    if select(2, interval(H0)) <= 0 then fail("H0 must be positive, not %s", H0) end
    table.insert(mixture.limits, limits.new(H0 / REFERENCE_H0, "H0 / 70", 0)) -- so that a normal prior is allowed
    table.insert(mixture.limits, limits.new(sigma_v, "sigma_v", 0))
    local lensing = bind(options.lensing or options.plain and 0 or LENSING, "lensing")
    table.insert(mixture.limits, limits.new(lensing, "lensing", 0))
    local modulus = bind(Cosmology.of(options.cosmology, "hubble_flow"):modulus(z, z_hel, REFERENCE_H0), "the modulus")
    if not (options.plain or (mixture.cuts or {}).magnitude) then refuse_unlimited(options.data, modulus) end
    z = bind(z, "z")
    return mixture:factor({
      modulus = modulus,
      shift = -5 / math.log(10) * functions.log(H0 / REFERENCE_H0),
      variance = bind(known.redshift_variance(mixture.nature, options.data), "the error of z") + (lensing * z) ^ 2
        + (velocity.MAGNITUDES_PER_SPEED / z * sigma_v) ^ 2,
    }, H0)
  end,
}

---@class vela.HubbleFlowOptions
---@field data vela.Table one row a supernova, from `:supernovae()`
---@field H0 vela.Value in km/s/Mpc
---@field population? vela.Population
---@field mixture? table `{ { weight, population }, ... }` instead; weights are fractions before selection
---@field selection? vela.Selection replaces the table's own cuts, field by field
---@field plain? boolean the papers' likelihood: independent supernovae, `sigma_v`, and only the `selection` stated
---@field lensing? vela.Value the scatter from lensing, in mag for a unit of z; 0.055, or 0 if `plain`
---@field sigma_v? vela.Value the dispersion of peculiar velocities in km/s; 250
---@field cosmology? vela.Cosmology flat ΛCDM with Ω_m = 0.315 unless given

---The likelihood of the magnitudes, stretches and colours of supernovae whose redshifts give their distances. It uses
---the cuts and the errors of redshift that the table knows. Beyond z = 0.2, or with a free cosmology, it needs a
---magnitude limit.
---@param options vela.HubbleFlowOptions
---@return vela.Term
local function hubble_flow(options) return Term.new(HUBBLE_FLOW, options) end

return hubble_flow
