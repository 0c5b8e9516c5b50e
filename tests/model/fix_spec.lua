local list = require "vela.base.list"
local plots = require "support.plots"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local column, parameter, likelihood = vela.column, vela.parameter, vela.likelihood
local uniform, normal = vela.prior.uniform, vela.prior.normal

local rows = vela.table { x = { 0, 1, 2, 3, 4 }, y = { 1.1, 2.8, 5.3, 6.9, 9.2 }, key = { "p", "q", "p", "r", "q" } }
local function model_of(mean, sigma, derived)
  return vela.model { likelihood.normal { data = rows, value = column "y", mean = mean, sigma = sigma },
    derived = derived }
end

describe("model:fix", function()
  local mu, tau = parameter("mu", normal(5, 3)), parameter("tau", vela.prior.exponential(2))
  local theta = parameter("theta", normal(mu, tau), { keys = rows:column "key" })
  local hierarchy = model_of(theta:by "key", 2, { gap = theta:at "p" - mu })
  local function posterior(model, values) return model:log_likelihood(values) + model:log_prior(values) end
  local FIRST = { mu = 4, tau = 1.5, ["theta.p"] = 3, ["theta.q"] = 6, ["theta.r"] = 7 }
  local SECOND = { mu = 6, tau = 0.8, ["theta.p"] = 5, ["theta.q"] = 4.5, ["theta.r"] = 6.5 }

  it("gives the posterior at those values, whichever parameters of a hierarchy they are", function()
    local names = list.keys(FIRST)
    for choice = 1, (1 << #names) - 2 do
      local held, first, second = {}, {}, {}
      for i, name in ipairs(names) do
        if choice >> (i - 1) & 1 == 1 then
          held[name] = FIRST[name]
        else
          first[name], second[name] = FIRST[name], SECOND[name]
        end
      end
      local fixed = hierarchy:fix(held)
      assert.equal(#list.keys(first), fixed.dimension)
      support.near(posterior(hierarchy, FIRST) - posterior(hierarchy, list.merged(held, second)),
        posterior(fixed, first) - posterior(fixed, second), 1e-10)
    end
  end)

  it("gives a model that samples, saves and simulates, and leaves the old one as it was", function()
    local fixed = hierarchy:fix { ["theta.p"] = 3, tau = 1 }
    local fit = vela.load(fixed:sample { ess = 200 }:save(support.folder() .. "/fit"))
    support.near(3 - fit.mu.mean, fit.gap.mean, 1e-9)
    assert.equal(3, fit.model:with_data(fit.model:simulate(fit:means())).dimension)
    assert.equal(5, hierarchy.dimension)
  end)

  it("reaches into populations and cosmologies", function()
    local cosmology = vela.cosmology.flat_lcdm { Omega_m = parameter("Omega_m", uniform(0, 1)) }
    local slots = list.merged(populations.old, { tau = uniform(0, 1), gamma = uniform(1, 8) })
    local model = vela.model { populations.flow(populations.sample(6), slots, { cosmology = cosmology }) }
    support.near(model:log_likelihood { Omega_m = 0.9, ["p.gamma"] = 2, ["p.tau"] = 0.1 },
      model:fix { Omega_m = 0.9, ["p.gamma"] = 2 }:log_likelihood { ["p.tau"] = 0.1 }, 1e-6)
  end)

  it("refuses what is no parameter or no number, and what it cannot take apart", function()
    support.fails(function() hierarchy:fix { tua = 1 } end, 'unknown parameter "tua"')
    support.fails(function() hierarchy:fix { gap = 1 } end, 'unknown parameter "gap"')
    support.fails(function() hierarchy:fix { mu = "4" } end, 'the value of "mu"')
    support.fails(function() hierarchy:fix { tau = -1 } end, "must be positive")
    local pair = parameter("pair", vela.prior.multivariate_normal({ 0, 0 }, { { 1, 0.5 }, { 0.5, 1 } }))
    support.fails(function() model_of(vela.sum(pair), 1):fix { ["pair[1]"] = 0 } end, "cannot be fixed")
    local in_lua = vela.model { likelihood.custom { parameters = { mu }, log_likelihood = function() return 0 end } }
    support.fails(function() in_lua:fix { mu = 0 } end, "cannot be fixed")
  end)
end)

describe("model:profile", function()
  local a = parameter("a", uniform(-9, 9))
  local GRID = { 1.8, 2, 2.1, 2.4 }
  -- The least squares of the rows: Σ (x − 2)² = 10, and the slope is 2.03.
  local function squares(slope) return 10 * (slope - 2.03) ^ 2 end

  it("is the parabola of a straight line's slope", function()
    local profile = model_of(a + parameter("b", uniform(0, 5)) * column "x", 0.2):profile("b", GRID)
    for i, row in profile:rows() do support.near(squares(GRID[i]) / 0.04, row.delta_chi2, 1e-6) end
    assert.same(GRID, profile:column "b":list())
    assert.truthy(plots.words(vela.plot.profile(profile)).b)
  end)

  it("counts a prior as a measurement, and fits an error again at each value", function()
    local measured = model_of(a + parameter("b", normal(2.03, 0.1)) * column "x", 0.2):profile("b", GRID)
    local free = model_of(a + parameter("b", uniform(0, 5)) * column "x", parameter("s", uniform(0, 9)))
    local least = list.sum(list.numbers(5), function(i) return (rows:column "y"[i] - 1 - 2.03 * (i - 1)) ^ 2 end)
    for i, row in free:profile("b", GRID):rows() do
      support.near(5 * math.log(1 + squares(row.b) / least), row.delta_chi2, 1e-5)
      support.near(squares(row.b) * (1 / 0.04 + 10), measured:column "delta_chi2"[i], 1e-6)
    end
  end)

  it("works with no other parameter, and refuses a grid outside the prior", function()
    support.near(5, model_of(a, 1):profile("a", { 6.06 }):row(1).delta_chi2, 1e-6)
    support.fails(function() model_of(a, 1):profile("a", { 0, 10 }) end, "10 is outside the prior")
    support.fails(function() model_of(a, 1):profile("A", { 0 }) end, 'did you mean "a"')
    support.fails(function() vela.plot.profile(rows) end, "delta_chi2")
  end)
end)
