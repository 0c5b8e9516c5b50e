local support = require "support"
local vela = require "vela"

local parameter, prior = vela.parameter, vela.prior

-- x is measured as 1 ± 1, and y is twice x.
local function fit_of(x_prior)
  local x = parameter("x", x_prior)
  return vela.model { vela.likelihood.normal { value = 1, mean = x, sigma = 1 }, derived = { y = 2 * x } }
    :sample { ess = 10000 }
end

-- False alarms: by the scatter over ten seeds, about 1e-3 in all.
describe("fit:reweight", function()
  it("gives the exact posterior under another prior", function()
    local result = fit_of(prior.normal(0, 3)):reweight { x = prior.normal(2, 1) }
    local x, y = result.table:row(1), result.table:row(2)
    support.near(1.5, x.new_mean, 0.04)
    support.near(math.sqrt(0.5), x.new_sd, 0.03)
    support.near((1.5 - 0.9) / math.sqrt(0.9), y.shift, 0.05)
    assert.matches("Reweighted to x ~ normal(2, 1)", tostring(result), 1, true)
  end)

  it("cuts at new bounds, and widens bounds that the posterior does not reach", function()
    local fit = fit_of(prior.uniform(-10, 10))
    support.near(1 + math.sqrt(2 / math.pi), fit:reweight({ x = prior.uniform(1, 100) }).table:row(1).new_mean, 0.04)
  end)

  it("refuses weights that cannot be trusted", function()
    local fit = fit_of(prior.normal(0, 0.3))
    support.fails(function() fit:reweight { x = prior.normal(0, 30) } end, "too far from the old", "Pareto k")
    support.fails(function() fit:reweight { x = prior.normal(0.5, 0.001) } end, "effective draws remain")
    support.fails(function() fit:reweight { x = prior.uniform(5, 6) } end, "no draw lies inside")
  end)

  local function unmeasured(seed, options)
    local x = parameter("x", prior.normal(0, 1), options)
    return vela.model { parameters = { x } }:sample { seed = support.seed(seed) }
  end

  -- False alarms: a fit passes only if it finds under 1.3 for a width of 2, which has a chance below 1e-5.
  it("refuses a posterior that is wider than the draws reach, whatever Pareto k says", function()
    for seed = 1, 10 do
      local fit = unmeasured(seed)
      support.fails(function() fit:reweight { x = prior.normal(0, 2) } end, "too far from the old")
      support.fails(function() fit:reweight { x = prior.uniform(-9, 9) } end, "too far from the old")
    end
    support.fails(function() unmeasured(1, { size = 20 }):reweight { ["x[7]"] = prior.normal(0, 2) } end, "too far")
  end)

  it("refuses to pass a bound that the posterior reaches, though the weights are level", function()
    support.fails(function() fit_of(prior.uniform(-10, 2)):reweight { x = prior.uniform(-10, 10) } end,
      "past the old upper bound, 2")
  end)

  it("names what is wrong with its argument", function()
    local fit = fit_of(prior.normal(0, 3))
    support.fails(function() fit:reweight { z = prior.normal(0, 1) } end, 'unknown parameter "z"')
    support.fails(function() fit:reweight { x = 3 } end, "must be a vela.Prior")
    support.fails(function() fit:reweight() end, "new priors by name")
  end)
end)

describe("fit:prior_sensitivity", function()
  it("gives the shift from moving a Gaussian prior by its standard deviation", function()
    local strong, weak = fit_of(prior.normal(0, 1)):prior_sensitivity(), fit_of(prior.normal(0, 10)):prior_sensitivity()
    support.near(math.sqrt(0.5), strong.shifts.y.x, 0.05)
    support.near(math.sqrt(1 / 101), weak.shifts.x.x, 0.01)
    assert.matches("sensitive", tostring(strong))
    assert.not_matches("sensitive", tostring(weak))
  end)

  it("tilts a uniform prior, and says which priors it could not try", function()
    support.near(math.sqrt(12) / 40, fit_of(prior.uniform(-20, 20)):prior_sensitivity().shifts.x.x, 0.01)
    assert.matches("x have no width", fit_of(prior.flat()):prior_sensitivity().problems[1])
  end)
end)
