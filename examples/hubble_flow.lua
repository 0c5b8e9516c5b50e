-- The two populations from the Hubble flow alone, at H0 = 70: Table 1 of Wojtak & Hjorth,
-- "Stretch to stretch, dust to dust".
local vela = require "vela"
local uniform = vela.prior.uniform

local flow = vela.data.pantheon_plus():supernovae()
  :where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
  :without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }
local f_old = vela.parameter("f_old", uniform(0, 1))
local old, young = vela.population("old", { X1 = uniform(-3, 0) }), vela.population("young", { X1 = uniform(0, 3) })
local fit = vela.model {
  vela.likelihood.hubble_flow { data = flow, H0 = 70, mixture = { { f_old, old }, { 1 - f_old, young } },
    plain = true },
}:sample()

print(vela.tabulate { { "vela", fit }, { "Table 1", {
  ["old.M_B"] = "-19.37 ± 0.03", ["young.M_B"] = "-19.33 ± 0.03",
  ["old.X1"] = "-1.09 ± 0.13", ["young.X1"] = "0.60 ± 0.07",
  ["old.sigma_X1"] = "0.73 ± 0.08", ["young.sigma_X1"] = "0.52 ± 0.04",
  ["old.c_int"] = "-0.072 ± 0.011", ["young.c_int"] = "-0.075 ± 0.012",
  ["old.sigma_c_int"] = "0.041 ± 0.010", ["young.sigma_c_int"] = "0.051 ± 0.009",
  ["old.tau"] = "0.082 ± 0.011", ["young.tau"] = "0.055 ± 0.012",
  ["old.R_B"] = "3.03 ± 0.18", ["young.R_B"] = "4.07 ± 0.50",
  ["old.sigma_R_B"] = "0.32 ± 0.20", ["young.sigma_R_B"] = "0.92 ± 0.30",
  ["old.sigma_M_B"] = "0.104 ± 0.011", ["young.sigma_M_B"] = "0.059 ± 0.017",
  alpha = "0.175 ± 0.014", beta = "2.80 ± 0.23", f_old = "0.484 ± 0.055",
} } })
print "The paper's sigma_M_B are those of sigma_v = 200 km/s; its text, and this fit, have 250."
