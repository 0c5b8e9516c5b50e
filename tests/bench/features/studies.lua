local list = require "vela.base.list"
local vela = require "vela"

local function run(time, scale)
  local rows = vela.table { y = list.map(list.numbers(100), function() return math.random() end) }
  local model = vela.model { vela.likelihood.normal { data = rows, value = vela.column "y",
    mean = vela.parameter("m", vela.prior.normal(0, 1)), sigma = vela.parameter("s", vela.prior.uniform(0.1, 1)) } }
  time("batch, of empty items", vela.batch, 40 * scale, math.abs)
  time("recover", model.recover, model, { m = 0, s = 0.5 }, { mocks = 40 * scale })
  time("calibrate", function() return model:calibrate { mocks = 40 * scale }.passed end)
end

return { USUAL = "40 small fits", run = run }
