-- Figure 2 of Wojtak & Hjorth, "Consistent extinction model ...": the distributions of R_B in the two dust models.
-- The Milky Way's measured distributions are left out, as the paper does not give them.
local vela = require "vela"
local figures = require "lib.extinction_figures"
local paper = require "lib.extinction"
local plot = vela.plot

local function density(dust, bin, style)
  style.f, style.range = function(R_B) return dust:R_B_density(R_B, bin.host) end, { dust[bin.host].R_B_min, 8 }
  return plot.curve(style)
end
local high, low = table.unpack(figures.BINS)

plot {
  density(vela.dust.P23, high, { colour = "red", dash = "dashed", label = "P23, " .. high.label }),
  density(vela.dust.P23, low, { colour = "blue", dash = "dashed", label = "P23, " .. low.label }),
  density(paper.new_dust, high, { colour = "orange", width = 2, label = "new model" }),
  plot.arrow { from = { 4.3, 1.17 }, to = { 4.3, 1.02 }, colour = "black" },
  plot.label { "Milky Way", x = 4.3, y = 1.22, align = "centre" },
  x = { label = plot.symbol "R_B", range = { 1, 8 } },
  y = { label = "probability density", range = { 0, 1.32 } },
  legend = "top right",
}:save "consistent_extinction_2.png"
