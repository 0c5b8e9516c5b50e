local Fit = require "vela.fit.fit"
local layout = require "vela.base.layout"
local posteriors = require "support.posteriors"
local support = require "support"
local vela = require "vela"
local verdict = require "vela.fit.verdict"

-- False alarms: by the scatter over ten seeds, about 2e-4 in all.
describe("a fit", function()
  local scale = vela.parameter("scale", vela.prior.gamma(3, 2))
  local model = vela.model { vela.likelihood.normal { value = scale, mean = 5, sigma = 1 },
    derived = { twice = 2 * scale, fixed = 0 * scale + 1 } }
  local fit = model:sample()

  it("has a row a draw, with the log posterior of the user's parameters", function()
    local draws = fit:draws()
    assert.same({ "chain", "draw", "log_posterior", "scale", "fixed", "twice" }, draws:names())
    for _, i in ipairs { 1, fit.run.draws + 2, #draws } do
      local row = draws:row(i)
      assert.equal(i, (row.chain - 1) * fit.run.draws + row.draw)
      assert.equal(2 * row.scale, row.twice)
      support.near(-(row.scale - 5) ^ 2 / 2 - math.log(2 * math.pi) / 2 + math.log(row.scale ^ 2 / 16) - row.scale / 2,
        row.log_posterior, 1e-10)
    end
  end)

  it("summarises its draws", function()
    local draws, summary = fit:draws "scale", fit:summary().scale
    support.near(draws:mean(), summary.mean, 1e-12)
    support.near(draws:sd(), summary.sd, 1e-12)
    support.near(fit:quantile("scale", 0.16), summary.p16, 1e-12)
    support.near(fit:quantile("scale", 0.84), summary.p84, 1e-12)
    assert.equal(summary.mean, fit:means().scale)
    assert.is_true(fit.converged, "a constant derived quantity must not hold it up")
  end)

  it("prints a row a quantity, and the verdict", function()
    assert.matches("^NUTS: 4 chains of %d+ draws, seed " .. require("vela.base.settings").seed .. "\n", tostring(fit))
    assert.matches("\nscale +[45]%.%d%d +[01]%.[09]%d +[34]%.%d%d +[56]%.%d%d +%d+ +%d+ +[01]%.[09][09]%d\n",
      tostring(fit))
    assert.matches("\nConverged: .*no divergences%.$", tostring(fit))
  end)

  it("shows as many digits as the error warrants", function()
    assert.same({ "71.54", "71.54", "71.5", "-0.0750", "12346", "1.23e-12", "-" }, { layout.number(71.5398, 0.98),
      layout.number(71.5398, 1.15), layout.number(71.5398, 3.2), layout.number(-0.075, 0.0111),
      layout.number(12345.6, 400), layout.number(1.234e-12, 5e-13), layout.number(nil, 1) })
  end)

  it("derives quantities, leaving itself as it was, and keeps them when extended", function()
    local base = model:sample()
    local more = base:derive("root", function(v) return math.sqrt(v.scale) end)
    assert.is_nil(base:summary().root)
    more:extend()
    assert.is_true(#more:draws() > #base:draws())
    assert.equal(math.sqrt(more:draws("scale")[#more:draws()]), more:draws("root")[#more:draws()])
    assert.equal(4 * base.run.draws, #base:draws())
  end)

  it("is whole again from its record, but cannot go on", function()
    local copy = Fit.new(fit:_record())
    assert.same(fit:summary(), copy:summary())
    assert.equal(tostring(fit), tostring(copy))
    support.fails(function() copy:extend {} end, "needs the model")
  end)

  it("names the cause of a bad request", function()
    support.fails(function() fit:quantile("scael", 0.5) end, 'did you mean "scale"')
    support.fails(function() fit:quantile("scale", 95) end, "q must be from 0 to 1")
    support.fails(function() fit:derive("twice", print) end, "already has")
    support.fails(function() fit:derive("a", function(v) return v.sclae end) end, 'did you mean "scale"')
    support.fails(function() fit:derive("a", function() end) end, "a, at draw 1, must be a finite number")
    support.fails(function() fit:extend { max_draws = 10 } end, "already")
    support.fails(function() fit:extend { seed = 2 } end, "unknown option of extend")
  end)
end)

describe("the verdict", function()
  local parameter, prior, normal = vela.parameter, vela.prior, vela.likelihood.normal
  local function problems(model, options) return table.concat(posteriors.quietly(model, options).problems, "\n") end
  local function cut_gaussian(lower, upper)
    return vela.model { normal { value = parameter("x", prior.uniform(lower, upper)), mean = 10, sigma = 1 } }
  end

  it("names a bound that cuts into the posterior, and not one in its far tail", function()
    assert.matches("x presses on its upper bound, 11", problems(cut_gaussian(1, 11)))
    assert.matches("x presses on its lower bound, 9.5", problems(cut_gaussian(9.5, 20)))
    assert.equal("", problems(cut_gaussian(7.5, 12.5)))
  end)

  it("lets a dispersion lie at zero", function()
    local spread = parameter("spread", prior.uniform(0, 5))
    local data = vela.table { y = { 0.1, -0.2, 0.3, 0, -0.1, 0.2, 0.1, -0.3 } }
    assert.equal("", problems(vela.model { normal { data = data, value = vela.column "y", mean = 0,
      sigma = vela.sqrt(1 + spread * spread) } }))
  end)

  it("tells when chains disagree", function()
    local x = parameter("x", prior.uniform(0, 1000))
    local model = vela.model { normal { value = x, mean = 500, sigma = 1 } }
    local fit = posteriors.quietly(model, { max_draws = 1000, ess = 1e5 })
    local apart = fit:draws "x" + 3 * fit:draws "chain"
    local _, found = verdict.of(fit.run, fit.quantities, { apart }, fit:_describe { apart })
    assert.matches("Not converged.* x %(R%-hat.*chains disagree", found[1])
  end)

  it("counts divergences at a cliff", function()
    local x = parameter("x", prior.normal(0, 1))
    local model = vela.model { normal { value = vela.ifelse(x:gt(1), 100, 0), mean = 0, sigma = 1 } }
    assert.matches("%d+ of %d+ trajectories diverged.*target_accept = 0.983", problems(model, { method = "nuts" }))
  end)

  it("has nothing to say of a step at a parameter, which the ensemble takes and the optimiser refuses", function()
    local data = vela.table { x = { 1, 2, 3, 4 }, y = { 0.1, -0.05, 1.15, 0.9 } }
    local model = vela.model { normal { data = data, value = vela.column "y", sigma = 0.1,
      mean = vela.column "x":gt(parameter("where", prior.uniform(0, 9))) } }
    local fit = model:sample()
    assert.same({ "ensemble", {} }, { fit.run.method, fit.problems })
    support.near(2.5, fit:means().where, 4.5 * math.sqrt(1 / 12 / 1000))
    support.fails(function() model:optimize() end, '"where" is inside :gt')
  end)

  it("has nothing to say of priors that are infinite at their bounds", function()
    for _, a in ipairs { 0.5, 0.1 } do
      local fit = vela.model { parameters = { parameter("f", prior.beta(a, a)) } }:sample()
      support.near(1 / math.sqrt(8 * a + 4), fit:summary().f.sd, 0.02)
      assert.is_true(fit.converged)
    end
  end)

  it("tells when trajectories are cut short", function()
    assert.matches("reached the greatest tree depth, 1", problems(posteriors.gaussian(10, 0, 1), { max_depth = 1 }))
  end)
end)
