-- Fits of many parameters.
local convergence = require "vela.fit.convergence"
local exact = require "support.exact"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local system = require "vela.host.system"
local vela = require "vela"

local column, parameter, prior = vela.column, vela.parameter, vela.prior

local function log_gaussian(x, mean, sd) return -((x - mean) / sd) ^ 2 / 2 - math.log(sd * math.sqrt(2 * math.pi)) end

-- False alarms: 6 comparisons at 4.5 standard errors, 5e-5 in all.
describe("a hierarchy of 600 members", function()
  local SIZE, stream = 600, random.new(5)
  local errors = list.generate(SIZE, function() return 0.3 + stream:uniform() end)
  local y = list.map(errors, function(error) return math.sqrt(0.5 + error ^ 2) * stream:normal() end)

  local function log_normal(i, tau) return log_gaussian(y[i], 0, math.sqrt(tau ^ 2 + errors[i] ^ 2)) end
  local taus = list.generate(200, function(k) return 0.4 + k / 300 end)
  local logs = list.map(taus, function(tau) return list.sum(list.numbers(SIZE), function(i) return log_normal(i, tau) end) end)
  local top = math.max(table.unpack(logs))
  local function integral(factor)
    return list.sum(list.numbers(#taus), function(k) return factor(taus[k]) * math.exp(logs[k] - top) / 300 end)
  end
  local whole, fit = integral(function() return 1 end), nil

  setup(function()
    local theta = parameter("theta", prior.normal(0, parameter("tau", prior.uniform(0, 4))), { size = SIZE })
    fit = vela.model { vela.likelihood.normal { data = vela.table { y = y, error = errors }, value = column "y",
      mean = theta, sigma = column "error" } }:sample { seed = support.seed(1) }
  end)

  it("has its exact posterior, for a few gradients a draw", function()
    assert.same({}, fit.problems)
    support.near(integral(function(tau) return tau end) / whole, fit.tau.mean, 4.5 * fit.tau.sd / math.sqrt(1000))
    assert.is_true(fit.run.evaluations < 10000)
  end)

  it("has its exact evidence", function()
    local evidence = fit:evidence()
    support.near(top + math.log(whole / 4), evidence.log_evidence, 4.5 * evidence.error + 0.005)
  end)

  it("has the exact LOO of each row, whose own member is integrated out #slow", function()
    local elpd = fit:loo().pointwise:column "elpd"
    for i = 1, SIZE, 37 do
      local without = integral(function(tau) return math.exp(-log_normal(i, tau)) end)
      support.near(math.log(whole / without), elpd[i], 0.02, "row " .. i)
    end
  end)
end)

describe("members that are cut below, and measured,", function()
  it("give the exact mean and width of their prior", function()
    local y, error = { 1.4, 3.3, 0.9, 2.6, 4.1, 1.8, 2.2 }, 0.9
    local function weight(mean, width)
      local spread, product = math.sqrt(width ^ 2 + error ^ 2), 1
      for _, own in ipairs(y) do
        local centre = (mean * error ^ 2 + own * width ^ 2) / spread ^ 2
        product = product * math.exp(log_gaussian(own, mean, spread))
          * exact.Phi((centre - 1.2) * spread / (width * error)) / exact.Phi((mean - 1.2) / width)
      end
      return product
    end
    local sums = { one = 0, mean = 0, width = 0 }
    for mean = 1.02, 5, 0.04 do
      for width = 0.02, 3, 0.04 do
        local own = weight(mean, width)
        sums = { one = sums.one + own, mean = sums.mean + own * mean, width = sums.width + own * width }
      end
    end
    local cut = prior.truncated_normal(parameter("mean", prior.uniform(1, 5)), parameter("width", prior.uniform(0, 3)), 1.2)
    local fit = vela.model { vela.likelihood.normal { data = vela.table { y = y }, value = column "y", sigma = error,
      mean = parameter("R", cut, { size = #y }) } }:sample { seed = support.seed(1) }
    assert.is_true(fit.converged)
    for _, name in ipairs { "mean", "width" } do
      local found = fit:summary()[name]
      support.near(sums[name] / sums.one, found.mean, 4.5 * found.sd / math.sqrt(found.ess_bulk), name)
    end
  end)
end)

describe("the stopping rule", function()
  -- The first quantity stands alone, and the rest are members of one vector.
  local function passes(members, lagging)
    local quantities = list.generate(1 + members, function(i) return { group = i > 1 and "members" or nil } end)
    local statistics = list.map(quantities, function(_, i)
      return { rhat = 1.001, ess_bulk = 2000, ess_tail = lagging[i] or 2000 }
    end)
    return not convergence.laggards(quantities, list.numbers(#quantities), statistics, 1000)[1]
  end

  it("lets one member in a hundred miss, by a little, and no other quantity", function()
    assert.is_true(passes(200, { [2] = 800, [3] = 800 }))
    assert.is_false(passes(200, { [2] = 800, [3] = 800, [4] = 800 }))
    assert.is_false(passes(200, { [2] = 400 }))
    assert.is_false(passes(99, { [2] = 800 }))
    assert.is_false(passes(200, { 800 }))
  end)
end)

describe("a fit too large for the memory", function()
  local model = vela.model { parameters = { parameter("x", prior.normal(0, 1), { size = 1000 }) } }

  it("is refused at once, with the size that it needs", function()
    support.fails(function() model:sample { ess = 1e8 } end, "100000000 draws of 1000 quantities need 2000.0 GB")
  end)

  it("stops, and says so, when its draws have filled it", function()
    local memory = system.memory
    finally(function() system.memory = memory end)
    system.memory = 2.1e7
    local fit = require("support.posteriors").quietly(model, { may_fail = true })
    assert.is_false(fit.converged)
    assert.equal(262, fit.run.draws)
  end)
end)
