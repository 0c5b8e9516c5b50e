local column = require "vela.core.column"
local exact = require "support.closed_forms"
local support = require "support"
local vela = require "vela"

local parameter, prior, normal = vela.parameter, vela.prior, vela.likelihood.normal

local function agrees(expected, evidence)
  assert.is_true(evidence.error < 0.03)
  support.near(expected, evidence.log_evidence, 4 * evidence.error + 1e-4, "ln Z")
end

-- False alarms: by the scatter over seeds, about 6e-4 in all.
describe("fit:evidence", function()
  it("is exact for a regression", function()
    local model, log_p = exact.regression(exact.line(30, 0.7), true)
    agrees(log_p(exact.rows(30)), model:sample():evidence())
  end)

  it("is exact for calibrators in correlated hosts", function()
    local model, _, log_p = exact.calibrators()
    local evidence = model:sample():evidence()
    agrees(log_p(exact.rows(9)), evidence)
    assert.same({ "p.M_B" }, require("vela.base.list").keys(evidence.halved))
  end)

  it("is exact for a skewed posterior of a Lua likelihood, from ensembles", function()
    local rate = parameter("rate", prior.gamma(2, 1.5))
    local fit = vela.model { vela.likelihood.custom { parameters = { rate },
      log_likelihood = function(v) return math.log(v.rate) - 2 * v.rate end } }:sample()
    agrees(math.log(2 / 1.5 ^ 2 / (2 + 1 / 1.5) ^ 3), fit:evidence())
  end)

  it("counts both of two modes, and is refused if the draws miss one", function()
    local x = parameter("x", prior.uniform(-10, 10))
    local function bell(centre) return -0.5 * ((x - centre) / 0.2) ^ 2 - math.log(0.2 * math.sqrt(2 * math.pi)) end
    local function fit_of(log_p)
      return vela.model { vela.likelihood.density { data = vela.table { y = { 0 } }, of = { "y" },
        log_density = log_p + vela.column "y" } }:sample()
    end
    local both = fit_of(vela.log_sum_exp(bell(-3), bell(3) + math.log(0.25)))
    agrees(math.log(1.25 / 20), both:evidence())
    local bridge, stream = require "vela.checking.bridge", require("vela.core.random").new(1, 1)
    support.fails(function() bridge(both._source.landscape, fit_of(bell(-3)), stream) end, "the draws miss a mode")
  end)

  it("does the same for a Lua likelihood", function()
    local x = parameter("x", prior.uniform(-10, 10))
    local function fit_of(right_weight)
      local function bell(at) return math.exp(-0.5 * (at / 0.5) ^ 2) / (0.5 * math.sqrt(2 * math.pi)) end
      return vela.model { vela.likelihood.custom { parameters = { x },
        log_likelihood = function(v) return math.log(bell(v.x + 3) + right_weight * bell(v.x - 3)) end } }:sample()
    end
    local both = fit_of(0.25)
    agrees(math.log(1.25 / 20), both:evidence())
    local bridge, stream = require "vela.checking.bridge", require("vela.core.random").new(1, 1)
    support.fails(function() bridge(both._source.landscape, fit_of(0), stream) end, "the draws miss a mode")
  end)

  local function measured_pair(x, y)
    return vela.model { normal { value = 3, mean = x, sigma = 0.1 }, normal { value = 1, mean = y, sigma = 0.1 } }
      :sample { ess = 8000 }:evidence()
  end

  it("normalises flat priors over their joint region", function()
    local x = parameter("x", prior.flat(0, 5))
    local triangle = measured_pair(x, parameter("y", prior.flat(0, x)))
    agrees(-math.log(12.5), triangle)
    support.near(math.log(12.5 / ((4 ^ 2 - 1.5 ^ 2) / 2)), triangle.halved.x, 0.02) -- x from 1.5 to 4
    support.near(math.log(2), triangle.halved.y, 0.02)
    x = parameter("x", prior.exponential(2)) -- the region has no end, but a finite weight
    agrees(-1.5 + 0.1 ^ 2 / 8 - math.log(2) - math.log(2), measured_pair(x, parameter("y", prior.flat(0, x))))
  end)

  it("normalises over what a limit leaves of the priors", function()
    local x, y = parameter("x", prior.uniform(0, 1), { start = 0.9 }), parameter("y", prior.uniform(0, 1))
    local fit = vela.model { normal { value = 0.8, mean = x, sigma = 0.01 },
      normal { value = 0.3, mean = y, sigma = 0.01 },
      normal { value = 0, mean = 0, sigma = x - y } }:sample()
    support.near(math.log(2) + exact.log_normal(0, 0, 0.25), fit:evidence().log_evidence, 0.03)
  end)

  it("predicts what halving each prior does", function()
    local function evidence(width)
      local x, y = parameter("x", prior.uniform(3 - width, 3 + width)), parameter("y", prior.normal(1, 0.05 * width))
      return measured_pair(x, y)
    end
    local wide, narrow = evidence(4), evidence(2)
    support.near(math.log(2), wide.halved.x, 1e-9)
    support.near(math.log(0.05 / 0.02) / 2, wide.halved.y, 0.03)
    support.near(narrow.log_evidence - wide.log_evidence, wide.sensitivity, 0.04)
    assert.matches("half as wide it changes by +1.", tostring(wide), 1, true)
  end)

  it("says that an unbounded flat prior has none", function()
    support.fails(function() measured_pair(parameter("x", prior.flat(0)), 1) end, 'prior of "x" is unbounded')
  end)

  describe("of a mixture", function()
    local data = exact.flow(60)
    local function fit(first, second)
      local base, f = vela.population("base", exact.OLD), parameter("f", prior.uniform(0, 1))
      local a = base:with("a", { X1 = parameter("a.X1", first, { start = -1 }), sigma_X1 = 0.5 })
      local b = a:with("b", { X1 = parameter("b.X1", second(a.X1), { start = 0.6 }) })
      return vela.model { vela.likelihood.hubble_flow { data = data, H0 = 70, mixture = { { f, a }, { 1 - f, b } } } }
        :sample()
    end

    it("counts both labellings where the priors allow both", function()
      local free = fit(prior.uniform(-3, 3), function() return prior.uniform(-3, 3) end):evidence()
      local signed = fit(prior.uniform(-3, 0), function() return prior.uniform(0, 3) end):evidence()
      support.near(math.log(2 * 9 / 36), free.log_evidence - signed.log_evidence, 0.04)
    end)

    it("counts each ordering once when the priors fix it", function()
      local ordered = fit(prior.uniform(-3, 3), function(lower) return prior.flat(lower, 3) end):evidence()
      local signed = fit(prior.uniform(-3, 0), function() return prior.uniform(0, 3) end):evidence()
      support.near(math.log(9 / 18), ordered.log_evidence - signed.log_evidence, 0.04)
    end)
  end)
end)

describe("the evidence of 400 parameters", function()
  it("comes from a default fit #slow", function()
    local size = 400
    local x = vela.parameter("x", prior.normal(0, 2), { size = size })
    local shared, rate = vela.parameter("shared", prior.normal(0, 1)), vela.parameter("rate", prior.gamma(2, 1))
    local evidence = vela.model { parameters = { rate }, vela.likelihood.normal { value = 1, mean = x + shared,
      sigma = 1 } }:sample():evidence()
    local expected = -(size * math.log(2 * math.pi * 5) + math.log(1 + size / 5) + size / (5 + size)) / 2
    assert.is_true(evidence.error < 0.05)
    support.near(expected, evidence.log_evidence, 4.5 * evidence.error)
  end)
end)

describe("the error of bridge sampling", function()
  -- Student's t in four dimensions, with ten degrees of freedom, which no chart fits exactly.
  local x = parameter("x", prior.uniform(-100, 100), { size = 4 })
  local model = vela.model { vela.likelihood.density { data = vela.table { y = { 0 } }, of = { "y" },
    log_density = vela.column "y" - 7 * vela.log(1 + vela.sum(x ^ 2) / 10) } }
  local log_evidence = 2 * math.log(10 * math.pi) - math.log(30) - 4 * math.log(200)

  it("matches the scatter between runs, with and without autocorrelation #slow", function()
    for _, options in ipairs { { ess = 400 }, { method = "ensemble", ess = 400 } } do
      local scores = {}
      for seed = 1, 60 do
        options.seed = support.seed(seed)
        local evidence = model:sample(options):evidence { seed = options.seed }
        scores[seed] = (evidence.log_evidence - log_evidence) / evidence.error
      end
      support.near(0, column.new(scores):mean(), 0.55, "mean score")
      support.near(1, column.new(scores):sd(), 0.35, "scatter of the scores")
    end
  end)
end)
