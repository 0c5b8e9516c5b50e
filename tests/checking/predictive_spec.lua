local exact = require "support.closed_forms"
local plots = require "support.plots"
local support = require "support"
local vela = require "vela"

local function row_of(check, statistic)
  return check.table:where(function(row) return row.statistic == statistic end):row(1)
end

local function mean_y(rows) return rows:column("y"):mean() end

-- False alarms: by the scatter over ten seeds, about 1e-3 in all.
describe("predictive checks", function()
  it("draw from the exact prior and posterior predictive distributions", function()
    local data = exact.line(10, 0)
    local model, options = exact.regression(data), { mocks = 4000, statistics = { y = mean_y } }
    local before = row_of(model:prior_predictive(options), "y")
    local after = row_of(model:sample():posterior_predictive(options), "y")
    local variance = 1 / (10 + 1 / 9)
    support.near(1.96 * math.sqrt(9.1), before.p97_5, 0.6)
    support.near(10 * variance * mean_y(data), after.median, 0.05)
    support.near(2 * 1.96 * math.sqrt(variance + 0.1), after.p97_5 - after.p2_5, 0.15)
    assert.equal(mean_y(data), after.observed)
  end)

  local data, model = exact.flow(200)

  it("pass the model that made the data, and plot it #slow", function()
    local check = model(data):sample():posterior_predictive { mocks = 1000 }
    assert.equal(14, #check.table)
    assert.is_true(check.table:column("p"):min() > 0.02)
    local svg = plots.svg(check:plot())
    for _, text in ipairs { "Posterior predictive check with 1000 mocks", "sd of residual", "SIMULATED" } do
      assert.matches(text, svg, 1, true)
    end
  end)

  it("fail a model with too little dust", function()
    local clear = vela.population("old", exact.OLD):with("clear", { tau = 0.01 })
    local check = model(data, clear):sample():posterior_predictive { mocks = 250 }
    assert.is_true(row_of(check, "mean of c").p < 0.01 and row_of(check, "mean of x1").p > 0.05)
    assert.matches("mean of c [^\n]* unusual", tostring(check))
  end)

  it("do not let a calibrator's fitted modulus predict it", function()
    local check = exact.calibrators():sample():posterior_predictive { mocks = 1000, statistics = {
      poor_host = function(rows) return rows:column("mB")[6] end } }
    local row = row_of(check, "poor_host")
    support.near(0.31, (row.p97_5 - row.p2_5) / (2 * 1.96), 0.05)
  end)

  it("leave out, and count, priors at which the selection passes nothing", function()
    local population = vela.population("old", exact.OLD):with("p", { c_int = vela.prior.uniform(-0.1, 1) })
    local blue = data:where(function(sn) return math.abs(sn.c) < 0.1 end):head(10)
    local check = vela.model { vela.likelihood.hubble_flow { data = blue, H0 = 70, population = population,
      selection = { c = { -0.1, 0.1 } } } }:prior_predictive { mocks = 20 }
    assert.matches("%d+ more draws of the priors were left out", check.problems[1])
  end)

  it("repeat with a seed, and name bad options", function()
    local line = exact.regression(exact.line(10, 0))
    local function digest(seed) return line:prior_predictive({ mocks = 20, seed = seed }).table:digest() end
    assert.equal(digest(3), digest(3))
    assert.not_equal(digest(3), digest(4))
    support.fails(function() line:prior_predictive { mock = 20 } end, 'did you mean "mocks"')
    support.fails(function() line:prior_predictive { statistics = { odd = function() end } } end, 'statistic "odd"')
  end)
end)
