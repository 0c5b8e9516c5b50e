local checks = require "bench.features.checks"
local list = require "vela.base.list"
local vela = require "vela"

local function run(time, scale)
  local model = time("vela.model", function()
    return vela.model(list.map(list.numbers(60 * scale), function(i)
      return vela.likelihood.normal { value = vela.parameter("p" .. i, vela.prior.normal(0, 10)), mean = i % 7,
        sigma = 1 }
    end))
  end)
  time("optimize", model.optimize, model)
  checks(time, model, "summary save evidence sensitivity")
end

return { USUAL = "60 parameters, each in a term", run = run }
