-- The CMB, compressed to what it says whatever happens at late times.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local recombination = require "vela.cosmology.recombination"
local vector = require "vela.model.vector"

-- θ*, ω_b and ω_bc in the chain of Lemos & Lewis, "CMB constraints on the early universe independent of late time
-- cosmology". The DESI Collaboration's "DESI DR2 Results II: Measurements of Baryon Acoustic Oscillations and
-- Cosmological Constraints" takes that chain's Ω_m h² for ω_bc, and so counts the massive neutrino twice.
local NAMES = { "theta_star", "omega_b", "omega_bc" }
local MEANS = {
  lemos_lewis = { 0.01041027, 0.02223208, 0.14143387 },
  desi_dr2 = { 0.01041027, 0.02223208, 0.14207901 },
}
local COVARIANCE = {
  { 0.0066209942e-9, 0.124442058e-9, -1.19287532e-9 },
  { 0.124442058e-9, 21.3441666e-9, -94.0008323e-9 },
  { -1.19287532e-9, -94.0008323e-9, 1488.41714e-9 },
}

local CMB = Term.define {
  name = "cmb", options = { "cosmology", "version" },
  build = function(options, binder)
    local cosmology = check.instance(options.cosmology, Cosmology, "the cosmology of cmb")
    local version = options.version
    if version == nil then version = binder.edition == 1 and "desi_dr2" or "lemos_lewis" end
    if not MEANS[version] then
      fail('the version of cmb must be "lemos_lewis" or "desi_dr2", not %s', check.describe(version))
    end
    local early, measured = cosmology:_recombination("cmb", binder), Expression.of(MEANS[version])
    local expected = vector.stack { early.theta_star, early.densities.omega_b, early.densities.omega_bc }
    local gaussian = Gaussian.new(Gaussian.covariance_of(COVARIANCE), NAMES)
    local log_likelihood, units = gaussian:term(measured - expected, measured)
    return log_likelihood, units, { cosmology = cosmology, early = early, keys = { "the CMB" } }
  end,
  check = Term.refuse_repeats,
  review = recombination.review,
  advise = function(state) return { hints = state.cosmology:_hints() } end,
  scale = function() return { standards = {}, is_public = true } end,
}

---@class vela.CmbOptions
---@field cosmology vela.Cosmology with `H0` and `omega_b`
---@field version? string "lemos_lewis"; or "desi_dr2" for DESI's numbers, whose ω_bc also counts the massive neutrino

---The CMB as a Gaussian in θ*, ω_b and ω_bc, from the chain of Lemos & Lewis (2023). It needs w0 + wa ≤ 0.
---@param options vela.CmbOptions
---@return vela.Term
local function cmb(options) return Term.new(CMB, options) end

return cmb
