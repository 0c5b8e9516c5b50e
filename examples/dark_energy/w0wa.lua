-- Does dark energy change? w0 and wa from DESI's BAO, the CMB and Union3's binned distances.
-- Run `vela fetch desi_dr2` and `vela fetch union3` first.
local vela = require "vela"
local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood

local H0, Omega_m = parameter("H0", uniform(50, 100)), parameter("Omega_m", uniform(0.1, 0.7))
local omega_b = parameter("omega_b", uniform(0.018, 0.026))
local lcdm = vela.cosmology.flat_lcdm { H0 = H0, Omega_m = Omega_m, omega_b = omega_b }
local w0wa = vela.cosmology.w0wacdm { H0 = H0, Omega_m = Omega_m, omega_b = omega_b,
  w0 = parameter("w0", uniform(-3, 1)), wa = parameter("wa", uniform(-3, 2)) }
local desi, union3 = vela.data.bao "desi_dr2", vela.data.hubble_diagram "union3"

local function model(cosmology, diagram)
  return vela.model { likelihood.bao { data = desi, cosmology = cosmology }, likelihood.cmb { cosmology = cosmology },
    diagram and likelihood.distances { data = diagram, cosmology = cosmology } }
end
local without, with = model(w0wa):sample(), model(w0wa, union3):sample()
print(with)
print(vela.tabulate { { "DESI + CMB", without }, { "with Union3", with }, names = { "w0", "wa" } })
print("DESI + CMB:", vela.significance(model(lcdm), without))
print("with Union3:", vela.significance(model(lcdm, union3), with))

vela.plot.pair("w0", "wa", { { "DESI + CMB", without }, { "DESI + CMB + Union3", with },
  truths = { w0 = -1, wa = 0 } }):save "w0wa.png"
vela.plot.hubble(with):save "w0wa_hubble.png"
vela.plot.bao(with):save "w0wa_bao.png"
