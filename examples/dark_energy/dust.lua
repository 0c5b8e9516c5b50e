-- Does the evidence for changing dark energy depend on the model of dust? DESI's BAO and the CMB, with Union3's
-- light-curve fits under one population and under two. Run `vela fetch desi_dr2` and `vela fetch union3` first.
local vela = require "vela"
local parameter, uniform, normal, likelihood = vela.parameter, vela.prior.uniform, vela.prior.normal, vela.likelihood

local early = { H0 = parameter("H0", uniform(50, 100)), Omega_m = parameter("Omega_m", uniform(0.1, 0.7)),
  omega_b = parameter("omega_b", uniform(0.018, 0.026)) }
local lcdm = vela.cosmology.flat_lcdm(early)
local w0wa = vela.cosmology.w0wacdm { H0 = early.H0, Omega_m = early.Omega_m, omega_b = early.omega_b,
  w0 = parameter("w0", uniform(-3, 1)), wa = parameter("wa", uniform(-3, 2)) }
local desi, union3 = vela.data.bao "desi_dr2", vela.data.union3()

local f_old = vela.sigmoid(parameter("a", normal(0, 2)) + parameter("b", normal(0, 2)) * vela.column "z")
local one = { { 1, vela.population("all", { sigma_R_B = uniform(0, 4) }) } }
local two = { { f_old, vela.population("old", { X1 = uniform(-3, 0), sigma_R_B = uniform(0, 4) }) },
  { 1 - f_old, vela.population("young", { X1 = uniform(0, 3), sigma_R_B = uniform(0, 4) }) } }
local outliers = { fraction = parameter("f_out", uniform(0, 0.1)) }

local function model(cosmology, mixture)
  return vela.model { likelihood.bao { data = desi, cosmology = cosmology }, likelihood.cmb { cosmology = cosmology },
    likelihood.hubble_flow { data = union3, cosmology = cosmology, mixture = mixture, outliers = outliers } }
end
local fits = {}
for i, case in ipairs { { "one population", one }, { "two populations", two } } do
  fits[i] = { case[1], model(w0wa, case[2]):sample { ess = 400 } }
  print(("%s\n%s\nAgainst ΛCDM: %s\n"):format(case[1], fits[i][2], vela.significance(model(lcdm, case[2]), fits[i][2])))
end
vela.plot.pair("w0", "wa", { fits[1], fits[2], truths = { w0 = -1, wa = 0 } }):save "dust_w0wa.png"
