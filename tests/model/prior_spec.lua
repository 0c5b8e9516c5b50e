local coordinates = require "support.coordinates"
local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local prior_draws = require "vela.model.prior_draws"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local parameter, prior = vela.parameter, vela.prior

-- A prior, with its mean and variance from the textbook.
local cut_mean = (math.exp(-0.5) - math.exp(-2)) / math.sqrt(2 * math.pi) / (exact.Phi(2) - exact.Phi(-1))
local FAMILIES = {
  { prior.uniform(-1, 3), 1, 16 / 12 },
  { prior.normal(2, 0.5), 2, 0.25 },
  { prior.truncated_normal(0, 2, 0), 2 * math.sqrt(2 / math.pi), 4 * (1 - 2 / math.pi) },
  { prior.truncated_normal(1, 1, nil, 1), 1 - math.sqrt(2 / math.pi), 1 - 2 / math.pi },
  { prior.truncated_normal(0, 1, -1, 2), cut_mean,
    1 - (math.exp(-0.5) + 2 * math.exp(-2)) / math.sqrt(2 * math.pi) / (exact.Phi(2) - exact.Phi(-1)) - cut_mean ^ 2 },
  { prior.log_uniform(0.01, 10), 9.99 / math.log(1000), 99.9999 / 2 / math.log(1000) - (9.99 / math.log(1000)) ^ 2 },
  { prior.exponential(0.3), 0.3, 0.09 },
  { prior.gamma(3, 0.5), 1.5, 0.75 },
  { prior.beta(2, 5), 2 / 7, 10 / (49 * 8) },
  { prior.log_normal(0.5, 0.4), math.exp(0.58), (math.exp(0.16) - 1) * math.exp(1.16) },
  { prior.student_t(9, 1, 2), 1, 4 * 9 / 7 },
  { prior.student_t(6, 0, 1, 0), 3 * math.sqrt(6) / 8, 1.5 - 54 / 64 },
  { prior.cauchy(0, 1, 0, 1), 2 * math.log(2) / math.pi, 4 / math.pi - 1 - (2 * math.log(2) / math.pi) ^ 2 },
}

-- False alarms: by the scatter over ten seeds, about 1e-3 in all.
describe("priors", function()
  for _, case in ipairs(FAMILIES) do
    local given, mean, variance = table.unpack(case)
    local model = vela.model { parameters = { parameter("x", given) } }

    it(tostring(given) .. " is normalised and has the right moments, seen through its coordinate", function()
      for power, expected in ipairs { 1, mean, variance + mean ^ 2 } do
        support.near(expected, exact.integrate(function(u)
          return model.space:values({ u }).x ^ (power - 1) * math.exp(model.space:log_density({ u }, true))
        end, -30, 30, 120), 1e-5)
      end
    end)

    it(tostring(given) .. " has a gradient, an inverse map, and draws of the right mean", function()
      for _, u in ipairs { -9.5, -1.3, 0, 0.7 } do
        assert_gradient(model, { u }, 1e-6)
        support.near(u, coordinates(model, model.space:values { u })[1], 1e-9)
        support.near(model.space:log_density({ u }, false), model:log_prior(model.space:values { u }), 1e-12)
      end
      local stream, sum, count = random.new(support.seed(1)), 0, 4000
      for _ = 1, count do sum = sum + prior_draws.one(model, stream).x end
      support.near(mean, sum / count, 4 * math.sqrt(variance / count))
    end)
  end

  it("make flat(0, other) flat on the triangle, where uniform is not", function()
    for family, expected in pairs { flat = 2 / 3, uniform = 1 / 2 } do
      local outer = parameter("outer", prior.uniform(0, 1))
      local model = vela.model { parameters = { parameter("inner", prior[family](0, outer)) } }
      local function moment(power)
        return exact.integrate(function(u)
          return exact.integrate(function(v)
            return model.space:values({ u, v }).outer ^ power * math.exp(model.space:log_density({ u, v }, true))
          end, -24, 24, 12, 1e-4)
        end, -24, 24, 12, 1e-4)
      end
      support.near(expected, moment(1) / moment(0), 1e-3, family)
      assert_gradient(model, { 1.5, -7 }, 1e-6)
      assert.equal(-math.huge, model:log_prior { outer = 0.3, inner = 0.4 })
      local stream, sum = random.new(support.seed(2)), 0
      for _ = 1, 2000 do sum = sum + prior_draws.one(model, stream).outer end
      support.near(expected, sum / 2000, 0.026)
    end
  end)

  it("take parameters as arguments", function()
    local centre, width = parameter("centre", prior.normal(1, 1)), parameter("width", prior.uniform(0, 2))
    local model = vela.model { parameters = { parameter("a", prior.truncated_normal(centre, width, 0, 2 + width)),
      parameter("b", prior.gamma(1 + width, width)), parameter("c", prior.beta(width, 2 * width)),
      parameter("d", prior.flat(centre)), parameter("e", prior.student_t(1 + width, centre, width, -1, 3)),
      parameter("f", prior.log_normal(centre, width), { size = 2 }), parameter("g", prior.cauchy(centre, width)) } }
    assert_gradient(model, { 0.3, -2, 1, 0.5, -1, 0.2, 4, -1, 0.6, 2 }, 1e-6)
  end)

  it("refuse impossible arguments", function()
    support.fails(function() prior.uniform(1, 1) end, "uniform(1, 1) needs lo < hi")
    support.fails(function() prior.flat(2, parameter("x", prior.uniform(0, 1))) end, "needs lo < hi")
    support.fails(function() prior.uniform(0) end, "hi of uniform must be a number")
    support.fails(function() prior.uniform(0, math.huge) end, "finite bounds")
    support.fails(function() prior.normal(0, 0) end, "sd of normal(0, 0) must be positive")
    support.fails(function() prior.normal(0 / 0, 1) end, "NaN")
    support.fails(function() prior.normal(0, 1, 0, 2) end, "takes 2 arguments")
    support.fails(function() prior.log_uniform(0, 1) end, "positive")
    support.fails(function() prior.uniform(0, vela.column "z") end, "cannot depend on a column")
    support.fails(function() vela.model { parameters = { parameter("x", prior.beta(1, 1), { start = 2 }) } } end,
      '"x" cannot start at 2')
  end)
end)

describe("a bound at zero", function()
  it("is natural for dispersions and fractions, and arbitrary for coefficients", function()
    local populations, p = require "support.populations", {}
    for _, name in ipairs { "scatter", "coefficient", "low", "high", "f", "r", "slope" } do
      p[name] = parameter(name, prior.uniform(0, 1))
    end
    local data, z = populations.sample(4), vela.column "z"
    local one = vela.population("one", list.merged(populations.old,
      { sigma_M_B = vela.ifelse(z:gt(0.05), p.high, p.low) }))
    local f = p.f * vela.sigmoid(p.slope * z)
    local model = vela.model {
      populations.flow(data, nil, { mixture = { { f, one }, { (1 - f) * p.r, one }, { (1 - f) * (1 - p.r), one } } }),
      vela.likelihood.normal { data = data, value = vela.column "log_mass", mean = 10,
        sigma = vela.sqrt(1 + p.scatter ^ 2 + p.coefficient ^ 2 * z + 2 * p.coefficient * z) },
    }
    local arbitrary = {}
    for _, quantity in ipairs(model.quantities) do
      arbitrary[quantity.name] = (quantity.lower_is_arbitrary and "L" or "")
        .. (quantity.upper_is_arbitrary and "U" or "")
    end
    assert.same({ scatter = "U", coefficient = "LU", low = "U", high = "U", f = "", r = "", slope = "LU" }, arbitrary)
  end)
end)
