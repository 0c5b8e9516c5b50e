local checks = require "bench.features.checks"
local populations = require "support.populations"
local vela = require "vela"

local function run(time, scale)
  local systematics = {}
  for k = 1, 20 do
    systematics["filter." .. k] = { mB = function(sn) return 0.01 * math.sin(40 * k * sn.z) end,
      c = 0.002 * math.cos(k) }
  end
  local real = vela.model { vela.likelihood.hubble_flow { H0 = 70, population = vela.population "p",
    data = populations.sample(300 * scale):with_systematics(systematics),
    selection = { c = { -0.3, 0.3 }, magnitude = { cut = 20, sigma = 0.3 } },
    outliers = { fraction = vela.parameter("f_out", vela.prior.uniform(0, 0.1)) } } }
  local truth = { f_out = 0.02 }
  for slot, value in pairs(populations.old) do
    truth[(slot == "alpha" or slot == "beta") and slot or "p." .. slot] = value
  end
  local model = real:with_data(time("simulate", real.simulate, real, truth))
  local fit = checks(time, model, "save loo evidence supernovae predictive")
  time("budget", fit.budget, fit, "p.M_B")
  local diagram = time("hubble_diagram, which is another fit", fit.hubble_diagram, fit)
  time("save that for Cobaya", diagram.save, diagram, "release", { format = "cobaya" })
  time("plot.hubble, with that fit", function() return vela.plot.hubble(fit):save "hubble.png" end)
  local scaled = model:with_data { time("fit:data", fit.data, fit, 1):without_systematics()
    :with_systematics(systematics, { scale = vela.parameter("A", vela.prior.uniform(0, 3)) }) }
  time("sample, with a scale of the systematics", scaled.sample, scaled)
end

return { USUAL = "300 supernovae with a limit, a cut, outliers and systematics", run = run }
