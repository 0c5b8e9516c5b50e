-- H0 from model B of Wojtak & Hjorth, "Stretch to stretch, dust to dust": the calibrators have Milky Way
-- dust and a mean reddening of their own.
local vela = require "vela"
local beside = require "lib.beside"
local paper = require "lib.two_population"
local uniform, young = vela.prior.uniform, paper.young

local cal = young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2),
  R_B = 4.3, sigma_R_B = 0.4, tau = uniform(0, 0.3), sigma_M_B = vela.prior.flat(0, young.sigma_M_B) })

-- tau is the mean reddening before the colour cut; this is the mean among those that pass it.
local reddening = cal:mean_reddening { c = paper.colour_cut, error = paper.colour_error }

beside.fit("Model B (Table 2)", paper.model { cal = cal, derived = { ["cal.E"] = reddening } }:sample(), {
  { "H0", "70.59 ± 1.15" }, { "young.R_B", "4.22 ± 0.52" }, { "young.sigma_R_B", "0.91 ± 0.30" },
  { "young.sigma_M_B", "0.060 ± 0.015" }, { "cal.sigma_M_B", "< 0.038" },
  { "young.tau", "0.051 ± 0.010" }, { "cal.tau", "0.101 ± 0.039" }, { "cal.E", "0.071 ± 0.015" },
})
