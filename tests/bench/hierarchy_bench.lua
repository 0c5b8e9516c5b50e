-- Default fits of a hierarchical normal model against the number of its members, each in a process of its own.
local process = require "vela.host.process"
local settings = require "vela.base.settings"
local terminal = require "vela.host.terminal"
local vela = require "vela"

if not arg[1] then
  for _, size in ipairs { 1000, 10000, 100000 } do
    local run = assert(process.run { settings.executable, "--quiet", arg[0], tostring(size) })
    io.write(run.status == 0 and run.out or error(run.err))
  end
  return
end

local stream, y, errors = require("vela.core.random").new(1), {}, {}
for i = 1, tonumber(arg[1]) do
  errors[i] = 0.3 + 1.7 * stream:uniform()
  y[i] = 1 + math.sqrt(0.49 + errors[i] ^ 2) * stream:normal()
end
local parameter, prior, started = vela.parameter, vela.prior, terminal.now()
local members = prior.normal(parameter("mu", prior.uniform(-5, 5)), parameter("tau", prior.uniform(0, 5)))
local fit = vela.model { vela.likelihood.normal { data = vela.table { y = y, error = errors }, value = vela.column "y",
  mean = parameter("theta", members, { size = #y }), sigma = vela.column "error" } }:sample()
print(("%6d members: %5.2f s, %5d gradients, peak %4.0f MB"):format(#y, terminal.now() - started, fit.run.evaluations,
  terminal.peak_memory() / 1e6))
