-- Hierarchical Gaussian models, whose posteriors are one-dimensional integrals over the dispersion.
local exact = require "support.exact"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local column, parameter, prior = vela.column, vela.parameter, vela.prior

-- Rubin (1981), "Estimation in parallel randomized experiments".
local EFFECTS, ERRORS = { 28, 8, -3, 7, -1, 1, 18, 12 }, { 15, 10, 16, 11, 9, 11, 10, 18 }
local SD_OF_MU, SCALE_OF_TAU = 5, 5

local function model_of(effects, errors, is_centred)
  local groups = vela.table { y = effects, sigma = errors }
  local mu, tau = parameter("mu", prior.normal(0, SD_OF_MU)), parameter("tau", prior.cauchy(0, SCALE_OF_TAU, 0))
  local theta = is_centred and parameter("theta", prior.normal(mu, tau), { size = #groups })
    or mu + tau * parameter("eta", prior.normal(0, 1), { size = #groups })
  return vela.model { vela.likelihood.normal { data = groups, value = column "y", mean = theta,
    sigma = column "sigma" },
    derived = not is_centred and { theta = theta } or nil }
end

-- The evidence, and the posterior means of mu, ln tau and the first theta.
local function truth(effects, errors)
  local function given(tau)
    local precision, pull, log_density = SD_OF_MU ^ -2, 0, -math.log(SD_OF_MU)
    for i, y in ipairs(effects) do
      local variance = errors[i] ^ 2 + tau ^ 2
      precision, pull = precision + 1 / variance, pull + y / variance
      log_density = log_density - (y ^ 2 / variance + math.log(2 * math.pi * variance)) / 2
    end
    local mu, shrink = pull / precision, tau ^ 2 / (tau ^ 2 + errors[1] ^ 2)
    return math.exp(log_density + (pull * mu - math.log(precision)) / 2) * tau
      * 2 / (math.pi * SCALE_OF_TAU * (1 + (tau / SCALE_OF_TAU) ^ 2)),
      { one = 1, mu = mu, log_tau = math.log(tau), ["theta[1]"] = mu + shrink * (effects[1] - mu) }
  end
  local function integral(name)
    return exact.integrate(function(log_tau)
      local weight, values = given(math.exp(log_tau))
      return weight * values[name]
    end, -16, 8, 240)
  end
  local evidence, means = integral "one", {}
  for _, name in ipairs { "mu", "log_tau", "theta[1]" } do means[name] = integral(name) / evidence end
  return math.log(evidence), means
end

local stream = random.new(3)
local MANY = list.map(list.numbers(60), function() return 2 + 3 * stream:normal() end)
local CASES = {
  { "the eight schools, centred", EFFECTS, ERRORS, true },
  { "the eight schools, not centred", EFFECTS, ERRORS, false },
  { "eight schools of tiny errors, centred", EFFECTS, list.filled(8, 0.1), true },
  { "sixty groups, of errors from tiny to huge", MANY, list.map(MANY, function(_, i) return 10 ^ (i / 20 - 1.5) end),
    true },
}

-- False alarms: 16 comparisons at 4.5 standard errors, 1e-4 in all.
describe("a hierarchical model converges by default to its exact posterior:", function()
  for _, case in ipairs(CASES) do
    it(case[1], function()
      local log_evidence, means = truth(case[2], case[3])
      local fit = model_of(table.unpack(case, 2)):sample():derive("log_tau", function(v) return math.log(v.tau) end)
      assert.is_true(fit.converged)
      assert.is_true(fit.run.draws < 3000 and fit.run.divergences < 0.005 * #fit:draws())
      for name, mean in pairs(means) do
        local found = fit:summary()[name]
        support.near(mean, found.mean, 4.5 * found.sd / math.sqrt(found.ess_bulk), name)
      end
      local evidence = fit:evidence()
      support.near(log_evidence, evidence.log_evidence, 4.5 * evidence.error)
    end)
  end
end)
