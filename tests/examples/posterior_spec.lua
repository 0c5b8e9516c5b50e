local references = require "examples.reference_posteriors"
local support = require "support"

-- False alarms: by the scatter over ten seeds, about 1e-2 in all, nearly all from the widths of the long-tailed
-- parameters.
describe("posteriors on the real catalogue", function()
  local function slow(paper) return paper.calibrators:where(function(sn) return sn.x1 >= -0.8 end) end

  for name, options in pairs {
    hubble_flow = function() return {} end,
    model_a = function(paper) return { cal = paper.A() } end,
    model_b = function(paper) return { cal = paper.B() } end,
    model_a_no_fast_decliners = function(paper) return { cal = paper.A(), calibrators = slow(paper) } end,
    model_b_no_fast_decliners = function(paper) return { cal = paper.B(), calibrators = slow(paper) } end,
    mixture_hubble_flow = function(paper) return { populations = paper.appendix_b() } end,
    mixture_model_a = function(paper) return { cal = paper.A(), populations = paper.appendix_b() } end,
  } do
    support.with_data("match the reference for " .. name, function()
      local paper = require "lib.two_population"
      local fit = paper.model(options(paper)):sample { ess = 3000 }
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

  local function with_flow(paper, f_old, old)
    return paper.model { cal = paper.A(), populations = { mixture = { { f_old, old }, { 1 - f_old, paper.young } } } }
  end

  support.with_data("hold it as a special case: a fraction that follows mass, and a mass step in R_B", function()
    local paper = require "lib.two_population"
    local a, b = parameter("a", uniform(-5, 5)), parameter("b", uniform(-5, 5))
    local R_high, R_low = parameter("R_high", uniform(0, 8)), parameter("R_low", uniform(0, 8))
    local variant = with_flow(paper, vela.sigmoid(a + b * (mass - 10)),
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
    local paper = require "lib.two_population"
    support.fails(function() paper.model { cal = paper.A { R_B = vela.ifelse(mass:gt(10), 3, 4) } } end, "2021pit")
  end)

  support.with_data("give the paper's sigma_M_B at sigma_v = 200 km/s", function()
    local paper = require "lib.two_population"
    local fit = vela.model { vela.likelihood.hubble_flow { data = paper.flow, H0 = 70, sigma_v = 200, plain = true,
      mixture = paper.two.mixture } }:sample()
    support.near(0.104, fit:means()["old.sigma_M_B"], 0.003)
  end)
end)
