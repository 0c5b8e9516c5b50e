-- A survey that the Pantheon+ team simulated with SNANA, fitted with its cuts and limits, beside its true values.
--   vela simulated_survey.lua [SIM_0001.FITRES.gz]      (or the file is in $VELA_DATA/other)
local vela = require "vela"
local parameter, uniform, normal = vela.parameter, vela.prior.uniform, vela.prior.normal

local SURVEYS, DEPTHS = { "150", "1", "10" }, { 18, 21.5, 23.5 } -- Foundation, SDSS and DES, by SNANA's numbers
local sne = vela.data.read(arg[1] or os.getenv "VELA_DATA" .. "/other/SIM_0001.FITRES.gz"):supernovae()
  :where(function(sn) return sn.surveys == SURVEYS[1] or sn.surveys == SURVEYS[2] or sn.surveys == SURVEYS[3] end)
  :where(function(sn) return sn.z > 0.01 and math.abs(sn.c) < 0.3 and math.abs(sn.x1) < 3 end)

-- R_B is a slope with SALT2's colour, and is not R_V + 1. A regression on the file's true values gives what one
-- magnitude of E(B − V) adds to mB and to c.
local function reddening(R_V) return 0.776 + 0.051 * R_V end
local function true_R_B(R_V) return (0.92 + 1.045 * R_V) / reddening(R_V) end

-- The stated variances of colour exceed the real ones by a constant, which only the true colours can show.
sne = sne:with { miss = sne.c - sne.SIM_c - sne.SIM_AV / sne.SIM_RV * reddening(sne.SIM_RV) }
local excess = {}
for _, survey in ipairs(SURVEYS) do
  local own = sne:where(function(sn) return sn.surveys == survey end)
  local best = own:sort "var_c":head(#own // 2)
  excess[survey] = (best.var_c - best.miss ^ 2):mean()
  print(("Survey %s overstates its errors of colour by %.3f in quadrature."):format(survey, math.sqrt(excess[survey])))
end
sne = sne:with { real_part = function(sn) return math.sqrt(math.max(0.04, 1 - excess[sn.surveys] / sn.var_c)) end }

local depth = parameter("depth", normal(DEPTHS, 1), { keys = SURVEYS })
local softness = parameter("softness", uniform(0.1, 1.5), { keys = SURVEYS })
local scale = parameter("error_scale", uniform(0.1, 2), { keys = SURVEYS })
local cosmology = vela.cosmology.flat_lcdm { Omega_m = parameter("Omega_m", uniform(0, 1)) }
local light = vela.population("light", { R_B_min = true_R_B(0.4) })
local massive = light:with("massive", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2), tau = uniform(0, 0.3),
  R_B = uniform(0, 8), sigma_R_B = uniform(0, 2) })

local function fit_with(label, error_scale)
  local terms = { derived = {} }
  local truths = { { "Omega_m", 0.3 }, { "alpha", 0.145 }, { "beta", sne.SIM_beta:mean() } }
  for i, population in ipairs { light, massive } do
    local own = sne:where(function(sn) return (sn.log_mass > 10) == (population == massive) end)
    terms[i] = vela.likelihood.hubble_flow { data = own, H0 = 70, cosmology = cosmology, population = population,
      sigma_v = 0, error_scale = error_scale, selection = { c = { -0.3, 0.3 }, x1 = { -3, 3 },
        magnitude = { cut = depth:by "surveys", sigma = softness:by "surveys" } } }
    terms.derived[population.name .. ".mean_R_B"] = population:mean_R_B()
    truths[#truths + 1] = { population.name .. ".mean_R_B", own.SIM_RV:map(true_R_B):mean() }
  end
  local fit = vela.model(terms):sample { ess = 400 }
  print(("\n%s\n"):format(fit))
  for _, truth in ipairs(truths) do
    local found = fit:summary()[truth[1]]
    print(("%s: %-16s %6.3f ± %.3f, truly %.3f"):format(label, truth[1], found.mean, found.sd, truth[2]))
  end
end

fit_with("Errors as stated", scale:by "surveys")
fit_with("Less the constant", scale:by "surveys" * vela.column "real_part")
