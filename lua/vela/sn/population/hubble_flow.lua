local Cosmology = require "vela.cosmology.cosmology"
local Mixture = require "vela.sn.population.mixture"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local define = require "vela.sn.population.kind"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local limits = require "vela.model.limits"
local velocity = require "vela.cosmology.velocity"

local REFERENCE_H0 = 70 -- km/s/Mpc; moduli are computed for it, and shifted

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

local HUBBLE_FLOW = define {
  name = "hubble_flow", options = { "H0", "sigma_v", "cosmology" },
  build = function(options)
    local mixture = Mixture.new(options, "hubble_flow")
    local bind, z, z_hel = mixture.bind, redshifts(options.data, "z"), redshifts(options.data, "z_hel")
    local H0, sigma_v = bind(options.H0, "H0 of hubble_flow"), bind(options.sigma_v or 250, "sigma_v")
    if select(2, interval(H0)) <= 0 then fail("H0 must be positive, not %s", H0) end
    table.insert(mixture.limits, limits.new(H0 / REFERENCE_H0, "H0 / 70", 0)) -- so that a normal prior is allowed
    table.insert(mixture.limits, limits.new(sigma_v, "sigma_v", 0))
    return mixture:factor({
      modulus = bind(Cosmology.of(options.cosmology, "hubble_flow"):modulus(z, z_hel, REFERENCE_H0), "the modulus"),
      shift = -5 / math.log(10) * functions.log(H0 / REFERENCE_H0),
      variance = (velocity.MAGNITUDES_PER_SPEED / bind(z, "z") * sigma_v) ^ 2,
    }, H0)
  end,
}

---@class vela.HubbleFlowOptions
---@field data vela.Table one row a supernova, from `:supernovae()`
---@field H0 vela.Value in km/s/Mpc
---@field population? vela.Population
---@field mixture? table `{ { weight, population }, ... }` instead; weights are fractions before selection
---@field selection? vela.Selection
---@field sigma_v? vela.Value the dispersion of peculiar velocities in km/s; 250
---@field cosmology? vela.Cosmology flat ΛCDM with Ω_m = 0.315 unless given

---The likelihood of the magnitudes, stretches and colours of supernovae whose redshifts give their distances.
---@param options vela.HubbleFlowOptions
---@return vela.Term
local function hubble_flow(options) return Term.new(HUBBLE_FLOW, options) end

return hubble_flow
