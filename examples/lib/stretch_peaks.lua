-- The two Gaussians that best describe the measured stretch of some supernovae, by maximum likelihood.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local stretch = {}

local function free_peak(name, prior)
  return { mean = parameter(name, prior), sigma = parameter(name .. "_sigma", uniform(0.2, 2)) }
end

local function gaussian(peak)
  return vela.exp(-((vela.column "x1" - peak.mean) / peak.sigma) ^ 2 / 2) / (peak.sigma * math.sqrt(2 * math.pi))
end

-- The best fit. `young` may fix the `mean` and `sigma` of the high peak.
function stretch.mode(sne, young)
  local weight = parameter("weight", uniform(0, 1))
  local density = weight * gaussian(free_peak("low", uniform(-3, -0.5)))
    + (1 - weight) * gaussian(young or free_peak("high", uniform(-0.5, 3)))
  local term = vela.likelihood.density { data = sne, of = { "x1" }, log_density = vela.log(density) }
  return vela.model { term }:optimize()
end

-- Gives { old, young }, each with its weight, mean and sigma.
function stretch.mixture(sne)
  local best = stretch.mode(sne).values
  return { old = { weight = best.weight, mean = best.low, sigma = best.low_sigma },
    young = { weight = 1 - best.weight, mean = best.high, sigma = best.high_sigma } }
end

return stretch
