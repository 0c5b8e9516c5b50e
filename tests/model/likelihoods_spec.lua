local coordinates = require "support.coordinates"
local assert_gradient = require "support.gradient"
local support = require "support"
local vela = require "vela"

local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood

describe("likelihoods of one's own", function()
  local data = vela.table { x = { 0, 1, 2, 3 }, y = { 0.9, 3.2, 4.8, 7.3 } }
  local x, y = vela.column "x", vela.column "y"

  it("normal gives least squares", function()
    local a, b = parameter("a", vela.prior.flat()), parameter("b", vela.prior.flat())
    local best = vela.model { likelihood.normal { data = data, value = y, mean = a + b * x, sigma = 0.5 } }:optimize()
    support.near(0.93, best.values.a, 1e-6)
    support.near(2.08, best.values.b, 1e-6)
    support.near(0.138 / 0.25, best.chi2, 1e-6)
    support.near(-0.138 / 0.5 - 2 * math.log(2 * math.pi * 0.25), best.log_likelihood, 1e-6)
  end)

  it("student_t is Cauchy's distribution at one degree of freedom, and has gradients in all", function()
    local nu, scale = parameter("nu", uniform(0.5, 30)), parameter("scale", uniform(0, 5))
    local model = vela.model { likelihood.student_t { data = data, value = y, mean = 2 * x, sigma = scale, nu = nu } }
    local expected = 0
    for _, row in data:rows() do
      expected = expected - math.log(math.pi * 0.7 * (1 + ((row.y - 2 * row.x) / 0.7) ^ 2))
    end
    support.near(expected, model:log_likelihood { nu = 1, scale = 0.7 }, 1e-12)
    assert_gradient(model, { -5, -3 }, 1e-6)
    assert.is_nil(model:chi2 { nu = 1, scale = 0.7 })
  end)

  it("a Lua function adds to the other terms, and its faults name the values", function()
    local a = parameter("a", uniform(-1, 1))
    local model = vela.model { likelihood.normal { value = a, mean = 0, sigma = 1 },
      likelihood.custom { parameters = { a }, log_likelihood = function(p)
        return p.a > 0.6 and error "boom" or math.log(p.a)
      end } }
    support.near(math.log(0.5) - 0.125 - math.log(2 * math.pi) / 2, model:log_likelihood { a = 0.5 }, 1e-12)
    support.fails(function() model:log_likelihood { a = -0.25 } end, "NaN at a = -0.25")
    support.fails(function() model:log_likelihood { a = 0.75 } end, "a = 0.75", "boom")
  end)

  it("a dispersion that an expression makes negative has no density", function()
    local slope = parameter("slope", uniform(-1, 2))
    local model = vela.model { likelihood.normal { data = data, value = y, mean = 0, sigma = 1 + slope * x } }
    assert.equal(-math.huge, model.space:log_density(coordinates(model, { slope = -0.5 }), true))
    support.fails(function() model:log_likelihood { slope = -0.5 } end,
      "sigma of normal cannot be negative, but is -0.5")
  end)

  it("refuse what cannot be meant", function()
    support.fails(function() likelihood.normal { value = y, mean = 0, sigma = 1 } end, "needs data")
    support.fails(function() likelihood.normal { data = data, value = 1, mean = 0, sigma = 1 } end,
      "none of its columns")
    support.fails(function() likelihood.normal { data = data, value = y, mean = 0, sigma = x } end, "cannot be zero")
    support.fails(function() likelihood.normal { data = data, value = y, mean = 0, sigm = 1 } end,
      'did you mean "sigma"')
    support.fails(function() likelihood.custom { parameters = { "a" }, log_likelihood = print } end, "vela.parameter")
  end)
end)

describe("a density written as an expression", function()
  it("gives each row's ln L, and the rate of an exponential", function()
    local data, rate = vela.table { t = { 0.5, 1, 4.5 } }, parameter("rate", uniform(0, 5))
    local model = vela.model { likelihood.density { data = data, of = { "t" },
      log_density = vela.log(rate) - rate * vela.column "t" } }
    support.near(0.5, model:optimize().values.rate, 1e-6)
    assert.same({ -0.5, -1, -4.5 }, model:pointwise({ rate = 1 })[1]:column("log_likelihood"):list())
    support.fails(function() likelihood.density { data = data, log_density = vela.column "t" } end, "of = ")
  end)
end)
