-- With a fixed cosmology the ladder is linear in M_B and log H0, so its fit has a closed form.

local check = require "vela.base.check"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local distances = require "vela.sn.ladder.distances"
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

local REFERENCE_H0 = 70 -- where H0 is fitted, the distances are taken at this one and rescaled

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

---@param size integer
---@param members integer[]
---@return vela.Column indicator 1 at the members, else 0
function least_squares.indicator(size, members)
  local values = list.filled(size, 0.0)
  for _, i in ipairs(members) do values[i] = 1.0 end
  return column.new(values)
end

---Fits y = M_B ones + step in_flow by taking from `in_flow` the part that is along `ones`.
---@param dot fun(a: vela.Column, b: vela.Column): number
---@param y vela.Column
---@param ones vela.Column
---@param in_flow vela.Column? nil for no step
---@return { M_B: number, M_B_variance: number, step: number, step_variance: number, chi2: number }
local function solve(dot, y, ones, in_flow)
  local weight = dot(ones, ones)
  local fit = { M_B = dot(ones, y) / weight, M_B_variance = 1 / weight, step = 0, step_variance = 0 }
  local residuals = y - fit.M_B
  if in_flow then
    local along = dot(ones, in_flow) / weight
    local across = in_flow - along
    fit.step_variance = 1 / dot(across, across)
    fit.step = dot(across, residuals) * fit.step_variance
    fit.M_B, fit.M_B_variance = fit.M_B - along * fit.step, fit.M_B_variance + along ^ 2 * fit.step_variance
    residuals = residuals - across * fit.step
  end
  if weight <= 0 or fit.step_variance < 0 then fail "with this indefinite covariance χ² has no minimum" end
  fit.chi2 = dot(residuals, residuals)
  return fit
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
  local y, rungs = least_squares.absolute_magnitudes(ladder, options.cosmology, options.H0 or REFERENCE_H0, owner)
  local fits_H0 = #rungs.flow > 0 and not options.H0
  if fits_H0 and #rungs.calibrators == 0 then
    fail "H0 and M_B are both free with nothing to anchor them: keep the calibrators, or fix H0"
  end
  local gaussian = rows.gaussian(ladder, options.indefinite)
  local function dot(a, b) return (a * gaussian:weigh(b)):sum() end
  local best = solve(dot, y, y ^ 0, fits_H0 and least_squares.indicator(#ladder, rungs.flow) or nil)
  local free, log_likelihood = fits_H0 and 2 or 1, gaussian:log_likelihood(best.chi2)
  local H0 = fits_H0 and REFERENCE_H0 * 10 ^ (-best.step / 5) or nil
  return setmetatable({
    M_B = best.M_B, M_B_error = math.sqrt(best.M_B_variance),
    H0 = H0, H0_error = H0 and H0 * math.sqrt(best.step_variance) * math.log(10) / 5,
    chi2 = best.chi2, dof = #ladder - free, ln_det = gaussian.ln_det,
    log_likelihood = log_likelihood, bic = -2 * log_likelihood + free * math.log(#ladder),
    calibrators = #rungs.calibrators, flow = #rungs.flow, marks = marks.union(rungs.marks, gaussian.marks),
  }, LadderFit)
end

return least_squares
