local Landscape = require "vela.fit.landscape"
local posteriors = require "support.posteriors"
local support = require "support"
local vela = require "vela"

local parameter, prior = vela.parameter, vela.prior

for _, method in ipairs { "nuts", "ensemble" } do
  describe("a run of the " .. method .. " sampler", function()
    local model = posteriors.gaussian(4, 0.8, 2)
    local function digest(options)
      options.method = method
      return posteriors.quietly(model, options):draws():digest()
    end

    it("gives one seed the same draws on any number of threads, and another seed others", function()
      local expected = digest { chains = 3 }
      for _, threads in ipairs { 1, 2, 3, 7 } do
        assert.equal(expected, posteriors.with_settings({ threads = threads }, function()
          return digest { chains = 3 }
        end))
      end
      assert.not_equal(expected, digest { chains = 3, seed = support.seed(1) + 1 })
      assert.equal(digest { seed = 2 }, posteriors.with_settings({ seed = 2 }, function() return digest {} end))
    end)

    it("is the same when saved and restored after every step, in warm-up too", function()
      local plan = { method = method, seed = 5, chains = 3, warmup = 30, max_depth = 10, target_accept = 0.8 }
      local landscape = Landscape.of(model, 1)
      local function started() return landscape:sampler(plan) end
      local unbroken, broken, pauses = started(), started(), 0
      unbroken:advance(10, math.huge, 2)
      while broken:steps() < 10 do
        broken:advance(10, 0, 1)
        local state = broken:state()
        broken, pauses = started(), pauses + 1
        assert.is_true(broken:restore(state))
      end
      assert.is_true(pauses > 100)
      assert.is_true(unbroken:state() == broken:state())
      assert.is_false(started():restore(unbroken:state():sub(1, -2)))
      assert.is_false(started():restore(unbroken:state() .. "x"))
    end)

    it("stops at max_draws, and extends in place to the draws of an unbroken run", function()
      local fit = posteriors.quietly(model, { method = method, max_draws = 60 })
      assert.is_false(fit.converged)
      assert.equal(4 * 60, #fit:draws())
      assert.matches("Not converged after 60 draws a chain", tostring(fit))
      assert.equal(fit, fit:extend {})
      assert.is_true(fit.converged)
      assert.equal(digest {}, fit:draws():digest())
    end)

    it("meets the ESS asked for without going far beyond, and doubles it when extended", function()
      local function least(fit)
        local ess = math.huge
        for _, s in pairs(fit:summary()) do
          assert.is_true(s.rhat < 1.01)
          ess = math.min(ess, s.ess_bulk, s.ess_tail)
        end
        return ess
      end
      local fit = model:sample { method = method, ess = 3000 }
      support.near(3500, least(fit), 500)
      support.near(7000, least(fit:extend()), 1000)
    end)
  end)
end

describe("a run that goes wrong", function()
  it("stops at a NaN and names the point", function()
    local x = parameter("x", prior.normal(0, 1))
    local model = vela.model { vela.likelihood.normal { value = 0, mean = vela.sqrt(x + 2), sigma = 100 } }
    local succeeded, message = pcall(model.sample, model)
    assert.is_false(succeeded)
    assert.is_true(tonumber(message:match "NaN or infinite at x = (%S+)") < -2)
  end)

  it("names the term and the row of a NaN", function()
    local data, x = vela.table { name = { "a", "b" }, y = { 9, 2 } }, parameter("x", prior.normal(0, 1))
    local model = vela.model { vela.likelihood.normal { value = x, mean = 0, sigma = 9 },
      vela.likelihood.normal { data = data, value = 0, mean = vela.sqrt(x + vela.column "y"), sigma = 100 } }
    support.fails(function() model:sample() end, "ln L of supernova b in normal 2 is NaN")
  end)

  for name, fault in pairs { ["an error"] = 'error "no such band"', NaN = "return 0 / 0" } do
    it("names the values at " .. name .. " in a Lua likelihood, and keeps the draws", function()
      local script = ([[
        local vela, calls = require "vela", 0
        local x = vela.parameter("x", vela.prior.normal(0, 1))
        local model = vela.model { vela.likelihood.custom { parameters = { x },
          log_likelihood = function(v)
            calls = calls + 1
            if calls == 16000 then print(("%%.10g"):format(v.x)) %s end
            return -v.x ^ 2
          end } }
        print(select(2, pcall(model.sample, model)))
        local fit = model.partial_fit
        assert(#fit:draws() > 0 and not fit.converged)
        local loaded = vela.load "partial_fit"
        assert(loaded:draws():digest() == fit:draws():digest() and not loaded.converged)
        assert(fit:extend():draws():digest() == model:sample():draws():digest())
      ]]):format(fault)
      local result = support.run { support.file(script) }
      assert.equal(0, result.status, result.err)
      assert.matches("at x = " .. result.out:match "[^\n]*", result.out, 1, true)
      assert.matches("draws so far are kept in model.partial_fit, and saved in", result.out)
    end)
  end

  it("refuses bad options, naming the cause", function()
    local model = posteriors.gaussian(1, 0, 1)
    for expected, options in pairs {
      ['did you mean "chains"'] = { chain = 2 },
      ["chains must be a whole number"] = { chains = 0 },
      ["chains must be at most"] = { chains = 1e6 },
      ["ess must be above 0"] = { ess = -1 },
      ["max_draws must be a whole number"] = { max_draws = 2.5 },
      ["the number of walkers"] = { method = "ensemble", max_draws = 3 },
      ['did you mean "ensemble"'] = { method = "ensembel" },
      ["target_accept must lie between"] = { target_accept = 80 },
      ["options of NUTS"] = { method = "ensemble", max_depth = 3 },
      ["takes named options"] = { 1000 },
      ["seed must be a whole number"] = { seed = "one" },
    } do
      support.fails(function() model:sample(options) end, expected)
    end
    local plain = vela.model { vela.likelihood.custom { parameters = { parameter("x", prior.normal(0, 1)) },
      log_likelihood = function() return 0 end } }
    support.fails(function() plain:sample { method = "nuts" } end, "NUTS needs a gradient")
  end)
end)
