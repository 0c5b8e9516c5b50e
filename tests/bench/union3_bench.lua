-- The cost of a gradient of two populations on Union3, with its systematics, limits and outliers.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local terminal = require "vela.host.terminal"
local timing = require "support.timing"
local union3 = require "support.union3"
local vela = require "vela"

local started = terminal.now()
local sne = vela.data.union3()
print(("reading Union3 %32.2f s"):format(terminal.now() - started))
for _, case in ipairs { { "without the colour cut", { c = false } }, { "with it" } } do
  local model = union3.model(sne, case[2])
  for _, way in ipairs { "estimate", "value", "exact" } do
    print(("%-8s %-31s %6.2f ms"):format(way, case[1], 1e3 * timing.gradient(model, union3.POINT, 1, way)))
  end
end

-- With "fit" as its argument, it also times a default fit of each.
for _, selection in ipairs(arg[1] == "fit" and { { c = false }, {} } or {}) do
  local seconds, ess = timing.fit(union3.model(sne, selection), settings.seed)
  print(("a fit %s the cut: %.0f s, %.1f effective draws a second, peak %.0f MB"):format(
    selection.c == false and "without" or "with", seconds, ess / seconds, terminal.peak_memory() / 1e6))
end
