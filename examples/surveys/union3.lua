-- Ω_m from the light-curve fits of Union3 (Rubin et al., "Union Through UNITY"), with two populations. The table brings
-- its 517 systematics, its 25 magnitude limits and its cut in colour. Run `vela fetch union3` first.
local vela = require "vela"
local parameter, uniform, normal = vela.parameter, vela.prior.uniform, vela.prior.normal

local Omega_m, f_out = parameter("Omega_m", uniform(0, 1)), parameter("f_out", uniform(0, 0.1))
local f_old = vela.sigmoid(parameter("a", normal(0, 2)) + parameter("b", normal(0, 2)) * vela.column "z")
-- The floor is R_V = 0.4. Without one, a wide spread of R_B would let dust brighten supernovae.
local old = vela.population("old", { X1 = uniform(-3, 0), sigma_R_B = uniform(0, 4), R_B_min = 1.4 })
local young = vela.population("young", { X1 = uniform(0, 3), sigma_R_B = uniform(0, 4), R_B_min = 1.4 })

local fit = vela.model {
  vela.likelihood.hubble_flow { data = vela.data.union3(), H0 = 70,
    cosmology = vela.cosmology.flat_lcdm { Omega_m = Omega_m },
    mixture = { { f_old, old }, { 1 - f_old, young } }, outliers = { fraction = f_out } },
  derived = { delta_R_B = young:mean_R_B() - old:mean_R_B() },
}:sample { ess = 400 }
print(fit)
fit:save "union3"

print(fit:budget "Omega_m")
local check = fit:posterior_predictive { mocks = 100 }
print(check)
check:plot():save "union3_predictive.png"
