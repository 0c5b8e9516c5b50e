-- How the error of H0 would fall with more calibrators like today's, each in a host of its own.
local vela = require "vela"
local paper = require "lib.two_population"

local COUNTS, MOCKS = { 10, 20, 42, 80, 160 }, 3
local model = paper.model { cal = paper.A() }
local truth = model:sample():means()

local errors = vela.batch(#COUNTS * MOCKS, function(i)
  local mocks = model:simulate(truth, { size = { [2] = COUNTS[(i - 1) // MOCKS + 1] } })
  return model:with_data(mocks):sample({ ess = 400 }):summary().H0.sd
end)

local means, scatters = {}, {}
for k = 1, #COUNTS do
  local own = vela.table({ sigma = table.move(errors, (k - 1) * MOCKS + 1, k * MOCKS, 1, {}) }):column "sigma"
  means[k], scatters[k] = own:mean(), own:sd()
end
local forecast = vela.table { calibrators = COUNTS, sigma_H0 = means, sigma_H0_scatter = scatters }
  :with_meta({}, { "SIMULATED" })
print(forecast)

local plot = vela.plot
plot {
  plot.curve { function(n) return means[3] * math.sqrt(COUNTS[3] / n) end, label = "1 / √N", dash = "dashed" },
  plot.points { data = forecast, x = "calibrators", y = "sigma_H0", y_error = "sigma_H0_scatter", label = "mocks" },
  x = { label = "calibrators", log = true, range = { 8, 200 }, ticks = COUNTS },
  y = plot.math "σ({/:Italic H}_0) [km s^{−1} Mpc^{−1}]",
}:save "forecast.png"
