local column = require "vela.core.column"
local exact = require "support.closed_forms"
local posteriors = require "support.posteriors"
local support = require "support"
local vela = require "vela"

local parameter, prior = vela.parameter, vela.prior

-- False alarms: by the scatter over ten seeds, about 1e-3 in all.
describe("vela.compare", function()
  local data = exact.line(30, 0.7)
  local level, log_level = exact.regression(data)
  local sloped, log_sloped = exact.regression(data, true)
  local fits = {}
  lazy_setup(function() fits.level, fits.sloped = level:sample { ess = 8000 }, sloped:sample { ess = 8000 } end)

  it("gives the exact differences, pairing rows in whatever order they stand", function()
    local reversed = exact.regression(data:sort "-x", true):sample { ess = 8000 }
    local comparison = vela.compare { { "level", fits.level }, { "sloped", reversed } }
    local worse, best, all, differences = comparison.table:row(1), comparison.table:row(2), exact.rows(30), {}
    for i = 1, 30 do
      local others = exact.rows(30, function(j) return j == i end)
      differences[i] = log_level(all) - log_level(others) - log_sloped(all) + log_sloped(others)
    end
    support.near(column.new(differences):sum(), worse.d_elpd, 0.2)
    support.near(column.new(differences):sd() * math.sqrt(30), worse.d_elpd_error, 0.05)
    support.near(log_level(all) - log_sloped(all), worse.d_log_evidence, 0.02)
    local x, y = data:column "x" - data:column("x"):mean(), data:column "y"
    support.near((x * y):sum() ^ 2 / (x * x):sum() - math.log(30), worse.d_bic, 0.02)
    assert.same({ 0, 0, 0, 2 }, { best.d_elpd, best.d_log_evidence, best.d_bic, best.parameters })
    assert.matches("sloped +2 +best", tostring(comparison))
  end)

  local function refuses(other, ...)
    support.fails(function() vela.compare { A = fits.level, B = other:sample() } end, "of the same rows", ...)
  end

  it("refuses other rows, other values and other observables", function()
    refuses(exact.regression(data:without { "p7" }), "only A has p7")
    refuses(exact.regression(exact.line(30, 0.7, 2)), "different measurements of p1,")
    local a = parameter("a", prior.normal(0, 3))
    local of_x = vela.likelihood.normal { data = data, value = vela.column "x", mean = a, sigma = 1 }
    refuses(vela.model { of_x }, "A models (y), but B models (x)")
    refuses(vela.model { level.terms[1], vela.likelihood.normal { value = level.parameters[1], mean = 1, sigma = 1 } },
      "write it as a prior")
  end)

  it("refuses a Tripp fit beside a population fit", function()
    local flow, model = exact.flow(40)
    local tripp = vela.model { vela.likelihood.normal { data = flow, value = vela.column "mB", sigma = 1,
      mean = parameter("M", prior.uniform(10, 25)) } }
    support.fails(function() vela.compare { population = model(flow):sample(), tripp = tripp:sample() } end,
      "population models (c, mB, x1), but tripp models (mB)")
  end)

  it("gives LOO and BIC where one fit has no evidence", function()
    local improper = vela.model { vela.likelihood.normal { data = data, value = vela.column "y", sigma = 1,
      mean = parameter("a", prior.flat()) } }
    local comparison = vela.compare { improper = improper:sample(), sloped = fits.sloped }
    local row = comparison.table:row(1)
    assert.is_true(row.d_elpd < -3 and row.d_bic > 3 and row.log_evidence == nil)
    assert.matches("improper: There is no evidence", comparison.problems[1], 1, true)
  end)

  it("refuses fits that are far from converged, and marks those that fell a little short", function()
    local hopeless = posteriors.quietly(sloped, { max_draws = 12 })
    support.fails(function() vela.compare { A = fits.level, B = hopeless } end, "B needs a fit that has converged")
    local short = posteriors.quietly(sloped, { max_draws = 400, ess = 1e5 })
    assert.matches("^%[NOT CONVERGED%]", tostring(vela.compare { A = fits.level, B = short }))
  end)

  it("refuses what is no list of fits", function()
    support.fails(function() vela.compare { fits.level } end, "two or more fits")
    support.fails(function() vela.compare { A = fits.level, B = sloped } end, "B must be a vela.Fit")
    support.fails(function() vela.compare { { "A", fits.level }, { "A", fits.sloped } } end, 'two fits are named "A"')
  end)

  it("compares two dust corrections of one ladder by evidence and BIC, without LOO", function()
    local run = support.run { "--simulated", "--quiet", "-e", [[
      local vela = require "vela"
      local ladder = vela.data.pantheon_plus():ladder():repair_siblings()
        :where(function(row) return row.IS_CALIBRATOR == 1 end)
      local other = vela.dust.replace(ladder, { from = vela.dust.P23, to = vela.dust.P23:with { R_B = 4.3 } })
      local function model(data)
        local M_B = vela.parameter("M_B", vela.prior.uniform(-20, -18))
        return vela.model { vela.likelihood.ladder { data = data, M_B = M_B } }
      end
      local function laplace(mode) return mode.log_likelihood + math.log(mode.errors.M_B * (math.pi / 2) ^ 0.5) end
      local comparison = vela.compare { { "P23", model(ladder):sample() }, { "new", model(other):sample() } }
      print(comparison.evidence.new.log_evidence - laplace(model(other):optimize()))
      print(comparison)]] }
    support.near(0, assert(tonumber(run.out:match "[^\n]+"), run.err), 0.01)
    assert.matches("[SIMULATED]", run.out, 1, true)
    assert.matches("No LOO: in P23, the rows of the ladder likelihood are correlated", run.out, 1, true)
  end)
end)
