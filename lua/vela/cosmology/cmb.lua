-- The CMB, compressed to what it says whatever happens at late times.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local check = require "vela.base.check"
local consistency = require "vela.model.consistency"
local hints_of = require "vela.cosmology.hints"
local list = require "vela.base.list"
local recombination = require "vela.cosmology.recombination"
local scale = require "vela.cosmology.scale"
local vector = require "vela.model.vector"

-- θ*, ω_b and ω_bc, from the DESI Collaboration's "DESI DR2 Results II: Measurements of Baryon Acoustic Oscillations
-- and Cosmological Constraints", after Lemos & Lewis, "CMB constraints on the early universe independent of late time
-- cosmology".
local NAMES, MEANS = { "theta_star", "omega_b", "omega_bc" }, { 0.01041027, 0.02223208, 0.14207901 }
local COVARIANCE = {
  { 0.0066209942e-9, 0.124442058e-9, -1.19287532e-9 },
  { 0.124442058e-9, 21.3441666e-9, -94.0008323e-9 },
  { -1.19287532e-9, -94.0008323e-9, 1488.41714e-9 },
}

local CMB = Term.define {
  name = "cmb", options = { "cosmology" },
  build = function(options)
    local cosmology = check.instance(options.cosmology, Cosmology, "the cosmology of cmb")
    local early, measured = cosmology:_recombination "cmb", Expression.of(MEANS)
    local factor = Gaussian.new(Gaussian.covariance_of(COVARIANCE), NAMES)
      :factor(measured, vector.stack { early.theta_star, early.densities.omega_b, early.densities.omega_bc })
    factor.state.early = early
    return list.merged(factor, { size = #MEANS, measured = measured, limits = early.limits, is_public = true,
      hints = hints_of(cosmology.values), row_keys = { "the CMB" } })
  end,
  check = function(term, model)
    consistency.refuse_repeats(term, model.terms)
    scale.check(model)
  end,
  review = function(term, at_draws) return recombination.review(term.state.early, at_draws) end,
}

---@class vela.CmbOptions
---@field cosmology vela.Cosmology with `H0` and `omega_b`

---The CMB as a Gaussian in θ*, ω_b and ω_bc, as DESI DR2 compresses it. It needs w0 + wa ≤ 0.
---@param options vela.CmbOptions
---@return vela.Term
local function cmb(options) return Term.new(CMB, options) end

return cmb
