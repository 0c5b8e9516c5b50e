-- Time a gradient and memory against the size of the flow, each size in a process of its own.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local process = require "vela.host.process"
local terminal = require "vela.host.terminal"
local timing = require "support.timing"

if arg[1] then
  local paper, size = require "lib.two_population", tonumber(arg[1])
  local model = paper.model { cal = paper.A() }
  local values = timing.typical(model, paper)
  model = model:with_data(model:simulate(values, { size = { size } }))
  local alone, shared = timing.gradient(model, values, 1), timing.gradient(model, values, settings.threads)
  local started = terminal.now()
  model:sample { max_draws = 50, warmup = 50, may_fail = true }
  return print(("%7d supernovae: %8.1f µs a gradient (%4.1f ns each), %8.1f µs on %d threads; 100 steps of 4 chains "
    .. "%5.1f s, peak %3.0f MB"):format(size, 1e6 * alone, 1e9 * alone / size, 1e6 * shared, settings.threads,
    terminal.now() - started, terminal.peak_memory() / 1e6))
end

for _, size in ipairs { 500, 5000, 20000, 100000 } do
  local run = assert(process.run { settings.executable, "--quiet", arg[0], tostring(size) })
  io.write(run.status == 0 and run.out or error(run.err))
end
