-- H0 from model B of Wojtak & Hjorth, "Stretch to stretch, dust to dust": the calibrators have Milky Way
-- dust, a mean reddening of their own, and less scatter than the young population.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local sne = vela.data.pantheon_plus():supernovae()
local cal = sne:where(function(sn) return sn.calibrator end)
local flow = sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
  :without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }

local H0, f_old = parameter("H0", uniform(50, 100)), parameter("f_old", uniform(0, 1))
local old, young = vela.population("old", { X1 = uniform(-3, 0) }), vela.population("young", { X1 = uniform(0, 3) })
local own = young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2),
  R_B = 4.3, sigma_R_B = 0.4, tau = uniform(0, 0.3), sigma_M_B = vela.prior.flat(0, young.sigma_M_B) })
local cut = { -0.15, 0.15 }

-- `plain` is the paper's likelihood. Without it, vela also uses the catalogue's cuts, redshift errors and lensing.
local fit = vela.model {
  vela.likelihood.hubble_flow { data = flow, H0 = H0, mixture = { { f_old, old }, { 1 - f_old, young } },
    plain = true },
  vela.likelihood.calibrators { data = cal, hosts = vela.data.cepheid_hosts(), selection = { c = cut },
    population = own, plain = true },
  -- tau is the mean reddening before the colour cut; this is the mean among those that pass it.
  derived = { ["cal.E"] = own:mean_reddening { c = cut, error = (cal:column "var_c" ^ 0.5):mean() } },
}:sample()
print(fit)

print(vela.tabulate { { "vela", fit }, { "Table 2", { H0 = "70.59 ± 1.15", ["young.R_B"] = "4.22 ± 0.52",
  ["young.sigma_R_B"] = "0.91 ± 0.30", ["young.sigma_M_B"] = "0.060 ± 0.015", ["young.tau"] = "0.051 ± 0.010",
  ["cal.sigma_M_B"] = "< 0.038", ["cal.tau"] = "0.101 ± 0.039", ["cal.E"] = "0.071 ± 0.015" } } })
print(("At the paper's 68 %%, cal.sigma_M_B < %.3f."):format(fit:quantile("cal.sigma_M_B", 0.68)))
