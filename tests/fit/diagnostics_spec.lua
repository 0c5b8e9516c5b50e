local diagnostics = require "vela.core.diagnostics"
local series = require "support.series"
local support = require "support"

local function describe_one(draws, chains, walkers)
  return diagnostics.describe({ draws }, chains, walkers or 1, 1)[1]
end

describe("R-hat and ESS", function()
  -- Seed, chains, length, memory and shape; then R-hat, bulk ESS and tail ESS from ArviZ 0.23.4.
  for _, case in ipairs {
    { "independent draws", { 1, 4, 1000, 0 }, { 1.000457889, 3837.209866, 3966.873862 } },
    { "sticky chains", { 2, 4, 1000, 0.9 }, { 1.031273038, 160.2879371, 333.0546148 } },
    { "antithetic chains", { 3, 4, 500, -0.6 }, { 1.000891175, 6602.059991, 1557.432605 } },
    { "skewed chains of odd length", { 4, 3, 777, 0.5, function(x) return math.exp(2 * x) end },
      { 1.005220193, 730.493415, 1278.620626 } },
    { "a shifted chain", { 5, 4, 1000, 0.3, function(x, chain) return chain == 1 and x + 1 or x end },
      { 1.113806207, 23.39135306, 132.773001 } },
    { "a wider chain", { 6, 4, 1000, 0.3, function(x, chain) return chain == 1 and 3 * x or x end },
      { 1.143398687, 2138.013703, 34.84119648 } },
    { "ties", { 7, 4, 600, 0.7, function(x) return math.floor(2 * x) end }, { 1.00686673, 406.0211862, 688.7877888 } },
    { "a very long memory", { 8, 2, 3000, 0.995 }, { 1.072412917, 28.6322627, 55.52599981 } },
    { "very short chains", { 9, 4, 12, 0.2 }, { 1.012818614, 52.22856735, 66.20689655 } },
  } do
    it("agree with ArviZ on " .. case[1], function()
      local found = describe_one(series.autoregressive(table.unpack(case[2])), case[2][2])
      for i, figure in ipairs { "rhat", "ess_bulk", "ess_tail" } do
        support.near(case[3][i], found[figure], 1e-8 * case[3][i], figure)
      end
    end)
  end

  it("come with NumPy's moments and percentiles", function()
    local found = describe_one(series.autoregressive(4, 3, 777, 0.5, function(x) return math.exp(2 * x) end), 3)
    for figure, expected in pairs { mean = 7.800046434, sd = 33.65231429, p16 = 0.1457901358, median = 1.045680254,
      p84 = 8.252801021 } do
      support.near(expected, found[figure], 1e-8, figure)
    end
  end)

  it("count walkers that move together once, and independent ones each", function()
    local chains, steps, walkers = 4, 500, 10
    local independent, copies = series.autoregressive(11, chains, steps * walkers, 0), {}
    for i = 1, #independent do copies[i] = independent[(i - 1) // walkers + 1] + 0.01 * independent[i] end
    support.near(1, describe_one(independent, chains, walkers).ess_bulk / (chains * steps * walkers), 0.2)
    support.near(1, describe_one(copies, chains, walkers).ess_bulk / (chains * steps), 0.2)
  end)

  it("are left out where the draws do not define them", function()
    local constant = series.autoregressive(1, 2, 50, 0, function() return 0.1 end)
    assert.same({ mean = 0.1, sd = 0, p16 = 0.1, median = 0.1, p84 = 0.1 }, describe_one(constant, 2))
    assert.is_nil(describe_one({ 1, 2, 3, 4, 5, 6 }, 2).rhat)
    assert.same({}, describe_one({ 1, 2, math.huge, 4 }, 2))
    assert.same({}, describe_one({}, 2))
  end)

  it("are the same on any number of threads", function()
    local columns = {}
    for seed = 1, 7 do columns[seed] = series.autoregressive(seed, 2, 100, 0.5) end
    assert.same(diagnostics.describe(columns, 2, 1, 1), diagnostics.describe(columns, 2, 1, 3))
  end)
end)
