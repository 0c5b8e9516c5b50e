-- Models A and B without the calibrators of x1 < -0.8: the lower half of Table 2 of Wojtak & Hjorth,
-- "Stretch to stretch, dust to dust". A host left without a supernova drops out.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local sne = vela.data.pantheon_plus():supernovae()
local cal = sne:where(function(sn) return sn.calibrator and sn.x1 >= -0.8 end)
local flow = sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
  :without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }

local H0, f_old = parameter("H0", uniform(50, 100)), parameter("f_old", uniform(0, 1))
local old, young = vela.population("old", { X1 = uniform(-3, 0) }), vela.population("young", { X1 = uniform(0, 3) })
local A = young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2) })
local B = A:with("cal", { R_B = 4.3, sigma_R_B = 0.4, tau = uniform(0, 0.3),
  sigma_M_B = vela.prior.flat(0, young.sigma_M_B) })
local cut = { -0.15, 0.15 }

local function fit(population)
  return vela.model {
    vela.likelihood.hubble_flow { data = flow, H0 = H0, mixture = { { f_old, old }, { 1 - f_old, young } },
      plain = true },
    vela.likelihood.calibrators { data = cal, hosts = vela.data.cepheid_hosts(), selection = { c = cut },
      population = population, plain = true },
    derived = { ["cal.E"] = population:mean_reddening { c = cut, error = (cal:column "var_c" ^ 0.5):mean() } },
  }:sample()
end
local a, b = fit(A), fit(B)

print(("With %d calibrators:"):format(#cal))
print(vela.tabulate {
  { "model A", a }, { "Table 2", { H0 = "71.20 ± 1.05", ["young.R_B"] = "4.37 ± 0.66", ["cal.E"] = "0.0456 ± 0.009",
    ["young.sigma_R_B"] = "0.94 ± 0.33", ["young.sigma_M_B"] = "0.050 ± 0.019", ["young.tau"] = "0.049 ± 0.011" } },
  { "model B", b }, { "Table 2", { H0 = "70.19 ± 1.15", ["young.R_B"] = "4.22 ± 0.54", ["cal.E"] = "0.077 ± 0.013",
    ["young.sigma_R_B"] = "0.91 ± 0.31", ["young.sigma_M_B"] = "0.060 ± 0.015", ["young.tau"] = "0.051 ± 0.010",
    ["cal.sigma_M_B"] = "< 0.036", ["cal.tau"] = "0.120 ± 0.043" } },
})
print(("At the paper's 68 %%, cal.sigma_M_B < %.3f."):format(b:quantile("cal.sigma_M_B", 0.68)))
