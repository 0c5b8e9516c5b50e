-- With a fixed cosmology the ladder is linear in M_B and log H0, so its fit has a closed form.

local check = require "vela.base.check"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local constants = require "vela.cosmology.constants"
local distances = require("vela.sn.ladder.likelihood").distances
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local rows = require "vela.sn.ladder.rows"
local tension = require "vela.cosmology.tension"

---The best fit of a ladder, with errors of one standard deviation.
---@class vela.LadderFit
---@field M_B number
---@field M_B_error number
---@field H0? number in km/s/Mpc, if it was fitted
---@field H0_error? number
---@field chi2 number
---@field dof integer rows less fitted values
---@field ln_det number of the covariance
---@field log_likelihood number normalised
---@field bic number −2 ln L + (fitted values) ln (rows)
---@field calibrators integer how many rows are
---@field flow integer how many rows are in it
---@field marks string[]
---@field _data vela.Table
local LadderFit = { __name = "vela.LadderFit" }
LadderFit.__index = LadderFit

function LadderFit:__tostring()
  local lines = list.join(
    { { "M_B", layout.measure(self.M_B, self.M_B_error) } },
    self.H0 and { { "H0", layout.measure(self.H0, self.H0_error) .. " km/s/Mpc" } } or {},
    self.H0 and not marks.has(self.marks, marks.BLINDED)
      and { { "tension", ("%.1fσ with Planck"):format(tension(self)) } } or {},
    { { "χ²", ("%.2f for %d degrees of freedom"):format(self.chi2, self.dof) },
      { "ln det", ("%.2f"):format(self.ln_det) }, { "BIC", ("%.2f"):format(self.bic) } })
  return ("%sLadder of %d calibrator rows and %d in the flow\n%s"):format(marks.banner(self.marks), self.calibrators,
    self.flow, layout.grid(lines, { align = "ll" }))
end

local least_squares = {}

---@param ladder vela.Table
---@param cosmology any
---@param H0 number
---@param owner string
---@return vela.Column magnitudes each row's own M_B
---@return vela.LadderDistances
function least_squares.absolute_magnitudes(ladder, cosmology, H0, owner)
  local rungs = distances(ladder, cosmology, check.number(H0, "H0"), owner)
  if rungs.moduli.varies then fail("%s needs a fixed cosmology; vela.likelihood.ladder takes a free one", owner) end
  return rows.magnitudes(ladder) - compile.evaluate(rungs.moduli), rungs
end

---@class vela.LadderFitOptions
---@field cosmology? vela.Cosmology with no free value; flat ΛCDM with Ω_m = 0.315 unless given
---@field H0? number fixes it, as the flow alone needs
---@field indefinite? "refuse"|"allow" "allow" evaluates an indefinite covariance, and marks the result as not valid

---Fits M_B to a ladder by least squares, and H0 too if it has both calibrators and a flow. This is the maximum of
---`vela.likelihood.ladder`, with errors, χ², ln det and BIC.
---@param ladder vela.Table
---@param options? vela.LadderFitOptions
---@return vela.LadderFit
function least_squares.fit(ladder, options)
  local owner = "vela.ladder.fit"
  rows.check(ladder, owner)
  options = check.options(options, { "cosmology", "H0", "indefinite" }, owner)
  local given_H0 = options.H0 or constants.REFERENCE_H0
  local y, rungs = least_squares.absolute_magnitudes(ladder, options.cosmology, given_H0, owner)
  local fits_H0 = #rungs.flow > 0 and not options.H0
  if fits_H0 and #rungs.calibrators == 0 then
    fail "H0 and M_B are both free with nothing to anchor them: keep the calibrators, or fix H0"
  end
  local gaussian = rows.gaussian(ladder, options.indefinite)
  local in_flow = list.filled(#ladder, 0)
  for _, row in ipairs(rungs.flow) do in_flow[row] = 1 end
  -- The flow's step in magnitude is what H0 gives it beside the reference.
  local best, covariance, parts = gaussian:fit({ y ^ 0, fits_H0 and column.new(in_flow) or nil }, y)
  if not best then return fail "with this indefinite covariance χ² has no minimum" end
  local free, errors, chi2 = #best, covariance:_errors(), parts:sum()
  local log_likelihood = gaussian:log_likelihood(chi2)
  local H0 = fits_H0 and constants.REFERENCE_H0 * 10 ^ (-best[2] / 5) or nil
  return setmetatable({
    M_B = best[1], M_B_error = errors[1], H0 = H0, H0_error = H0 and H0 * errors[2] / constants.MAGNITUDES_PER_E_FOLD,
    chi2 = chi2, dof = #ladder - free, ln_det = gaussian.ln_det,
    log_likelihood = log_likelihood, bic = -2 * log_likelihood + free * math.log(#ladder),
    calibrators = #rungs.calibrators, flow = #rungs.flow, marks = marks.union(rungs.marks, gaussian.marks),
    _data = ladder,
  }, LadderFit)
end

return least_squares
