-- The samplers on the two-population model and the real catalogue.
local paper = require "support.paper"
local posteriors = require "support.posteriors"
local support = require "support"

-- False alarms: by the scatter over six seeds, under 1e-4.
describe("on the Hubble flow #slow", function()
  support.with_data("the ensemble sampler agrees with NUTS", function()
    local nuts = paper.fit "hubble_flow"
    assert.same({}, nuts.problems)
    local ensemble = posteriors.quietly(paper.model(),
      { method = "ensemble", chains = 2, warmup = 20, max_draws = 12000 })
    local expected, found = nuts:summary(), ensemble:summary()
    for _, name in ipairs(nuts:__names()) do
      local a, b = expected[name], found[name]
      support.near(a.mean, b.mean, 0.2 * a.sd, name)
      support.near(1, (b.p84 - b.p16) / (a.p84 - a.p16), 0.15, name .. "'s width")
    end
  end)

  -- The reference weighs four intervals of r by their evidence. False alarms: under 1e-4.
  support.with_data("a mixture whose young population may empty has its whole posterior", function()
    local free = paper.model { populations = paper.appendix_b(0) }:sample { max_draws = 50000 }
    assert.is_true(free.converged)
    support.near(0.51, free.r.mean, 0.05)
    support.near(0.29, free.r.sd, 0.03)
    support.near(0.3, free:quantile("r", 0.25), 0.12)
    local bounded = paper.model { populations = paper.appendix_b(0.3) }:sample()
    assert.is_true(bounded.converged)
    assert.matches("r presses on its lower bound, 0.3", tostring(bounded):gsub("\n", " "), 1, true)
  end)
end)

-- False alarms: a quarter of the seeds need more, so that twenty of forty do so with a chance of 6e-4.
describe("a default fit #slow", function()
  support.with_data("of model A needs at most 15,000 gradients, its search included", function()
    local model, counts = paper.model { cal = paper.A() }, {}
    for i = 1, 40 do counts[i] = model:sample { seed = support.seed(i) }.run.evaluations end
    assert.is_true(require("vela.core.column").new(counts):median() <= 15000, table.concat(counts, " "))
  end)
end)

describe("on model B", function()
  local function model_b() return paper.model { cal = paper.B() } end

  -- Maximised over, the hosts would take up the calibrators' dust: H0 = 72.4 and tau = 0.03, above model A.
  support.with_data("the mode has the hosts integrated out, and the posterior's errors #slow", function()
    local mode, summary = model_b():optimize(), paper.fit "model_b":summary()
    assert.is_true(mode.converged and mode.determined and #mode.rivals == 0)
    support.near(71.0, mode.values.H0, 0.1)
    support.near(0.07, mode.values["cal.tau"], 0.005)
    for _, name in ipairs { "H0", "young.M_B", "mu.M101", "mu.N4424" } do
      support.near(summary[name].mean, mode.values[name], 0.6 * summary[name].sd, name)
      support.near(1, mode.errors[name] / summary[name].sd, 0.2, name)
    end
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
