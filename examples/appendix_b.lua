-- Old supernovae in the high-stretch peak too: Appendix B and Table 3 of Wojtak & Hjorth,
-- "Stretch to stretch, dust to dust". Of that peak a share r is young.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local sne = vela.data.pantheon_plus():supernovae()
local cal = sne:where(function(sn) return sn.calibrator end)
local flow = sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
  :without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }

local old, young = vela.population("old", { X1 = uniform(-3, 0) }), vela.population("young", { X1 = uniform(0, 3) })
local old_high = old:with("old_high", { X1 = young.X1, sigma_X1 = young.sigma_X1 })

local function fit(least_r, H0, calibrators)
  local f_low, r = parameter("f_low", uniform(0, 1)), parameter("r", uniform(least_r, 1))
  local mixture = { { f_low, old }, { (1 - f_low) * r, young }, { (1 - f_low) * (1 - r), old_high } }
  return vela.model { vela.likelihood.hubble_flow { data = flow, H0 = H0, mixture = mixture, plain = true },
    calibrators, derived = { f_old = f_low + (1 - f_low) * (1 - r) } }:sample { max_draws = 50000 }
end
-- Table 3's values of r come out if its prior stops at 0.3.
local alone = fit(0.3, 70)
local joint = fit(0.3, parameter("H0", uniform(50, 100)), vela.likelihood.calibrators { data = cal,
  hosts = vela.data.cepheid_hosts(), selection = { c = { -0.15, 0.15 } }, plain = true,
  population = young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2) }) })

print(("The flow alone\n%s\n\nWith model A\n%s\n"):format(alone, joint))
print(vela.tabulate {
  { "flow", alone }, { "Table 3", { r = "0.66 ± 0.19", f_old = "0.65 ± 0.12", ["old.R_B"] = "3.11 ± 0.17",
    ["young.R_B"] = "4.55 ± 0.68", ["young.sigma_R_B"] = "< 1.08", ["young.sigma_M_B"] = "< 0.042" } },
  { "model A", joint }, { "Table 3", { r = "0.81 ± 0.10", f_old = "0.555 ± 0.065", ["old.R_B"] = "3.07 ± 0.15",
    ["young.R_B"] = "4.72 ± 0.69", ["young.sigma_R_B"] = "< 1.11", ["young.sigma_M_B"] = "< 0.033",
    H0 = "about 71.05" } },
})
for _, name in ipairs { "young.sigma_R_B", "young.sigma_M_B" } do
  print(("At 68 %%, %s < %.3f and < %.3f."):format(name, alone:quantile(name, 0.68), joint:quantile(name, 0.68)))
end

-- That bound shapes the r of the flow alone, as the whole prior shows. Near r = 0 the young population's
-- parameters are free, so this fit needs more draws than the others.
local whole = fit(0, 70)
print("\n" .. tostring(vela.tabulate { { "flow, r from 0 to 1", whole }, names = { "r", "f_old" } }))
local below = whole:draws("r"):map(function(r) return r < 0.3 end):mean()
print(("Of that posterior, %.0f %% lies below r = 0.3."):format(100 * below))
