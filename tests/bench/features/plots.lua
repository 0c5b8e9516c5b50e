local list = require "vela.base.list"
local vela = require "vela"

local plot = vela.plot

local function run(time, scale)
  local steps = list.numbers(10000 * scale)
  local x = list.map(steps, function() return math.random() + math.random() end)
  local y = list.map(x, function(value) return value + math.random() end)
  local function save(label, make, format)
    time(label, function() return make():save("plot." .. (format or "png")) end)
  end
  save("points", function() return plot { plot.points { x = x, y = y, label = "a" } } end)
  save("points with errors", function() return plot { plot.points { x = x, y = y, y_error = 0.1, label = "a" } } end)
  save("a noisy line", function() return plot { plot.line { x = steps, y = y, label = "a" } } end)
  save("a line that scribbles", function() return plot { plot.line { x = x, y = y } } end)
  save("a noisy line, as PDF", function() return plot { plot.line { x = steps, y = y } } end, "pdf")
  save("band", function() return plot { plot.band { x = steps, lower = x, upper = y } } end)
  save("histogram and density", function() return plot { plot.histogram { x }, plot.density { x } } end)
  save("contours", function() return plot { plot.contours { x = x, y = y } } end)
  save("curve, rule, label and arrow", function()
    return plot { plot.curve { math.sin, range = { 0, 6 } }, plot.rule { y = 0 }, plot.label { "a", x = 1, y = 0 },
      plot.arrow { from = { 1, 0 }, to = { 2, 1 } } }
  end)
  local columns, previous = {}, list.filled(4000 * scale, 0)
  for k = 1, 21 do
    previous = list.map(previous, function(value)
      return 0.7 * value + math.random() + math.random() + math.random()
    end)
    columns[("p%02d"):format(k)] = previous
  end
  local draws = vela.table(columns)
  save("corner, of 21 parameters and 4000 draws", function() return plot.corner { draws } end)
  save("pair", function() return plot.pair("p01", "p02", { { "a", draws } }) end)
  save("forest", function() return plot.forest("p01", { { "a", draws } }) end)
end

return { USUAL = "plots of 10,000 values, as PNG", run = run }
