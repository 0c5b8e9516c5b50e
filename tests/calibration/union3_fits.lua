-- Default fits of two populations on Union3. Without the colour cut, one must match an independent implementation. With
-- it, each of so many seeds must converge.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local terminal = require "vela.host.terminal"
local union3 = require "support.union3"
local vela = require "vela"

local sne = vela.data.union3()
local summary, shift, width = union3.model(union3.released(), { c = false }):sample():summary(), 0, 0
for _, row in vela.data.read(settings.root .. "/tests/calibration/union3_reference.txt"):rows() do
  shift = math.max(shift, math.abs(summary[row.name].mean - row.mean) / row.sd)
  width = math.max(width, math.abs(summary[row.name].sd / row.sd - 1))
end
print(("Beside the reference: means within %.2f sd, and widths within %.0f %%"):format(shift, 100 * width))
assert(shift < 0.2 and width < 0.15, "the posterior is not the reference's")

for seed = 1, tonumber(arg[1] or 10) do
  local fit = union3.model(sne):sample { seed = seed }
  print(("seed %2d: %3.0f s, %4d draws a chain, Omega_m = %.3f, peak %.0f MB"):format(seed, fit.run.seconds,
    fit.run.draws, fit:means().Omega_m, terminal.peak_memory() / 1e6))
  io.stdout:flush()
  assert(fit.converged, fit.problems[1])
  collectgarbage()
end
