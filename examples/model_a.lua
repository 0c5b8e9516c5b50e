-- H0 from model A of Wojtak & Hjorth, "Stretch to stretch, dust to dust": two populations in the
-- Hubble flow, and calibrators that belong to the young one.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local sne = vela.data.pantheon_plus():supernovae()
local cal = sne:where(function(sn) return sn.calibrator end)
local flow = sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
  :without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }

local H0, f_old = parameter("H0", uniform(50, 100)), parameter("f_old", uniform(0, 1))
local alpha, beta = parameter("alpha", uniform(0, 0.5)), parameter("beta", uniform(0, 6))
local old = vela.population("old", { X1 = uniform(-3, 0), alpha = alpha, beta = beta })
local young = vela.population("young", { X1 = uniform(0, 3), alpha = alpha, beta = beta })

-- `plain` is the paper's likelihood. Without it, vela also uses the catalogue's cuts, redshift errors and lensing.
local model = vela.model {
  vela.likelihood.hubble_flow { data = flow, H0 = H0, mixture = { { f_old, old }, { 1 - f_old, young } },
    plain = true },
  vela.likelihood.calibrators { data = cal, hosts = vela.data.cepheid_hosts(), selection = { c = { -0.15, 0.15 } },
    population = young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2) }), plain = true },
}
local fit = model:sample()
print(fit)

print(vela.tabulate { { "vela", fit }, { "Table 2", { H0 = "71.45 ± 1.03", ["young.R_B"] = "4.28 ± 0.65",
  ["young.sigma_R_B"] = "0.93 ± 0.32", ["young.sigma_M_B"] = "0.051 ± 0.018", ["young.tau"] = "0.050 ± 0.012" } } })
fit:corner { "H0", "young.M_B", "young.R_B", "young.tau", "f_old" }:save "model_a_corner.png"
