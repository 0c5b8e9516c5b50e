-- The magnitude limits of Pantheon+, on the survey that its team simulated with Ω_m = 0.3: the peak of the posterior
-- with them, and with none. The simulation's own limits are curves of efficiency, of which vela knows nothing.
local limits = require "vela.sn.data.limits"
local list = require "vela.base.list"
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local TRUTH, CUTS = 0.3, { c = { -0.3, 0.3 }, x1 = { -3, 3 } }

local sne = vela.data.read(os.getenv "VELA_DATA" .. "/other/SIM_0001.FITRES.gz")
  :with_meta { nature = { cuts = CUTS, has_survey_limits = true } }:supernovae()
  :where(function(sn) return sn.z > 0.01 and math.abs(sn.c) < 0.3 and math.abs(sn.x1) < 3 end)
local cosmology = vela.cosmology.flat_lcdm { Omega_m = parameter("Omega_m", uniform(0, 1)) }
local light = vela.population "light"
local massive = light:with("massive", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2), tau = uniform(0, 0.3),
  R_B = uniform(0, 8), sigma_R_B = uniform(0, 2) })

local function peak(options)
  return vela.model(list.map({ light, massive }, function(population)
    return vela.likelihood.hubble_flow(list.merged(options, { H0 = 70, cosmology = cosmology, population = population,
      sigma_v = 0, data = sne:where(function(sn) return (sn.log_mass > 10) == (population == massive) end) }))
  end)):optimize()
end

local limited, unlimited = peak {}, peak { selection = { magnitude = { cut = 40, sigma = 1 } } }
for _, survey in ipairs(limits.SURVEYS) do
  local name = "depth." .. survey.name
  print(("%-18s %.2f ± %.2f, guessed %.2f"):format(name, limited.values[name], limited.errors[name], survey.depth))
end
print(("Of %d supernovae, Ω_m is %.3f ± %.3f with the limits, and %.3f without; ln L is higher by %.0f."):format(#sne,
  limited.values.Omega_m, limited.errors.Omega_m, unlimited.values.Omega_m,
  limited.log_likelihood - unlimited.log_likelihood))
assert(math.abs(limited.values.Omega_m - TRUTH) < 3 * limited.errors.Omega_m, "Ω_m misses the truth")
