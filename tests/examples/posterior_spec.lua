local list = require "vela.base.list"
local paper = require "support.paper"
local references = require "examples.reference_posteriors"
local support = require "support"

-- False alarms: by the scatter over six seeds, under 1e-4.
describe("posteriors on the real catalogue #slow", function()
  for _, name in ipairs(list.keys(references)) do
    support.with_data("match the reference for " .. name, function()
      local fit = paper.fit(name)
      assert.is_true(fit.converged)
      local summary = fit:summary()
      for quantity, figures in pairs(references[name]) do
        local mean, sd, p16, p84 = table.unpack(figures)
        local ours = summary[quantity]
        support.near(mean, ours.mean, 0.2 * sd, "mean of " .. quantity)
        support.near(p84 - p16, ours.p84 - ours.p16, 0.12 * (p84 - p16), "width of " .. quantity)
      end
    end)
  end
end)

describe("variants of model A on the real catalogue", function()
  local vela = require "vela"
  local parameter, uniform, mass = vela.parameter, vela.prior.uniform, vela.column "log_mass"

  local function with_flow(f_old, old)
    return paper.model { cal = paper.A(), populations = { mixture = { { f_old, old }, { 1 - f_old, paper.young } } } }
  end

  support.with_data("hold it as a special case: a fraction that follows mass, and a mass step in R_B", function()
    local a, b = parameter("a", uniform(-5, 5)), parameter("b", uniform(-5, 5))
    local R_high, R_low = parameter("R_high", uniform(0, 8)), parameter("R_low", uniform(0, 8))
    local variant = with_flow(vela.sigmoid(a + b * (mass - 10)),
      paper.old:with("old", { R_B = vela.ifelse(mass:gt(10), R_high, R_low) }))
    local model = paper.model { cal = paper.A() }
    local best = model:optimize()
    local values, expected = best.values, model:log_likelihood(best.values)
    values.a, values.b = math.log(values.f_old / (1 - values.f_old)), 0
    values.R_high, values.R_low = values["old.R_B"], values["old.R_B"]
    values.f_old, values["old.R_B"] = nil, nil
    support.near(expected, variant:log_likelihood(values), 1e-6)
    assert.is_true(variant:optimize().log_likelihood > best.log_likelihood + 10)
  end)

  support.with_data("name the calibrator that has no mass to step on", function()
    support.fails(function() paper.model { cal = paper.A { R_B = vela.ifelse(mass:gt(10), 3, 4) } } end, "2021pit")
  end)

  support.with_data("give the paper's sigma_M_B at sigma_v = 200 km/s", function()
    local fit = vela.model { vela.likelihood.hubble_flow { data = paper.flow, H0 = 70, sigma_v = 200, plain = true,
      mixture = paper.two.mixture } }:sample()
    support.near(0.104, fit:means()["old.sigma_M_B"], 0.003)
  end)
end)
