local posteriors = require "support.posteriors"
local support = require "support"
local vela = require "vela"

local parameter, prior, normal = vela.parameter, vela.prior, vela.likelihood.normal

describe("model:optimize", function()
  local xs, ys, sigma = { 1, 2, 3, 4, 5, 6 }, { 2.9, 5.2, 6.8, 9.1, 11.3, 12.8 }, 0.2
  local n, sx, sy, sxx, sxy = #xs, 0, 0, 0, 0
  for i, x in ipairs(xs) do sx, sy, sxx, sxy = sx + x, sy + ys[i], sxx + x * x, sxy + x * ys[i] end
  local determinant = n * sxx - sx * sx
  local slope, offset = (n * sxy - sx * sy) / determinant, (sxx * sy - sx * sxy) / determinant

  local function chi2(a, b)
    local sum = 0
    for i, x in ipairs(xs) do sum = sum + ((ys[i] - a - b * x) / sigma) ^ 2 end
    return sum
  end
  local function log_likelihood(v) return -chi2(v.a, v.b) / 2 - n * math.log(sigma * math.sqrt(2 * math.pi)) end
  local function line(a_prior, b_prior)
    local a, b = parameter("a", a_prior), parameter("b", b_prior)
    return vela.model { derived = { at_ten = a + 10 * b }, normal { data = vela.table { x = xs, y = ys },
      value = vela.column "y", mean = a + b * vela.column "x", sigma = sigma } }
  end
  local function assert_least_squares(mode)
    support.near(offset, mode.values.a, 1e-8)
    support.near(slope, mode.values.b, 1e-8)
    support.near(sigma * math.sqrt(sxx / determinant), mode.errors.a, 1e-6)
    support.near(sigma * math.sqrt(n / determinant), mode.errors.b, 1e-6)
    support.near(log_likelihood { a = offset, b = slope }, mode.log_likelihood, 1e-9)
    assert.same({}, mode.on_bound)
    assert.is_true(mode.converged)
  end

  it("gives least squares, whatever the flat priors", function()
    for _, bounds in ipairs { { -10, 10 }, { 0, 2.2 }, { 0.9, 1e3 }, { -1e6, 1e5 }, { 0, math.huge } } do
      local mode = line(prior.flat(table.unpack(bounds)), prior.flat(table.unpack(bounds))):optimize()
      assert_least_squares(mode)
      support.near(chi2(offset, slope), mode.chi2, 1e-9)
      support.near(2 * math.log(n) - 2 * mode.log_likelihood, mode.bic, 1e-9)
      support.near(sigma * math.sqrt((sxx - 20 * sx + 100 * n) / determinant), mode.errors.at_ten, 1e-6)
    end
  end)

  it("does so for a plain Lua likelihood", function()
    local parameters = { parameter("a", prior.uniform(-10, 10)), parameter("b", prior.uniform(0, 50)) }
    local model = vela.model { vela.likelihood.custom { parameters = parameters, log_likelihood = log_likelihood } }
    assert_least_squares(model:optimize())
  end)

  it("finds the mode of many correlated parameters of very different widths", function()
    local mode = posteriors.gaussian(30, 0.99, 0.7):optimize()
    for k = 1, 30 do
      support.near(k, mode.values["x" .. k], 1e-6 * 0.7 ^ k)
      support.near(1, mode.errors["x" .. k] / 0.7 ^ k, 1e-4)
    end
  end)

  it("uses the priors but no Jacobian", function()
    local parameters = { parameter("g", prior.gamma(3, 2)), parameter("f", prior.beta(2, 5)) }
    local mode = vela.model { parameters = parameters }:optimize()
    support.near((3 - 1) * 2, mode.values.g, 1e-6)
    support.near((2 - 1) / (2 + 5 - 2), mode.values.f, 1e-6)
  end)

  it("marks a parameter on a bound, and lets it leave the bound in the others' errors", function()
    local mode = line(prior.uniform(-10, 10), prior.uniform(0, 1.9)):optimize()
    assert.same({ b = "upper" }, mode.on_bound)
    support.near(1.9, mode.values.b, 1e-7)
    support.near((sy - 1.9 * sx) / n, mode.values.a, 1e-6)
    local posterior = line(prior.uniform(-10, 10), prior.uniform(0, 1.9)):sample { ess = 10000 }:summary().a.sd
    assert.is_true(sigma / math.sqrt(n) < 0.85 * posterior)
    support.near(posterior, mode.errors.a, 0.05 * posterior)
    assert.is_nil(mode.errors.b)
    assert.matches("b +1.9 +on its upper bound", tostring(mode))
  end)

  it("marks a dispersion at zero, and a bound that is another parameter", function()
    local extra, top = parameter("extra", prior.uniform(0, 1)), parameter("top", prior.uniform(0, 5))
    local under = parameter("under", prior.flat(0, top))
    local mode = vela.model { normal { value = 0.1, mean = 0, sigma = vela.sqrt(0.09 + extra * extra) },
      normal { value = top, mean = 1, sigma = 0.1 }, normal { value = under, mean = 2, sigma = 0.1 } }:optimize()
    assert.same({ extra = "lower", under = "upper" }, mode.on_bound)
    support.near(1.5, mode.values.top, 1e-6)
    -- Their mean has the variance 0.005, and half their gap is nearly exponential, of mean 0.01.
    support.near(math.sqrt(0.005 + 0.01 ^ 2), mode.errors.top, 2e-4)
  end)

  it("gives no errors where the posterior is flat, and says so", function()
    local a, b = parameter("a", prior.uniform(-9, 9)), parameter("b", prior.uniform(-9, 9))
    local mode = vela.model { normal { value = a + b, mean = 1, sigma = 0.1 } }:optimize()
    support.near(1, mode.values.a + mode.values.b, 1e-6)
    assert.same({}, mode.errors)
    assert.matches("flat along some combination", tostring(mode))
  end)

  it("says so when there is no highest point", function()
    local width = parameter("width", prior.uniform(0, 5))
    local mode = vela.model { normal { value = parameter("x", prior.uniform(-5, 5)), mean = 0.3, sigma = width } }
      :optimize()
    assert.is_false(mode.converged)
    assert.matches("NOT CONVERGED", tostring(mode))
  end)

  it("follows Rosenbrock's valley", function()
    local x, y = parameter("x", prior.uniform(-5, 2)), parameter("y", prior.uniform(-5, 20))
    local mode = vela.model { normal { value = x, mean = 1, sigma = 1 },
      normal { value = y, mean = x * x, sigma = 0.01 } }:optimize()
    support.near(1, mode.values.x, 1e-6)
    support.near(1, mode.values.y, 1e-6)
  end)

  it("looks around when the likelihood is zero at the start, and says so when it is everywhere", function()
    local function model(edge)
      return vela.model { vela.likelihood.custom { parameters = { parameter("x", prior.uniform(0, 10)) },
        log_likelihood = function(v) return v.x > edge and -(v.x - 8) ^ 2 or -math.huge end } }
    end
    support.near(8, model(7):optimize().values.x, 1e-6)
    support.fails(function() model(11):optimize() end, "the posterior is zero at the start (x = 5)")
  end)
end)

describe("the errors of a mode", function()
  -- a + b = 5 ± `narrow` and a − b = 5 ± 1, so a = 5 ± √(1 + narrow²) / 2.
  local function valley(width, narrow)
    local a, b = parameter("a", prior.uniform(0, width)), parameter("b", prior.uniform(-width, width))
    return { normal { value = a + b, mean = 5, sigma = narrow }, normal { value = a - b, mean = 5, sigma = 1 },
      derived = { sum = a + b } }, a, b
  end

  it("are right under very wide priors, and very strong correlations", function()
    for _, case in ipairs { { 1e2, 1e-7 }, { 1e5, 1e-3 }, { 1e6, 1e-3 }, { 1e8, 1e-3 }, { 1e10, 0.1 } } do
      local width, narrow = case[1], case[2]
      local mode, what = vela.model((valley(width, narrow))):optimize(), ("%g, %g"):format(width, narrow)
      assert.is_true(mode.converged and mode.determined, what)
      support.near(5, mode.values.a, 0.01, what)
      support.near(math.sqrt(1 + narrow ^ 2) / 2, mode.errors.a, 0.003, what)
      support.near(1, mode.errors.sum / narrow, 0.01, what)
    end
  end)

  it("are withheld, with the cause, where the priors leave the search too few digits", function()
    local mode = vela.model((valley(1e30, 1e-7))):optimize()
    assert.is_false(mode.converged and mode.determined)
    assert.same({}, mode.errors)
    assert.matches("too%swide", tostring(mode))
  end)

  it("are so beside a parameter on a bound, and for a plain Lua likelihood", function()
    local terms, a, b = valley(1e8, 1e-3)
    table.insert(terms, normal { value = parameter("c", prior.uniform(0, 1)), mean = -1, sigma = 0.1 })
    support.near(0.5, vela.model(terms):optimize().errors.a, 0.003)
    local function log_likelihood(v) return -((v.a + v.b - 5) / 1e-3) ^ 2 / 2 - (v.a - v.b - 5) ^ 2 / 2 end
    local in_lua = vela.model { vela.likelihood.custom { parameters = { a, b }, log_likelihood = log_likelihood } }
    -- Without gradients, about one search in fifty cannot confirm its errors here, and gives none. False alarms: 8e-4.
    assert.is_true(support.mostly(function(seed)
      local mode = posteriors.with_settings({ seed = support.seed(seed) }, function() return in_lua:optimize() end)
      if mode.errors.a then support.near(0.5, mode.errors.a, 0.003) end
      return mode.converged and mode.determined
    end))
  end)

  it("are withheld at a kink, and along a curved ridge", function()
    local x, y = parameter("x", prior.uniform(0.1, 9)), parameter("y", prior.uniform(0.1, 9))
    local kinked = vela.likelihood.density { data = vela.table { y = { 2 } }, of = { "y" },
      log_density = -vela.abs(x - vela.column "y") }
    for _, term in ipairs { kinked, normal { value = x * y, mean = 2, sigma = 0.1 } } do
      local mode = vela.model { term }:optimize()
      assert.same({}, mode.errors)
      assert.is_false(mode.converged and mode.determined)
    end
  end)
end)

describe("the BIC of a mode", function()
  local rows = vela.table { y = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 },
    set = { 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2 } }
  local function mode_of(mean)
    return vela.model { normal { data = rows, value = vela.column "y", mean = mean, sigma = 1 } }:optimize()
  end

  it("counts the members that the data measure", function()
    local mode = mode_of(parameter("m", prior.normal(0, 30), { size = 2 }):by "set")
    support.near(2 * math.log(12) - 2 * mode.log_likelihood, mode.bic, 1e-9)
  end)

  it("is withheld where members are measured by their priors, or each by a row", function()
    assert.is_nil(mode_of(parameter("m", prior.normal(0, 0.001), { size = 2 }):by "set").bic)
    assert.is_nil(mode_of(parameter("m", prior.normal(0, 0.001), { size = 12 })).bic)
    assert.is_nil(mode_of(parameter("m", prior.uniform(-20, 20), { size = 12 })).bic)
  end)
end)
