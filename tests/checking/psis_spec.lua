local gsl = require "vela.core.gsl"
local psis = require "vela.core.psis"
local support = require "support"

-- 1000 evenly spread fractions, in a scrambled order.
local function log_ratios(transform)
  local values = {}
  for i = 1, 1000 do values[i] = transform(i * 0.6180339887498949 % 1) end
  return values
end

describe("Pareto smoothing", function()
  it("agrees with psislw of ArviZ 0.23.4 on log-normal ratios", function()
    for _, case in ipairs { -- sd of ln ratio; k; the largest weight; the sum of squared weights
      { 0.5, 0.0646984365698232, 0.004328258253145791, 0.0012837588645922568 },
      { 1.5, 0.46661120673797896, 0.03949558348582746, 0.006641039282240829 },
      { 3.0, 1.1002420134750044, 0.2416790692067735, 0.0886213012518916 },
    } do
      local weights, k = psis.smooth(log_ratios(function(u) return case[1] * gsl.ugaussian_Qinv(u) end), 0.5)
      support.near(case[2], k, 1e-9)
      support.near(case[3], weights:max(), 1e-9)
      support.near(case[4], (weights * weights):sum(), 1e-9)
    end
  end)

  it("finds the shape of a Pareto tail, at any scale", function()
    for _, shape in ipairs { 0.3, 0.9 } do
      local _, k = psis.smooth(log_ratios(function(u) return 5000 - shape * math.log(u) end), 1)
      support.near((95 * shape + 10 * 0.5) / 105, k, 0.07) -- 95 weights, and a prior worth 10
    end
  end)

  it("trusts a level tail, and not one that a few draws make", function()
    local weights, k = psis.smooth(log_ratios(function(u) return u < 0.5 and 0 or -math.huge end), 1)
    assert.same({ -math.huge, 0 }, { k, weights:min() })
    support.near(1, weights:sum(), 1e-12)
    assert.equal(math.huge, select(2, psis.smooth(log_ratios(function(u) return u < 0.003 and 0 or -math.huge end), 1)))
  end)

  it("refuses ratios that give no weights", function()
    for _, values in ipairs { { 1 }, { 0, 0 / 0, 1 }, { 0, math.huge }, { -math.huge, -math.huge } } do
      support.fails(function() psis.smooth(values, 1) end, "the largest finite")
    end
  end)
end)
