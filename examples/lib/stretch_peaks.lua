-- The two Gaussians that best describe the measured stretch of some supernovae, by maximum likelihood.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local stretch = {}

local function peak(name, prior)
  local mean, sigma = parameter(name, prior), parameter(name .. "_sigma", uniform(0.2, 2))
  return vela.exp(-((vela.column "x1" - mean) / sigma) ^ 2 / 2) / (sigma * math.sqrt(2 * math.pi))
end

-- Gives { old, young }, each with its weight, mean and sigma.
function stretch.mixture(sne)
  local weight = parameter("weight", uniform(0, 1))
  local density = weight * peak("low", uniform(-3, -0.5)) + (1 - weight) * peak("high", uniform(-0.5, 3))
  local term = vela.likelihood.density { data = sne, of = { "x1" }, log_density = vela.log(density) }
  local best = vela.model { term }:optimize().values
  return { old = { weight = best.weight, mean = best.low, sigma = best.low_sigma },
    young = { weight = 1 - best.weight, mean = best.high, sigma = best.high_sigma } }
end

return stretch
