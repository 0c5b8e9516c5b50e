-- Do Union3's two populations differ in R_B, as those of Pantheon+ do? Both are fitted where they overlap, at z < 0.15.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local f_old, f_out = parameter("f_old", uniform(0, 1)), parameter("f_out", uniform(0, 0.1))
local old = vela.population("old", { X1 = uniform(-3, 0) })
local young = vela.population("young", { X1 = uniform(0, 3) })

local function fit_of(name, sne)
  local flow = sne:where(function(sn) return sn.z > 0.015 and sn.z < 0.15 end)
  local fit = vela.model {
    vela.likelihood.hubble_flow { data = flow, H0 = 70, mixture = { { f_old, old }, { 1 - f_old, young } },
      outliers = { fraction = f_out } },
    derived = { delta_R_B = young.R_B - old.R_B },
  }:sample { ess = 400 }
  print(("%s, %d supernovae\n%s\n%s\n"):format(name, #flow, fit, fit:posterior_predictive { mocks = 100 }))
  return { name, fit }
end

local fits = {
  fit_of("Pantheon+", vela.data.pantheon_plus():supernovae():where(function(sn) return not sn.calibrator end)),
  fit_of("Union3", vela.data.union3()),
}
print(vela.tabulate { fits[1], fits[2], names = { "old.R_B", "young.R_B", "delta_R_B", "old.tau", "young.tau" } })
