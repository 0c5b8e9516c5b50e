-- The time from starting the program to its end, with every area loaded and nothing to do.
local process = require "vela.host.process"
local settings = require "vela.base.settings"
local terminal = require "vela.host.terminal"

local RUNS = 51

local function median_ms(...)
  local times = {}
  for i = 1, RUNS do
    local started = terminal.now()
    assert(assert(process.run { settings.executable, ... }).status == 0)
    times[i] = 1000 * (terminal.now() - started)
  end
  table.sort(times)
  return times[(RUNS + 1) // 2]
end

print(("start-up, every area loaded   %5.1f ms (median of %d)"):format(median_ms("-e", "assert(vela.model)"), RUNS))
print(("the same with the prompt      %5.1f ms"):format(median_ms "-i"))
print(("the bare program (--version)  %5.1f ms"):format(median_ms "--version"))
