-- One battery for every method. Deviations are in standard errors.
local posteriors = require "support.posteriors"
local support = require "support"
local vela = require "vela"

local parameter, prior, misfit = vela.parameter, vela.prior, posteriors.misfit
local LIMIT = 4.5

-- False alarms: about 20 misfits at 4.5 standard errors and two χ² at five, 8e-4 in all.
for _, method in ipairs { "nuts", "ensemble" } do
  local function sample(model, ess)
    local fit = model:sample { method = method, ess = ess or 8000 }
    assert.is_true(fit.converged)
    assert.equal(0, fit.run.divergences)
    return fit
  end

  describe("the " .. method .. " sampler", function()
    it("recovers a correlated Gaussian whose widths span four decades, and not a slightly wrong one", function()
      local fit = sample(posteriors.gaussian(5, 0.95, 0.1), 20000)
      for k = 1, 5 do assert.is_true(misfit(fit, "x" .. k, posteriors.normal(k, 0.1 ^ k)) < LIMIT) end
      local across = fit:derive("across", function(v) return (v.x2 - 2) / 0.01 - 0.95 * (v.x1 - 1) / 0.1 end)
      assert.is_true(misfit(across, "across", posteriors.normal(0, math.sqrt(1 - 0.95 ^ 2))) < LIMIT)

      assert.is_true(misfit(fit, "x1", posteriors.normal(1.007, 0.1)) > LIMIT)
      assert.is_true(misfit(fit, "x1", posteriors.normal(1, 0.107)) > LIMIT)
    end)

    it("recovers bounded and skewed distributions", function()
      local fit = sample(vela.model { parameters = { parameter("flat", prior.uniform(2, 5)),
        parameter("ramp", prior.beta(3, 1)), parameter("decay", prior.exponential(2)),
        parameter("decades", prior.log_uniform(1, 1000)) } })
      assert.is_true(misfit(fit, "flat", function(p) return 2 + 3 * p end) < LIMIT)
      assert.is_true(misfit(fit, "ramp", function(p) return p ^ (1 / 3) end) < LIMIT)
      assert.is_true(misfit(fit, "decay", function(p) return -2 * math.log(1 - p) end) < LIMIT)
      assert.is_true(misfit(fit, "decades", function(p) return 1000 ^ p end) < LIMIT)
      assert.is_true(misfit(fit, "ramp", function(p) return p ^ (1 / 3.5) end) > LIMIT)
    end)

    it("follows a curved ridge #slow", function()
      local x, y = parameter("x", prior.normal(0, 1)), parameter("y", prior.uniform(-30, 30))
      local fit = sample(vela.model { vela.likelihood.normal { value = y, mean = x * x / 2, sigma = 0.3 } })
      assert.is_true(misfit(fit, "x", posteriors.normal(0, 1)) < LIMIT)
    end)

    it("reports an effective sample size that the scatter between seeds bears out #slow", function()
      local model, chi2, seeds = posteriors.gaussian(3, 0.5, 1), 0, 200
      for seed = 1, seeds do
        local x = model:sample { method = method, seed = support.seed(seed), ess = 400 }:summary().x1
        chi2 = chi2 + (x.mean - 1) ^ 2 * x.ess_bulk
      end
      support.near(1, chi2 / seeds, 0.55, "chi-squared a seed")
    end)
  end)
end

describe("NUTS", function()
  it("reaches down a funnel, where it must cut its steps finer", function()
    local level = parameter("level", prior.normal(0, 1.5))
    local x = parameter("x", prior.normal(0, vela.exp(level / 2)))
    local fit = vela.model { parameters = { x } }:sample { ess = 20000 }
    assert.same({}, fit.problems)
    assert.is_true(misfit(fit, "level", posteriors.normal(0, 1.5)) < LIMIT)
  end)

  it("samples a hierarchical model, whose density has no peak to start from", function()
    local spread, terms = parameter("spread", prior.exponential(1)), {}
    for i = 1, 6 do
      terms[i] = vela.likelihood.normal { value = parameter("x" .. i, prior.normal(0, spread)), mean = 0, sigma = 1e3 }
    end
    local fit = posteriors.quietly(vela.model(terms), { ess = 300 })
    assert.is_true(fit.converged)
    assert.is_true(misfit(fit, "spread", function(p) return -math.log(1 - p) end) < LIMIT)
  end)

  it("needs few gradients for a Gaussian of many correlated dimensions", function()
    local fit = posteriors.gaussian(40, 0.9, 0.9):sample()
    assert.is_true(fit.converged)
    assert.is_true(fit.run.evaluations < 40000)
  end)
end)
