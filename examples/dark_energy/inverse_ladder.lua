-- H0 from the far end of the ladder, beside models A and B. The sound horizon calibrates DESI's BAO, and Union3's
-- distances carry that scale to z = 0. Run `vela fetch`, `vela fetch desi_dr2` and `vela fetch union3` first.
local paper = require "lib.two_population"
local vela = require "vela"
local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood

local H0, Omega_m = parameter("H0", uniform(50, 100)), parameter("Omega_m", uniform(0.1, 0.7))
local omega_b = parameter("omega_b", uniform(0.018, 0.026))
local lcdm = vela.cosmology.flat_lcdm { H0 = H0, Omega_m = Omega_m, omega_b = omega_b }
local w0wa = vela.cosmology.w0wacdm { H0 = H0, Omega_m = Omega_m, omega_b = omega_b,
  w0 = parameter("w0", uniform(-3, 1)), wa = parameter("wa", uniform(-3, 2)) }
local desi, union3 = vela.data.bao "desi_dr2", vela.data.hubble_diagram "union3"
local nucleosynthesis = likelihood.normal { value = omega_b, mean = 0.02218, sigma = 0.00055 }

local function inverse(cosmology, anchor)
  return vela.model { anchor, likelihood.bao { data = desi, cosmology = cosmology },
    likelihood.distances { data = union3, cosmology = cosmology } }:sample()
end
local fits = {
  { "ΛCDM, nucleosynthesis", inverse(lcdm, nucleosynthesis) },
  { "ΛCDM, CMB", inverse(lcdm, likelihood.cmb { cosmology = lcdm }) },
  { "w0wa, CMB", inverse(w0wa, likelihood.cmb { cosmology = w0wa }) },
  { "model A", paper.model { cal = paper.A() }:sample(), colour = "red" },
  { "model B", paper.model { cal = paper.B() }:sample(), colour = "red" },
}
print(vela.tabulate { names = { "H0" }, table.unpack(fits) })
for i = 4, 5 do
  print(("%s lies %.1fσ from ΛCDM with the CMB"):format(fits[i][1], vela.tension(fits[i][2], fits[2][2])))
end
vela.plot.forest("H0", fits):save "inverse_ladder.png"
