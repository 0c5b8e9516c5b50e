-- `make calibrate`: simulation-based calibration of model A, and the bias of its H0 at the paper's values.
local vela = require "vela"
local paper = require "lib.two_population"
local parameter, uniform = vela.parameter, vela.prior.uniform

local options = { mocks = tonumber(arg[1] or 200), sample = { ess = 400 } }

-- Each prior spans about three times the real posterior's standard deviation to either side, or down to zero.
local alpha, beta = parameter("alpha", uniform(0.14, 0.22)), parameter("beta", uniform(2.2, 3.4))
local H0, f_old = parameter("H0", uniform(62, 80)), parameter("f_old", uniform(0.3, 0.65))
local old = vela.population("old", { alpha = alpha, beta = beta,
  M_B = uniform(-19.5, -19.2), sigma_M_B = uniform(0.06, 0.14), X1 = uniform(-1.5, -0.8), sigma_X1 = uniform(0.5, 0.95),
  c_int = uniform(-0.11, -0.04), sigma_c_int = uniform(0.01, 0.07), tau = uniform(0.05, 0.12),
  R_B = uniform(2.5, 3.6), sigma_R_B = uniform(0, 0.9) })
local young = vela.population("young", { alpha = alpha, beta = beta,
  M_B = uniform(-19.45, -19.15), sigma_M_B = uniform(0, 0.11), X1 = uniform(0.4, 0.8), sigma_X1 = uniform(0.4, 0.65),
  c_int = uniform(-0.11, -0.03), sigma_c_int = uniform(0.03, 0.085), tau = uniform(0.02, 0.09),
  R_B = uniform(2.5, 6), sigma_R_B = uniform(0, 2) })
local narrowed = vela.model {
  vela.likelihood.hubble_flow { data = paper.flow, H0 = H0, mixture = { { f_old, old }, { 1 - f_old, young } },
    plain = true },
  vela.likelihood.calibrators { data = paper.calibrators, hosts = vela.data.cepheid_hosts(),
    selection = { c = paper.colour_cut }, plain = true,
    population = young:with("cal", { X1 = uniform(-0.4, 0.4), sigma_X1 = uniform(0.45, 0.95) }) },
}
print(narrowed)
local calibration = narrowed:calibrate(options)
print(("\n%s"):format(calibration))
calibration:plot():save "ranks.png"

-- Wojtak & Hjorth's Table 1 with the calibrators, fitted under the usual wide priors. It gives no stretch for the
-- calibrators, so that is their sample's.
local table_1 = {
  H0 = 71.45, alpha = 0.185, beta = 2.821, f_old = 0.471, ["cal.X1"] = 0, ["cal.sigma_X1"] = 0.7,
  ["old.M_B"] = -19.34, ["old.X1"] = -1.12, ["old.sigma_X1"] = 0.72, ["old.c_int"] = -0.074,
  ["old.sigma_c_int"] = 0.039, ["old.tau"] = 0.083, ["old.R_B"] = 3.018, ["old.sigma_R_B"] = 0.316,
  ["old.sigma_M_B"] = 0.104,
  ["young.M_B"] = -19.28, ["young.X1"] = 0.59, ["young.sigma_X1"] = 0.53, ["young.c_int"] = -0.067,
  ["young.sigma_c_int"] = 0.059, ["young.tau"] = 0.050, ["young.R_B"] = 4.281, ["young.sigma_R_B"] = 0.934,
  ["young.sigma_M_B"] = 0.051,
}
print(("\n%s"):format(paper.model({ cal = paper.A() }):recover(table_1, options)))

if not calibration.passed then error("the calibration failed", 0) end
