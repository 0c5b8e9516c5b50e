local checks = require "bench.features.checks"
local vela = require "vela"

local function run(time, scale)
  local paper = require "lib.two_population"
  local real = paper.model {}
  local mocks = time("simulate", real.simulate, real, paper.table_1, { size = { 536 * scale } })
  local model = time("with_data", real.with_data, real, mocks)
  time("log_likelihood, pointwise", function()
    return model:log_likelihood(paper.table_1), model:pointwise(paper.table_1)
  end)
  time("optimize", model.optimize, model)
  local fit = checks(time, model, "summary derive save loo evidence sensitivity supernovae predictive trace")
  time("reweight", fit.reweight, fit, { alpha = vela.prior.normal(0.17, 0.05) })
  time("prior_predictive", model.prior_predictive, model)
  time("plot.hubble", function() return vela.plot.hubble(mocks[1]):save "hubble.png" end)
  time("compare, which also optimises", vela.compare, { a = fit, b = fit })
  time("extend to twice the ESS", fit.extend, fit, {})
end

return { USUAL = "two populations of 536 supernovae", run = run }
