-- H0, w0 and wa together, from the fluxes of Pantheon+: the calibrators, the whole Hubble diagram with its errors of
-- calibration and its magnitude limits, and DESI's BAO. Run `vela fetch pantheon_plus_photometry` and
-- `vela fetch desi_dr2` first.
local vela = require "vela"
local parameter, uniform, normal, likelihood = vela.parameter, vela.prior.uniform, vela.prior.normal, vela.likelihood

local sne = vela.data.photometry "pantheon_plus":fit { systematics = true }:supernovae()
local cal = sne:where(function(sn) return sn.calibrator and math.abs(sn.c) < 0.15 end)
local flow = sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 end)

-- The sound horizon is free, so the calibrators alone set the scale.
local cosmology = vela.cosmology.w0wacdm { H0 = parameter("H0", uniform(50, 100)),
  Omega_m = parameter("Omega_m", uniform(0.1, 0.7)), w0 = parameter("w0", uniform(-3, 1)),
  wa = parameter("wa", uniform(-3, 2)) }
local f_old = vela.sigmoid(parameter("a", normal(0, 2)) + parameter("b", normal(0, 2)) * vela.column "z")
local old, young = vela.population("old", { X1 = uniform(-3, 0) }), vela.population("young", { X1 = uniform(0, 3) })

local fit = vela.model {
  likelihood.hubble_flow { data = flow, cosmology = cosmology, mixture = { { f_old, old }, { 1 - f_old, young } },
    outliers = { fraction = parameter("f_out", uniform(0, 0.1)) } },
  likelihood.calibrators { data = cal, hosts = vela.data.cepheid_hosts(),
    population = young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2) }) },
  likelihood.bao { data = vela.data.bao "desi_dr2", cosmology = cosmology, r_d = parameter("r_d", uniform(100, 200)) },
}:sample { ess = 400 }
print(fit)
for _, name in ipairs { "H0", "w0", "wa" } do print(fit:budget(name)) end
fit:corner { "H0", "Omega_m", "w0", "wa" }:save "light_curves_w0wa.png"
