local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local support = require "support"
local vela = require "vela"

local column, parameter, normal = vela.column, vela.parameter, vela.prior.normal

describe("sin, cos, atan2 and log_normal_cdf", function()
  local a, b = parameter("a", normal(0, 1)), parameter("b", normal(0, 1))

  it("agree with Lua's own, of numbers and of expressions", function()
    local model = vela.model { parameters = { a, b } }
    for _, at in ipairs { { a = 0.3, b = 1 }, { a = -2.5, b = -0.7 }, { a = 2, b = -3 } } do
      local truths = { sin = math.sin(at.a), cos = math.cos(at.a), atan2 = math.atan(at.a, at.b),
        log_normal_cdf = math.log(exact.Phi(at.a)) }
      for name, truth in pairs(truths) do
        support.near(truth, vela[name](at.a, at.b), 1e-10, name)
        support.near(truth, model:evaluate(vela[name](a, b), at), 1e-10, name)
      end
    end
    -- Laplace's series for the tail, where Φ itself underflows.
    support.near(-5000 - math.log(100 * math.sqrt(2 * math.pi)) - 1e-4, vela.log_normal_cdf(-100), 1e-7)
  end)

  it("have exact gradients", function()
    local mean = vela.sin(a) * vela.cos(b) + vela.atan2(a, b) + vela.log_normal_cdf(a - 9)
    assert_gradient(vela.model { vela.likelihood.normal { value = mean, mean = 0, sigma = 1 } }, { 0.4, -0.8 }, 1e-7)
  end)
end)

describe("vela.interpolate", function()
  local KNOTS = { 0, 1, 3 }

  it("joins the points by straight lines, and stays level beyond them", function()
    for x, y in pairs { [-1] = 2, [0] = 2, [0.25] = 2.5, [1] = 4, [2.5] = -2, [3] = -4, [9] = -4 } do
      support.near(y, vela.interpolate(x, KNOTS, { 2, 4, -4 }), 1e-14)
    end
  end)

  it("fits its values, and follows the rows of a new table and into a saved fit", function()
    local x = list.generate(30, function(i) return i / 10 end)
    local rows = vela.table { x = x, y = list.map(x, function(at) return at < 1 and 2 + 2 * at or 8 - 4 * at end) }
    local heights = parameter("h", vela.prior.uniform(-9, 9), { size = 3 })
    local model = vela.model { vela.likelihood.normal { data = rows, value = column "y", sigma = 0.1,
      mean = vela.interpolate(column "x", KNOTS, heights) } }
    assert_gradient(model, { 0.1, 0.2, -0.3 }, 1e-6)
    local loaded = vela.load(model:sample { ess = 100 }:save(support.folder() .. "/fit")).model
    local best = loaded:with_data { rows:sort "y":head(25) }:optimize()
    for i, truth in ipairs { 2, 4, -4 } do support.near(truth, best.values[("h[%d]"):format(i)], 1e-6) end
  end)

  it("refuses knots that do not rise, or do not match the values, or are free", function()
    local free = parameter("free", normal(0, 1))
    support.fails(function() vela.interpolate(1, { 0, 2, 1 }, { 1, 2, 3 }) end, "knots that rise")
    support.fails(function() vela.interpolate(1, { 0, 1, 1 }, { 1, 2, 3 }) end, "knots that rise")
    support.fails(function() vela.interpolate(1, KNOTS, { 1, 2 }) end, "a value for each")
    support.fails(function() vela.interpolate(1, { -9, free }, { 1, 2 }) end, "only the values")
    support.fails(function() vela.interpolate(free, KNOTS, { 1, 2, 3 }) end, "only the values")
  end)
end)
