local checks = require "bench.features.checks"
local timing = require "support.timing"

local function run(time, scale)
  local paper = require "lib.two_population"
  local real = paper.model { cal = paper.A() }
  local mocks = time("simulate", real.simulate, real, timing.typical(real, paper), { size = { 536, 42 * scale } })
  local model = time("with_data", real.with_data, real, mocks)
  time("optimize", model.optimize, model)
  checks(time, model, "save loo evidence sensitivity supernovae predictive")
end

return { USUAL = "model A with 42 calibrators", run = run }
