-- H0 from the fluxes of Pantheon+, by models A and B of Wojtak & Hjorth, "Stretch to stretch, dust to dust", with the
-- errors of calibration. Run `vela fetch pantheon_plus_photometry` first.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local photometry = vela.data.photometry "pantheon_plus":where(function(sn) return sn.zHD < 0.15 end)
local sne = photometry:fit { systematics = true }:supernovae()
local cut = { -0.15, 0.15 }
local cal = sne:where(function(sn) return sn.calibrator and sn.c > cut[1] and sn.c < cut[2] end)
local flow = sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 end)
  :without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }
print(("%d calibrators, and %d supernovae in the Hubble flow"):format(#cal, #flow))

local H0, f_old = parameter("H0", uniform(50, 100)), parameter("f_old", uniform(0, 1))
local old, young = vela.population("old", { X1 = uniform(-3, 0) }), vela.population("young", { X1 = uniform(0, 3) })
local A = young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2) })
local B = A:with("cal", { R_B = 4.3, sigma_R_B = 0.4, tau = uniform(0, 0.3),
  sigma_M_B = vela.prior.flat(0, young.sigma_M_B) })

-- `plain` is the paper's likelihood, to which this adds only the systematics.
for _, case in ipairs { { "A", A }, { "B", B } } do
  local fit = vela.model {
    vela.likelihood.hubble_flow { data = flow, H0 = H0, mixture = { { f_old, old }, { 1 - f_old, young } },
      plain = true, systematics = true },
    vela.likelihood.calibrators { data = cal, hosts = vela.data.cepheid_hosts(), selection = { c = cut },
      population = case[2], plain = true, systematics = true },
  }:sample()
  print(("Model %s\n%s\n%s\n"):format(case[1], fit, fit:budget "H0"))
end
