local exact = require "support.closed_forms"
local support = require "support"
local vela = require "vela"

local FITS = 5

-- LOO takes only so many of a fit's draws, so the elpd of each unit is averaged over several fits.
local function mean_loo(model)
  local loo, elpd = nil, 0
  for seed = 1, FITS do
    loo = model:sample { ess = 4000, seed = support.seed(seed) }:loo()
    elpd = elpd + loo.pointwise:column "elpd" / FITS
  end
  return loo, elpd
end

-- False alarms: by the scatter over seeds, about 4e-4 in all.
describe("fit:loo", function()
  it("gives each point's exact prediction from the others in a regression", function()
    local model, log_p = exact.regression(exact.line(30, 0.7), true)
    local loo, elpd = mean_loo(model)
    local all, sum = log_p(exact.rows(30)), 0
    for i, row in loo.pointwise:rows() do
      local expected = all - log_p(exact.rows(30, function(j) return j == i end))
      support.near(expected, elpd[i], 0.01 + 0.1 * row.p_loo, row.name)
      sum = sum + expected
    end
    support.near(sum, elpd:sum(), 0.15)
    support.near(loo.pointwise:column "elpd":sum(), loo.elpd, 1e-9)
    support.near(2, loo.p_loo, 0.8)
    assert.same({}, loo.problems)
  end)

  it("leaves calibrators out by the host, with its modulus integrated out under the other hosts", function()
    local model, host_of, log_p = exact.calibrators()
    local loo, elpd = mean_loo(model)
    assert.same({ "host A", "host B", "host C", "host D", "host E", "host F" }, loo.pointwise:column("name"):list())
    for host, row in loo.pointwise:rows() do
      local others = exact.rows(9, function(i) return host_of[i] == host end)
      support.near(log_p(exact.rows(9)) - log_p(others), elpd[host], 0.04, row.name)
    end
    support.near(0, loo.worst_k, 0.7, "Pareto k")
  end)

  it("names a point that sways the fit too much to be left out by weights", function()
    local data = exact.line(12, 0.7)
    local far = data:with { x = function(row) return row.name == "p5" and 3000 or row.x end }
    local model, mean_k = exact.regression(far, true), 0
    for seed = 1, 20 do -- one fit gives k to 0.14
      local loo = model:sample { ess = 4000, seed = support.seed(seed) }:loo()
      local worst = loo.pointwise:sort("-pareto_k"):row(1)
      assert.equal("p5", worst.name)
      assert.equal(worst.pareto_k > 0.7, tostring(loo):find("Pareto k is above 0.7 for p5:", 1, true) ~= nil)
      mean_k = mean_k + worst.pareto_k / 20
    end
    assert.is_true(mean_k > 0.7)
  end)

  it("keeps an outside measurement in, as a prior", function()
    local a, data = vela.parameter("a", vela.prior.flat()), exact.line(10, 0)
    local fit = vela.model { vela.likelihood.normal { data = data, value = vela.column "y", mean = a, sigma = 1 },
      vela.likelihood.normal { value = a, mean = 0, sigma = 3 } }:sample { ess = 12000 }
    assert.equal(10, #fit:loo().pointwise)
    support.near(exact.regression(data):sample({ ess = 12000 }):loo().elpd, fit:loo().elpd, 0.2)
  end)

  it("leaves out together the rows of one name, in whichever terms", function()
    local data, a = exact.line(10, 0), vela.parameter("a", vela.prior.normal(0, 3))
    local function term(name)
      return vela.likelihood.normal { data = data, value = vela.column(name), mean = a, sigma = 1 }
    end
    local loo, x, y = vela.model { term "x", term "y" }:sample({ ess = 12000 }):loo(), data:column "x", data:column "y"
    local function log_p(rows)
      return exact.log_gaussian(rows, function(i) return x[i] or y[i - 10] end,
        function(i, j) return i == j and 10 or 9 end)
    end
    assert.equal(10, #loo.pointwise)
    support.near(log_p(exact.rows(20)) - log_p(exact.rows(20, function(i) return i % 10 == 4 end)),
      loo.pointwise:row(4).elpd, 0.04)
  end)

  it("is refused where rows are correlated", function()
    local term = vela.likelihood.multivariate_normal { data = exact.line(2, 0), value = vela.column "y",
      mean = vela.parameter("a", vela.prior.normal(0, 3)), covariance = { { 1, 0.5 }, { 0.5, 1 } } }
    support.fails(function() vela.model { term }:sample():loo() end, "are correlated", "evidence and BIC")
  end)
end)

describe("fit:loo, where rows have parameters of their own", function()
  local prior, column = vela.prior, vela.column
  local data = exact.line(8, 0)
  local y = data:column "y"
  local function own(own_prior, name) return vela.parameter(name or "own", own_prior, { size = #data }) end
  local function fit_of(mean, sigma, rows)
    local term = vela.likelihood.normal { data = rows or data, value = column "y", mean = mean, sigma = sigma }
    return vela.model { term }:sample()
  end

  it("integrates them out", function()
    local loo = fit_of(own(prior.normal(0, 1)), 0.01):loo()
    for i, row in loo.pointwise:rows() do support.near(exact.log_normal(y[i], 0, 1.0001), row.elpd, 1e-3) end
    assert.same({}, loo.problems)
  end)

  -- False alarms: the tolerance is over five times the scatter between seeds, so under 1e-5.
  it("does so beside a parameter that all share", function()
    local function log_p(rows)
      return exact.log_gaussian(rows, function(i) return y[i] end, function(i, j) return i == j and 13.09 or 9 end)
    end
    local expected = 0
    for i = 1, #y do
      expected = expected + log_p(exact.rows(#y)) - log_p(exact.rows(#y, function(j) return j == i end))
    end
    local fit = fit_of(vela.parameter("a", prior.normal(0, 3)) + own(prior.normal(0, 2)), 0.3)
    support.near(expected, fit:loo().elpd, 0.15)
  end)

  -- False alarms: likewise.
  it("does so against a bound", function()
    local on_bound = data:with { y = y * 0 }
    support.near(#y * math.log(0.5 / 4), fit_of(own(prior.uniform(0, 4)), 0.1, on_bound):loo().elpd, 0.15)
  end)

  it("is refused where they cannot be, and compare goes on without it", function()
    local improper = fit_of(own(prior.flat()), 0.01)
    support.fails(function() improper:loo() end, "cannot be integrated out")
    local comparison = vela.compare { A = improper, B = fit_of(own(prior.normal(0, 1)), 0.01) }
    assert.matches("No LOO: in A, only", comparison.problems[1], 1, true)
    assert.matches("There is no BIC, as there are no more data than parameters", table.concat(comparison.problems))
  end)
end)
