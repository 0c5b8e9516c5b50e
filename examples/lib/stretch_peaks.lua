-- The two Gaussians that best describe the measured stretch of some supernovae, by maximum likelihood.
local vela = require "vela"
local figures = require "lib.two_population_figures"
local parameter, uniform = vela.parameter, vela.prior.uniform

local stretch = {}

local function peaks(v)
  return { old = { weight = v.weight, mean = v.low, sigma = v.low_sigma },
    young = { weight = 1 - v.weight, mean = v.high, sigma = v.high_sigma } }
end

-- Gives { old, young }, each with its weight, mean and sigma.
function stretch.mixture(sne)
  local x1 = sne:column "x1":list()
  return peaks(vela.model { vela.likelihood.custom {
    parameters = { parameter("weight", uniform(0, 1)), parameter("low", uniform(-3, -0.5)),
      parameter("high", uniform(-0.5, 3)), parameter("low_sigma", uniform(0.2, 2)),
      parameter("high_sigma", uniform(0.2, 2)) },
    log_likelihood = function(v)
      local sum = 0
      for _, x in ipairs(x1) do
        sum = sum + math.log(v.weight * figures.gaussian(x, v.low, v.low_sigma)
          + (1 - v.weight) * figures.gaussian(x, v.high, v.high_sigma))
      end
      return sum
    end,
  } }:optimize().values)
end

return stretch
