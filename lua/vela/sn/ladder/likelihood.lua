-- The distance ladder as a likelihood: a Hubble diagram in which calibrators have the distances of their hosts.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local diagram = require "vela.sn.diagram.kind"
local distances = require "vela.sn.ladder.distances"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local rows = require "vela.sn.ladder.rows"

local LADDER = diagram.define {
  name = "ladder", options = { "indefinite" },
  build = function(options)
    local data = rows.check(options.data, "ladder")
    local bind, by_position = binding.to(data)
    local given_H0 = options.H0 or Cosmology.of(options.cosmology, "ladder").values.H0
    local M_B, H0 = bind(options.M_B, "M_B of ladder"), given_H0 and bind(given_H0, "H0 of ladder")
    local rungs = distances(data, options.cosmology, H0, "ladder")
    if #rungs.flow == 0 and H0 and H0.varies then note "this ladder has only calibrators, so it does not measure H0" end
    local factor = diagram.factor { column = "m_b_corr", gaussian = rows.gaussian(data, options.indefinite),
      observed = Expression.of(rows.magnitudes(data)), moduli = rungs.moduli, M_B = M_B }
    factor.marks = marks.union(factor.marks, rungs.marks)
    factor.by_position, factor.blinds = by_position, rungs.is_blinded
    factor.state.scale = { standards = { M_B }, [#rungs.calibrators == 0 and "H0" or "anchored_H0"] = H0 }
    return factor
  end,
}

---@class vela.LadderLikelihoodOptions
---@field data vela.Table a ladder: calibrators, the Hubble flow or both, with their covariance
---@field M_B vela.Value the absolute magnitude; it may depend on columns, as a mass step does
---@field H0? vela.Value in km/s/Mpc, for the rows in the flow; the cosmology's unless given
---@field cosmology? vela.Cosmology flat ΛCDM with Ω_m = 0.315 unless given
---@field indefinite? "refuse"|"allow" "allow" evaluates an indefinite covariance, and marks all results as not valid

---The distance ladder with its full covariance: `m_b_corr` is Gaussian about M_B plus the Cepheid distance of a
---calibrator, or plus the cosmology's distance in the flow. The term's `ln_det` is that of the covariance.
---@param options vela.LadderLikelihoodOptions
---@return vela.Term
local function ladder(options) return Term.new(LADDER, options) end

return ladder
