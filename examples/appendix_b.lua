-- Old supernovae in the high-stretch peak too: Appendix B and Table 3 of Wojtak & Hjorth,
-- "Stretch to stretch, dust to dust". Of that peak a share r is young.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local sne = vela.data.pantheon_plus():supernovae()
local cal = sne:where(function(sn) return sn.calibrator end)
local flow = sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
  :without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }

-- Towards r = 0 the young population empties and its parameters roam, so the prior stops at 0.3.
-- That bound shapes the r of the flow alone.
local f_low, r = parameter("f_low", uniform(0, 1)), parameter("r", uniform(0.3, 1))
local old, young = vela.population("old", { X1 = uniform(-3, 0) }), vela.population("young", { X1 = uniform(0, 3) })
local old_high = old:with("old_high", { X1 = young.X1, sigma_X1 = young.sigma_X1 })
local mixture = { { f_low, old }, { (1 - f_low) * r, young }, { (1 - f_low) * (1 - r), old_high } }

local function fit(H0, calibrators)
  return vela.model { vela.likelihood.hubble_flow { data = flow, H0 = H0, mixture = mixture, plain = true },
    calibrators, derived = { f_old = f_low + (1 - f_low) * (1 - r) } }:sample()
end
local alone = fit(70)
local joint = fit(parameter("H0", uniform(50, 100)), vela.likelihood.calibrators { data = cal,
  hosts = vela.data.cepheid_hosts(), selection = { c = { -0.15, 0.15 } }, plain = true,
  population = young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2) }) })

-- The paper's value from the flow alone, and with the calibrators of model A. Its limits are at 68 %.
local paper_alone, paper_joint = {}, { H0 = "about 71.05" }
for name, values in pairs {
  ["old.M_B"] = { "-19.36 ± 0.03", "-19.35 ± 0.04" }, ["young.M_B"] = { "-19.33 ± 0.04", "-19.29 ± 0.04" },
  ["old.c_int"] = { "-0.074 ± 0.011", "-0.080 ± 0.010" }, ["young.c_int"] = { "-0.081 ± 0.023", "-0.062 ± 0.011" },
  ["old.sigma_c_int"] = { "0.040 ± 0.010", "0.035 ± 0.009" }, ["young.sigma_R_B"] = { "< 1.08", "< 1.11" },
  ["young.sigma_c_int"] = { "0.048 ± 0.016", "0.063 ± 0.007" }, ["old.sigma_R_B"] = { "0.32 ± 0.20", "0.30 ± 0.19" },
  ["old.tau"] = { "0.080 ± 0.011", "0.085 ± 0.010" }, ["young.tau"] = { "0.052 ± 0.015", "0.044 ± 0.010" },
  ["old.R_B"] = { "3.11 ± 0.17", "3.07 ± 0.15" }, ["young.R_B"] = { "4.55 ± 0.68", "4.72 ± 0.69" },
  ["old.sigma_M_B"] = { "0.102 ± 0.011", "0.103 ± 0.011" }, ["young.sigma_M_B"] = { "< 0.042", "< 0.033" },
  alpha = { "0.162 ± 0.014", "0.177 ± 0.012" }, beta = { "2.80 ± 0.23", "2.77 ± 0.16" },
  f_old = { "0.65 ± 0.12", "0.555 ± 0.065" }, r = { "0.66 ± 0.19", "0.81 ± 0.10" },
} do
  paper_alone[name], paper_joint[name] = table.unpack(values)
end
print(vela.tabulate { { "flow", alone }, { "Table 3", paper_alone }, { "model A", joint }, { "Table 3", paper_joint } })
for _, name in ipairs { "young.sigma_R_B", "young.sigma_M_B" } do
  print(("At 68 %%, %s < %.3f and < %.3f."):format(name, alone:quantile(name, 0.68), joint:quantile(name, 0.68)))
end
