-- A likelihood of one's own, with gradients and no C: the Tripp relation with a mass step, and Omega_m free
-- under an outside prior. Student's t stands in for a cut on outliers. Selection effects are ignored.
local vela = require "vela"
local parameter, uniform, column = vela.parameter, vela.prior.uniform, vela.column

local sne = vela.data.pantheon_plus():supernovae()
  :where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 and sn.log_mass ~= nil end)

local M_B, step = parameter("M_B", uniform(-21, -18)), parameter("step", uniform(-0.3, 0.3))
local alpha, beta = parameter("alpha", uniform(0, 0.5)), parameter("beta", uniform(0, 6))
local scatter, nu = parameter("scatter", uniform(0, 0.5)), parameter("nu", vela.prior.gamma(2, 10))
local Omega_m = parameter("Omega_m", uniform(0, 1))

local modulus = vela.cosmology.flat_lcdm { Omega_m = Omega_m }:modulus(sne:column "z", sne:column "z_hel", 70)
local variance = column "var_mB" + alpha ^ 2 * column "var_x1" + beta ^ 2 * column "var_c"
  + 2 * alpha * column "cov_mB_x1" - 2 * beta * column "cov_mB_c" - 2 * alpha * beta * column "cov_x1_c"
  + (5 / math.log(10) * 250 / 299792.458 / column "z") ^ 2 + scatter ^ 2

print(vela.model {
  vela.likelihood.student_t { data = sne, value = column "mB", sigma = vela.sqrt(variance), nu = nu,
    mean = modulus + M_B - alpha * column "x1" + beta * column "c" + vela.ifelse(column("log_mass"):gt(10), step, 0) },
  vela.likelihood.normal { value = Omega_m, mean = 0.315, sigma = 0.007 },
}:sample())
