-- A survey that the Pantheon+ team simulated with SNANA, fitted with its cuts and limits, beside its true values.
--   vela simulated_survey.lua [SIM_0001.FITRES.gz]      (or the file is in $VELA_DATA/other)
local vela = require "vela"
local parameter, uniform, normal = vela.parameter, vela.prior.uniform, vela.prior.normal

local SURVEYS, DEPTHS = { "150", "1", "10" }, { 18, 21.5, 23.5 } -- Foundation, SDSS and DES, by SNANA's numbers
local sne = vela.data.read(arg[1] or os.getenv "VELA_DATA" .. "/other/SIM_0001.FITRES.gz"):supernovae()
  :where(function(sn) return sn.surveys == SURVEYS[1] or sn.surveys == SURVEYS[2] or sn.surveys == SURVEYS[3] end)
  :where(function(sn) return sn.z > 0.01 and math.abs(sn.c) < 0.3 and math.abs(sn.x1) < 3 end)
-- A regression on the true values gives what one magnitude of E(B − V) adds to c and to mB. R_B is not R_V + 1.
local function reddening(R_V) return 0.776 + 0.051 * R_V end
local function true_R_B(R_V) return (0.92 + 1.045 * R_V) / reddening(R_V) end

local excess = {} -- the stated variances of colour exceed the real ones by a constant, which the true colours show
for _, survey in ipairs(SURVEYS) do
  local own = sne:where(function(sn) return sn.surveys == survey end)
  local best = own:sort "var_c":head(#own // 2)
  excess[survey] = (best.var_c - (best.c - best.SIM_c - best.SIM_AV / best.SIM_RV * reddening(best.SIM_RV)) ^ 2):mean()
end
sne = sne:with { real_part = function(sn) return math.sqrt(math.max(0.04, 1 - excess[sn.surveys] / sn.var_c)) end }

local depth = parameter("depth", normal(DEPTHS, 1), { keys = SURVEYS }):by "surveys"
local softness = parameter("softness", uniform(0.1, 1.5), { keys = SURVEYS }):by "surveys"
local scale = parameter("error_scale", uniform(0.1, 2), { keys = SURVEYS }):by "surveys"
local cosmology = vela.cosmology.flat_lcdm { Omega_m = parameter("Omega_m", uniform(0, 1)) }
local light = vela.population("light", { R_B_min = true_R_B(0.4) })
local massive = light:with("massive", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2), tau = uniform(0, 0.3),
  R_B = uniform(0, 8), sigma_R_B = uniform(0, 2) })

local function fit_with(error_scale)
  local terms, truths = { derived = {} }, ("Omega_m 0.3, alpha 0.145, beta %.2f"):format(sne.SIM_beta:mean())
  for i, population in ipairs { light, massive } do
    local own = sne:where(function(sn) return (sn.log_mass > 10) == (population == massive) end)
    terms[i] = vela.likelihood.hubble_flow { data = own, H0 = 70, cosmology = cosmology, population = population,
      sigma_v = 0, error_scale = error_scale,
      selection = { c = { -0.3, 0.3 }, x1 = { -3, 3 }, magnitude = { cut = depth, sigma = softness } } }
    terms.derived[population.name .. ".mean_R_B"] = population:mean_R_B()
    truths = ("%s, %s.mean_R_B %.2f"):format(truths, population.name, own.SIM_RV:map(true_R_B):mean())
  end
  return ("%s\nTrue: %s\n"):format(vela.model(terms):sample { ess = 400 }, truths)
end
print("With a scale for each survey's errors\n" .. fit_with(scale))
print("With the constant taken out of them too\n" .. fit_with(scale * vela.column "real_part"))
