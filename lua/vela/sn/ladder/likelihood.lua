-- The distance ladder as a likelihood: a Hubble diagram in which calibrators have the distances of their hosts.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local Term = require "vela.model.term"
local blinding = require "vela.cosmology.blinding"
local cepheids = require "vela.sn.ladder.cepheids"
local define = require "vela.sn.diagram.kind"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local rows = require "vela.sn.ladder.rows"

---@class (private) vela.LadderDistances
---@field moduli vela.Expression one a row
---@field calibrators integer[] row numbers
---@field flow integer[]
---@field marks string[]

---@param ladder vela.Table
---@param calibrators integer[]
---@param offset number added to each
---@return number[] moduli of every row; 0 in the flow
local function cepheid_moduli(ladder, calibrators, offset)
  local moduli = list.filled(#ladder, 0)
  for _, i in ipairs(calibrators) do
    local modulus = ladder:column("CEPH_DIST")[i]
    if not modulus or modulus <= 0 then fail("the calibrator %s has no host distance", rows.names(ladder)[i]) end
    moduli[i] = rows.number(ladder, "CEPH_DIST", i) + offset
  end
  cepheids.check(ladder)
  return moduli
end

---@param ladder vela.Table
---@param flow integer[]
---@param cosmology vela.Cosmology
---@param H0 vela.Value
---@return vela.Expression moduli of every row; a calibrator has a flow row's, which is not used
local function flow_moduli(ladder, flow, cosmology, H0)
  local names, in_flow, z, z_hel, owners = rows.names(ladder), list.positions(flow), {}, {}, {}
  for i = 1, #ladder do
    local row = in_flow[i] and i or flow[1]
    z[i], z_hel[i], owners[i] = rows.number(ladder, "zHD", row), rows.number(ladder, "zHEL", row), names[row]
  end
  return cosmology:modulus(z, z_hel, H0, owners)
end

---@param ladder vela.Table
---@param cosmology any the user's option
---@param H0 vela.Value? needed with a flow
---@param owner string
---@return vela.LadderDistances
local function distances(ladder, cosmology, H0, owner)
  cosmology = Cosmology.of(cosmology, owner)
  local calibrators, flow = rows.rungs(ladder)
  if #flow > 0 and H0 == nil then fail("%s needs H0, as %d of its rows are in the Hubble flow", owner, #flow) end
  local offset, held = blinding.offset()
  local moduli = Expression.of(cepheid_moduli(ladder, calibrators, offset))
  if #flow > 0 then
    local far = flow_moduli(ladder, flow, cosmology, H0)
    moduli = #calibrators > 0 and Expression.apply("choose", moduli, moduli, far) or far
  end
  return { moduli = moduli, calibrators = calibrators, flow = flow,
    marks = marks.union(ladder.marks, calibrators[1] and held) }
end

local LADDER = define("ladder", { "indefinite" }, function(options, binder)
  local data = rows.check(options.data, "ladder")
  local given_H0 = options.H0 or Cosmology.of(options.cosmology, "ladder").values.H0
  local M_B, H0 = binder:bind(options.M_B, "M_B of ladder"), given_H0 and binder:bind(given_H0, "H0 of ladder")
  local rungs = distances(data, options.cosmology, H0, "ladder")
  if #rungs.flow == 0 and H0 and H0.varies then note "this ladder has only calibrators, so it does not measure H0" end
  local gaussian = rows.gaussian(data, options.indefinite)
  binder:mark(list.join(rungs.marks, gaussian.marks))
  local scale = { standards = { M_B }, H0 = H0 }
  if rungs.calibrators[1] then scale = { standards = { M_B }, anchored_H0 = H0, is_calibrated = true } end
  return { column = "m_b_corr", observed = Expression.of(rows.magnitudes(data)), moduli = rungs.moduli, M_B = M_B,
    gaussian = gaussian, scale = scale }
end)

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

return { likelihood = ladder, distances = distances }
