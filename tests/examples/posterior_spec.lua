local references = require "examples.reference_posteriors"
local support = require "support"

-- The reference's cal.sigma_M_B cannot be right: it lies above young.sigma_M_B, its own bound, in a third of
-- that code's draws. NumPyro sampled the ratio of the two correctly, but reported it times the bound's
-- starting value, 0.07, and not times the bound. So that is what is compared.
local function as_the_reference_reports(values) return values["cal.sigma_M_B"] / values["young.sigma_M_B"] * 0.07 end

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
      local fit = paper.model(options(paper)):sample { ess = 2000 }
      assert.is_true(fit.converged)
      local summary = fit:summary()
      if summary["cal.sigma_M_B"] then
        summary["cal.sigma_M_B"] = fit:derive("reported", as_the_reference_reports):summary().reported
      end
      for quantity, figures in pairs(references[name]) do
        local mean, sd, p16, p84 = table.unpack(figures)
        local ours = summary[quantity]
        support.near(mean, ours.mean, 0.2 * sd, "mean of " .. quantity)
        support.near(p84 - p16, ours.p84 - ours.p16, 0.12 * (p84 - p16), "width of " .. quantity)
      end
    end)
  end
end)
