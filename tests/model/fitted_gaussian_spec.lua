local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local populations = require "support.populations"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local column, parameter, uniform, likelihood = vela.column, vela.parameter, vela.prior.uniform, vela.likelihood

local function square(size, entry)
  return list.generate(size, function(i) return list.generate(size, function(j) return entry(i, j) end) end)
end

-- ln N(r; 0, C), as the product of each value's density given the earlier ones.
local function log_density(residuals, entry)
  local r, C, sum = list.join(residuals), square(#residuals, entry), 0
  for k = 1, #r do
    sum = sum - (r[k] ^ 2 / C[k][k] + math.log(2 * math.pi * C[k][k])) / 2
    for i = k + 1, #r do
      local share = C[i][k] / C[k][k]
      r[i] = r[i] - share * r[k]
      for j = k + 1, #r do C[i][j] = C[i][j] - share * C[k][j] end
    end
  end
  return sum
end

local N, stream = 12, random.new(7)
local z = list.generate(N, function(i) return 0.07 * i end)
local rows = vela.table { z = z, y = list.map(z, function() return 0.2 * stream:normal() end) }
local function c(i, j) return 0.01 * 0.5 ^ math.abs(i - j) + (i == j and 0.002 * i or 0) end
local function v(i, j) return 0.02 * math.cos(i - j) end -- of rank 2
local C, V = vela.matrix(square(N, c)), vela.matrix(square(N, v))
local m, A = parameter("m", uniform(-1, 1)), parameter("A", uniform(0, 3))

local function model_of(covariance, mean)
  return vela.model { likelihood.multivariate_normal { data = rows, value = column "y", mean = mean or m,
    covariance = covariance } }
end

describe("matrices", function()
  it("add, subtract and scale by numbers", function()
    local sum = 2 * C + V * 3 - C / 4
    for i = 1, N do support.near(1.75 * c(i, 3) + 3 * v(i, 3), sum:get(i, 3), 1e-16) end
    assert.equal(c(1, 1), C:get(1, 1))
  end)

  it("refuse other shapes, numbers and factors that differ between rows", function()
    support.fails(function() return C + vela.matrix { { 1 } } end, "12 × 12 matrix cannot be added to one of 1 × 1")
    support.fails(function() return C + 1 end, "what is added to a matrix")
    support.fails(function() return column "z" * C end, "must be one value")
  end)
end)

describe("a covariance with parameters", function()
  local CASES = {
    ["a fixed part and a singular one"] = { C + A ^ 2 * V, function(i, j) return c(i, j) + 1.69 * v(i, j) end },
    ["a singular fixed part"] = { V + C * A, function(i, j) return 1.3 * c(i, j) + v(i, j) end },
    ["no fixed part"] = { A * C, function(i, j) return 1.3 * c(i, j) end },
    ["two free terms"] = { A * C + m ^ 2 * V, function(i, j) return 1.3 * c(i, j) + 0.01 * v(i, j) end },
  }
  for name, case in pairs(CASES) do
    it("has the Gaussian's density and gradient with " .. name, function()
      local y = rows:column "y"
      local linear, curved = model_of(case[1]), model_of(case[1], vela.sin(m * column "z"))
      support.near(log_density((y - 0.1):list(), case[2]), linear:log_likelihood { m = 0.1, A = 1.3 }, 1e-10)
      support.near(log_density((y - (0.1 * rows:column "z"):map(math.sin)):list(), case[2]),
        curved:log_likelihood { m = 0.1, A = 1.3 }, 1e-10)
      assert_gradient(linear, { 0.3, -0.4 }, 1e-6)
      assert_gradient(curved, { 0.3, -0.4 }, 1e-6)
    end)

    -- False alarms: 2e-6 each, for 4.8 standard errors.
    it("gives mocks of that covariance with " .. name, function()
      local model, MOCKS = model_of(case[1]), 150
      local chi2 = list.sum(list.numbers(MOCKS), function(k)
        local y = model:simulate({ m = 0.1, A = 1.3 }, { seed = support.seed(k) })[1]:column "y"
        return 2 * (log_density(list.filled(N, 0), case[2]) - log_density((y - 0.1):list(), case[2]))
      end)
      support.near(N, chi2 / MOCKS, 4.8 * math.sqrt(2 * N / MOCKS))
    end)
  end

  it("rejects the values at which it is not positive definite, and is refused if it starts there", function()
    local less = parameter("less", uniform(0, 4), { start = 0.01 })
    local model = model_of(C - less * V)
    assert.equal(-math.huge, model.space:log_density({ 0, 1 }, true))
    support.fails(function() model:simulate { m = 0, less = 3 } end, "not positive definite")
    support.fails(function() model_of(C - A * V) end, "not positive definite")
    support.fails(function() model_of(V + A * V) end, "neither term")
    support.fails(function() model_of(C + A * vela.matrix(square(N, math.atan))) end, "not symmetric")
    support.fails(function() model_of(m ^ 2 * C - A * V) end, "not positive definite")
  end)

  -- False alarms: under 1e-5, as the tolerance is five Monte Carlo errors.
  it("samples the posterior that quadrature gives, and is whole when loaded or fixed", function()
    local y = rows:column "y":list()
    local function density(a) return math.exp(log_density(y, function(i, j) return c(i, j) + a * a * v(i, j) end)) end
    local function moment(k) return exact.integrate(function(a) return a ^ k * density(a) end, 0, 3, 8, 1e-5) end
    local fit = vela.load(model_of(C + A ^ 2 * V, 0):sample { ess = 2500 }:save(support.folder() .. "/fit"))
    support.near(moment(1) / moment(0), fit.A.mean, 0.1 * fit.A.sd)
    support.near(math.log(moment(0) / 3), fit:evidence().log_evidence, 0.05)
    support.near(math.log(density(0.7)), fit.model:log_likelihood { A = 0.7 }, 1e-10)
    support.near(math.log(density(0.7)), fit.model:fix { A = 0.7 }:log_likelihood {}, 1e-10)
  end)
end)

describe("the scatter of distances", function()
  local s, Omega_m = parameter("s", uniform(0, 1)), parameter("Omega_m", uniform(0, 1))
  local diagram = rows:with { mu = function(row) return exact.modulus(row.z, row.z, 70) + row.y end }
  local residuals = list.map(z, function(at, i) return diagram:column "mu"[i] - exact.modulus(at, at, 70, 0.4) end)
  local function model_with(data, scatter)
    return vela.model { parameters = { s }, likelihood.distances { data = data, scatter = scatter,
      cosmology = vela.cosmology.flat_lcdm { Omega_m = Omega_m } } }
  end
  local SCATTERS = {
    ["a number"] = { 0.15, function() return 0.15 end },
    ["a parameter"] = { s, function() return 0.15 end },
    ["a parameter times a column"] = { s * column "z", function(i) return 0.15 * z[i] end },
    ["any expression"] = { s ^ column "z" / 9, function(i) return 0.15 ^ z[i] / 9 end },
  }
  for name, case in pairs(SCATTERS) do
    it("adds its square to the diagonal, with the offset integrated out, if it is " .. name, function()
      local tables = { [c] = diagram:with_covariance(C),
        [function(i, j) return i == j and 0.01 or 0 end] = diagram:with { mu_err = 0.1 } }
      for fixed, data in pairs(tables) do
        local function entry(i, j) return fixed(i, j) + (i == j and case[2](i) ^ 2 or 0) end
        local truth = exact.integrate(function(offset)
          return math.exp(log_density(list.map(residuals, function(r) return r - offset end), entry))
        end, -1, 1, 10, 1e-6)
        local model = model_with(data, case[1])
        support.near(math.log(truth), model:log_likelihood { s = 0.15, Omega_m = 0.4 }, 1e-4)
        assert_gradient(model, { -0.5, 0.2 }, 1e-6)
      end
    end)
  end

  it("rejects values that describe no universe", function()
    local model = vela.model { likelihood.distances { data = diagram:with_covariance(C), scatter = s,
      cosmology = vela.cosmology.flat_lcdm { Omega_m = m } } }
    assert.equal(-math.huge, model:log_likelihood { m = -0.9, s = 0.1 })
  end)

  it("cannot be negative", function()
    support.fails(function() model_with(diagram:with_covariance(C), -0.1) end, "scatter of distances")
  end)
end)

describe("the scale of systematics", function()
  local sample, SHIFTS = populations.sample(6), { drift = { mB = 0.3 * column "z" }, filter = { c = 0.01 } }
  local function model_with(data)
    return vela.model { populations.flow(data:with_systematics { zero = { mB = 0.02 } }, populations.old,
      { systematics = true }) }
  end
  local VALUES = { ["systematics.drift"] = 0.7, ["systematics.filter"] = -1, ["systematics.zero"] = 0.4 }
  local function at(scale) return list.merged(VALUES, { A = scale }) end
  local doubled = model_with(sample:with_systematics { drift = { mB = 0.6 * column "z" }, filter = { c = 0.02 } })
    :log_likelihood(VALUES)
  local scaled = sample:with_systematics(SHIFTS, { scale = A })

  it("multiplies its own shifts and no others, through cuts, sorts, mocks and fixing", function()
    support.near(doubled, model_with(sample:with_systematics(SHIFTS, { scale = 2 })):log_likelihood(VALUES), 1e-10)
    local model = model_with(scaled:sort "c")
    support.near(doubled, model:log_likelihood(at(2)), 1e-10)
    support.near(doubled, model:fix { A = 2 }:log_likelihood(VALUES), 1e-10)
    assert_gradient(model, { 0.3, 0.5, -0.7, 1 }, 1e-5)
    assert.equal(4, model:with_data(model:simulate(at(2))).dimension)
  end)

  it("stays in a saved fit, and is not lost unnoticed from a saved table", function()
    local folder = support.folder()
    local loaded = vela.load(model_with(scaled):sample { ess = 100 }:save(folder .. "/fit"))
    support.near(doubled, loaded.model:log_likelihood(at(2)), 1e-10)
    support.fails(function() model_with(vela.data.read(scaled:save(folder .. "/t.ecsv"))) end, '"drift" had a scale')
    support.fails(function() sample:with_systematics(SHIFTS, { scale = column "z" }) end, "one value for all rows")
  end)
end)
