-- The bias and coverage of Ω_m on mocks of Union3, drawn through its systematics, limits, cut and outliers; and of an
-- analysis that ignores the limits, which must fail.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local Calibration = require "vela.checking.calibration"
local union3 = require "support.union3"
local vela = require "vela"

-- False alarms: under 0.01. Of 20 mocks or more, the bias passes 3.5 of its errors with a chance under 0.003.
local MOCKS, LEAST_CHANCE, MOST_ERRORS = tonumber(arg[1] or 20), 0.003, 3.5

local sne = vela.data.union3()
local right = union3.model(sne)
local ignoring = union3.model(sne, { c = { -0.3, 0.3 } }, { plain = true, systematics = true, sigma_v = 0 })

local function passes(name, analysis)
  local found = right:recover(union3.POINT, { mocks = MOCKS, analysis = analysis, sample = { ess = 100 } })
  local row = found.table:where(function(own) return own.name == "Omega_m" end):row(1)
  local passed = math.abs(row.bias) < MOST_ERRORS * row.bias_error
    and Calibration._chance_of_coverage(row.coverage_68, found.mocks, 0.68) > LEAST_CHANCE
    and Calibration._chance_of_coverage(row.coverage_95, found.mocks, 0.95) > LEAST_CHANCE
  print(("%s\n%s: Omega_m %s\n"):format(found, name, passed and "PASSED" or "FAILED"))
  return passed
end

local modelled, ignored = passes("Limits modelled", right), passes("Limits ignored", ignoring)
assert(modelled, "the right analysis misses Ω_m")
assert(not ignored, "these mocks cannot tell a wrong analysis from a right one")
