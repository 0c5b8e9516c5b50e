-- Models A and B without the calibrators of x1 < -0.8: the lower half of Table 2 of Wojtak & Hjorth,
-- "Stretch to stretch, dust to dust". A host left without a supernova drops out.
local beside = require "lib.beside"
local paper = require "lib.two_population"

local slow = paper.calibrators:where(function(sn) return sn.x1 >= -0.8 end)

local function fit(cal)
  local reddening = cal:mean_reddening { c = paper.colour_cut, error = paper.colour_error }
  return paper.model { cal = cal, calibrators = slow, derived = { ["cal.E"] = reddening } }:sample()
end

local kept = ("%d of %d calibrators"):format(#slow, #paper.calibrators)
beside.fit("Model A, " .. kept, fit(paper.A()), {
  { "H0", "71.20 ± 1.05" }, { "young.R_B", "4.37 ± 0.66" }, { "young.sigma_R_B", "0.94 ± 0.33" },
  { "young.sigma_M_B", "0.050 ± 0.019" }, { "young.tau", "0.049 ± 0.011" }, { "cal.E", "0.0456 ± 0.009" },
})
beside.fit("Model B, " .. kept, fit(paper.B()), {
  { "H0", "70.19 ± 1.15" }, { "young.R_B", "4.22 ± 0.54" }, { "young.sigma_R_B", "0.91 ± 0.31" },
  { "young.sigma_M_B", "0.060 ± 0.015" }, { "cal.sigma_M_B", "< 0.036" },
  { "young.tau", "0.051 ± 0.010" }, { "cal.tau", "0.120 ± 0.043" }, { "cal.E", "0.077 ± 0.013" },
})
