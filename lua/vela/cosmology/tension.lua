local check = require "vela.base.check"
local fail = require "vela.base.fail"
local marks = require "vela.base.marks"
local scale = require "vela.cosmology.scale"

local PLANCK = { 67.4, 0.5 } -- H0 in flat ΛCDM, from Planck 2018 results VI

---@param given any
---@return number value
---@return number error
local function measurement(given)
  local class = type(given) == "table" and getmetatable(given)
  if class and class.__name == "vela.LadderFit" then
    if not given.H0 then fail "this fit has no H0: it needs both calibrators and a flow" end
    return given.H0, given.H0_error
  elseif class and class.summary then
    if marks.has(given.marks, marks.UNCONVERGED) then
      fail "this fit has NOT CONVERGED, which a tension could not show: go on with fit:extend{}"
    end
    if marks.has(given.marks, marks.BLINDED) and given.model and not scale.is_calibrated(given.model) then
      fail "blinding moves this fit's H0 by another amount than the calibrators', so it has no tension: unblind first"
    end
    local H0 = given:summary().H0
    if not H0 then fail "this fit has no parameter named H0: give { value, error }" end
    return H0.mean, H0.sd
  elseif class ~= nil or #given ~= 2 then
    fail("vela.tension takes a fit or { value, error }, not %s", check.describe(given))
  end
  if check.number(given[2], "an error") < 0 then fail("an error cannot be negative, but is %g", given[2]) end
  return check.number(given[1], "a value"), given[2]
end

---How many standard deviations lie between two independent measurements. Of a fit it takes H0.
---@param measured vela.Fit|vela.LadderFit|number[] a fit, or { value, error }
---@param reference? vela.Fit|vela.LadderFit|number[] Planck's H0, { 67.4, 0.5 }, unless given
---@return number
local function tension(measured, reference)
  local value, sigma = measurement(measured)
  local other, other_sigma = measurement(reference or PLANCK)
  if marks.has(measured.marks, marks.BLINDED) ~= marks.has((reference or PLANCK).marks, marks.BLINDED) then
    fail "a blinded H0 has no tension with one that is not blinded: compare two blinded fits, or unblind first"
  end
  if sigma == 0 and other_sigma == 0 then fail "two values without errors have no tension" end
  return math.abs(value - other) / math.sqrt(sigma ^ 2 + other_sigma ^ 2)
end

return tension
