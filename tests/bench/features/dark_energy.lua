local checks = require "bench.features.checks"
local list = require "vela.base.list"
local vela = require "vela"

local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood

local function run(time, scale)
  local values = { H0 = parameter("H0", uniform(50, 100)), Omega_m = parameter("Omega_m", uniform(0.1, 0.7)),
    omega_b = parameter("omega_b", uniform(0.018, 0.026)) }
  local planck = vela.cosmology.flat_lcdm { H0 = 67.4, Omega_m = 0.315, omega_b = 0.0224 }
  local z = list.map(list.numbers(1800 * scale), function() return 0.02 + 1.5 * math.random() ^ 2 end)
  local moduli = time("H, D_M and modulus", function() return planck:modulus(z), planck:H(z), planck:D_M(z) end)
  local rows = vela.table { z = z, mu = list.map(moduli, function(mu) return mu + 0.5 * (math.random() - 0.5) end) }
    :with { mu_err = 0.15 }
  local function model_of(cosmology)
    return vela.model { likelihood.distances { data = rows, cosmology = cosmology },
      likelihood.bao { data = vela.data.bao "desi_dr2", cosmology = cosmology },
        likelihood.cmb { cosmology = cosmology } }
  end
  local model = time("vela.model", model_of, vela.cosmology.w0wacdm(list.merged(values,
    { w0 = parameter("w0", uniform(-3, 1)), wa = parameter("wa", uniform(-3, 2)) })))
  local fit = checks(time, model, "save evidence sensitivity predictive")
  time("significance", vela.significance, model_of(vela.cosmology.flat_lcdm(values)), fit)
  time("fix", model.fix, model, { wa = 0 })
  local profile = time("profile at 9 values", model.profile, model, "w0", list.even_edges(-1.2, -0.8, 8))
  time("plot.profile", function() return vela.plot.profile(profile):save "profile.png" end)
  time("fit:covariance", fit.covariance, fit, { "H0", "Omega_m", "w0", "wa" })
  time("bin, with weighted means", rows.bin, rows, "z", 20, { mu = { "mu", "weighted_mean", "mu_err" } })
  time("plot.hubble", function() return vela.plot.hubble(fit):save "hubble.png" end)
  time("plot.bao", function() return vela.plot.bao(fit):save "bao.png" end)
  local w, Omega_m = parameter("w", uniform(-3, 0)), values.Omega_m
  local custom = vela.cosmology.custom { E = function(at)
    return vela.sqrt(Omega_m * (1 + at) ^ 3 + (1 - Omega_m) * (1 + at) ^ (3 + 3 * w))
  end }
  time("sample the distances, with a custom expansion", function()
    return vela.model { likelihood.distances { data = rows, cosmology = custom } }:sample()
  end)
end

return { USUAL = "w0wa from BAO, the CMB and 1800 independent distances", run = run }
