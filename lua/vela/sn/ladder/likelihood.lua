-- The distance ladder as a likelihood.

local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local check_scale = require "vela.sn.scale"
local distances = require "vela.sn.ladder.distances"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local rows = require "vela.sn.ladder.rows"

local LADDER = Term.define {
  name = "ladder", options = { "data", "M_B", "H0", "cosmology", "indefinite" },
  heeds_covariance = function() return true end,
  build = function(options)
    local data = rows.check(options.data, "ladder")
    local bind, by_position = binding.to(data)
    local M_B, H0 = bind(options.M_B, "M_B of ladder"), options.H0 ~= nil and bind(options.H0, "H0 of ladder") or nil
    local rungs = distances(data, options.cosmology, H0, "ladder")
    if #rungs.flow == 0 and H0 and H0.varies then note "this ladder has only calibrators, so it does not measure H0" end
    local gaussian = rows.gaussian(data, options.indefinite)
    local factor = gaussian:factor(Expression.of(rows.magnitudes(data)), M_B + rungs.moduli)
    factor.observables, factor.marks = { "m_b_corr" }, marks.union(factor.marks, rungs.marks)
    factor.by_position, factor.blinds = by_position, rungs.is_blinded
    factor.state.scale = { M_B = { M_B }, [#rungs.calibrators == 0 and "H0" or "anchored_H0"] = H0 }
    return factor
  end,
  check = function(_, model) check_scale(model) end,
  mock = function(term, evaluate, random) return Gaussian.mock(term, "m_b_corr", evaluate, random) end,
}

---@class vela.LadderLikelihoodOptions
---@field data vela.Table a ladder: calibrators, the Hubble flow or both, with their covariance
---@field M_B vela.Value the absolute magnitude; it may depend on columns, as a mass step does
---@field H0? vela.Value in km/s/Mpc; needed with rows in the flow
---@field cosmology? vela.Cosmology flat ΛCDM with Ω_m = 0.315 unless given
---@field indefinite? "refuse"|"allow" "allow" evaluates an indefinite covariance, and marks all results as not valid

---The distance ladder with its full covariance: `m_b_corr` is Gaussian about M_B plus the Cepheid distance of a
---calibrator, or plus the cosmology's distance in the flow. The term's `ln_det` is that of the covariance.
---@param options vela.LadderLikelihoodOptions
---@return vela.Term
local function ladder(options) return Term.new(LADDER, options) end

return ladder
