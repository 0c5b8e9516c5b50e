-- The samplers on the two-population model and the real catalogue.
local posteriors = require "support.posteriors"
local support = require "support"

local function paper()
  return posteriors.with_settings({ quiet = true }, function()
    return dofile(support.root .. "/examples/lib/two_population.lua")
  end)
end

describe("on the Hubble flow", function()
  support.with_data("the ensemble sampler agrees with NUTS", function()
    local model = paper().model()
    local nuts = model:sample()
    assert.same({}, nuts.problems)
    local ensemble = posteriors.quietly(model, { method = "ensemble", chains = 2, warmup = 20, max_draws = 2700 })
    local expected, found = nuts:summary(), ensemble:summary()
    for _, name in ipairs(nuts:__names()) do
      local a, b = expected[name], found[name]
      local error = math.sqrt(1 / a.ess_bulk + 1 / b.ess_bulk)
      assert.is_true(error < 0.08, name)
      support.near(a.mean, b.mean, 4 * error * a.sd, name)
      support.near(1, (b.p84 - b.p16) / (a.p84 - a.p16), 0.15, name .. "'s width")
    end
  end)

  support.with_data("the verdict tells a mixture whose young population may empty from one that is bounded", function()
    local models = paper()
    local function fit(least_r)
      return posteriors.quietly(models.model { populations = models.appendix_b(least_r) }, { max_draws = 3500 })
    end
    local free, bounded = fit(0), fit(0.3)
    assert.is_false(free.converged)
    assert.matches("^Not converged.* young%.%S+ %(R%-hat", free.problems[1])
    assert.is_true(free:summary().r.ess_bulk < 1000)
    assert.is_true(bounded.converged)
    assert.matches("r presses on its lower bound, 0.3", tostring(bounded):gsub("\n", " "), 1, true)
  end)
end)

describe("on model B", function()
  local function model_b()
    local models = paper()
    return models.model { cal = models.B() }
  end

  support.with_data("the mode is at rest, and above every draw", function()
    local model = model_b()
    local mode, draws = model:optimize(), posteriors.quietly(model, { max_draws = 100 }):draws "log_posterior"
    assert.is_true(mode.converged and mode.determined)
    assert.is_true(mode.log_likelihood + model:log_prior(mode.values) > draws:max())
  end)

  support.with_data("threads that share each gradient change no draw", function()
    local model = model_b()
    local function digest(threads)
      return posteriors.with_settings({ threads = threads }, function()
        return posteriors.quietly(model, { chains = 1, warmup = 20, max_draws = 10 }):draws():digest()
      end)
    end
    assert.equal(digest(1), digest(2))
  end)
end)
