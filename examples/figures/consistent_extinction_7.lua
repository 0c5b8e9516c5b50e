-- Figure 7 of Wojtak & Hjorth, "Consistent extinction model ...": the calibrators' colours beside those of the two
-- dust models, which are normalised between the colour cuts.
local vela = require "vela"
local paper = require "lib.extinction"
local plot = vela.plot

local CUT, RANGE = 0.15, { -0.25, 0.35 }
local sne = paper.supernovae(paper.repaired)
local high_fraction = #sne:where(function(sn) return sn.massive end) / #sne

local figure = {
  plot.histogram { data = sne, values = "c", range = { -CUT, CUT }, bins = 6, density = true, colour = "grey",
    label = "calibrators" },
  x = { label = plot.symbol "c", range = RANGE }, y = { label = "probability density", range = { 0, 7 } },
  legend = "top right",
}
for _, model in ipairs { { "P23", vela.dust.P23, "blue" }, { "new model", paper.new_dust, "orange" } } do
  local label, dust, colour = table.unpack(model)
  local function density(c)
    return high_fraction * dust:colour_density(c, "high") + (1 - high_fraction) * dust:colour_density(c, "low")
  end
  local within = 0
  for i = 1, 100 do within = within + density(CUT * (i - 50.5) / 50) * CUT / 50 end
  local function normalised(c) return density(c) / within end
  table.insert(figure, plot.curve { normalised, range = { -CUT, CUT }, colour = colour, width = 2, label = label })
  for _, tail in ipairs { { RANGE[1], -CUT }, { CUT, RANGE[2] } } do
    table.insert(figure, plot.curve { normalised, range = tail, colour = colour, width = 2, dash = "dotted" })
  end
end
for _, cut in ipairs { -CUT, CUT } do
  table.insert(figure, plot.arrow { from = { cut, 4.4 }, to = { cut, 3.4 }, colour = "black" })
  table.insert(figure, plot.label { "cut", x = cut, y = 4.7, align = "centre" })
end
plot(figure):save "consistent_extinction_7.png"
