-- The time to draw a corner plot of 21 parameters from 4,000 correlated draws, gnuplot included.
local vela = require "vela"
local now = require("vela.host.terminal").now

local stream, columns, previous = require("vela.core.random").new(1, 1), {}, {}
for k = 1, 21 do
  local values = {}
  for i = 1, 4000 do
    values[i] = 0.7 * (previous[i] or 0) + stream:normal() + (k % 5 == 0 and previous[i] ^ 2 / 4 or 0)
  end
  columns[("p%02d"):format(k)], previous = values, values
end
local draws = vela.table(columns)

for _, format in ipairs { "png", "pdf" } do
  local stem, started = os.tmpname(), now()
  local corner = vela.plot.corner { draws }
  local estimated = now()
  os.remove(assert(corner:save(stem .. "." .. format)))
  os.remove(stem)
  print(("corner plot, 21 parameters, 4000 draws, %s: %.2f s (densities %.2f s)"):format(format:upper(),
    now() - started, estimated - started))
end
