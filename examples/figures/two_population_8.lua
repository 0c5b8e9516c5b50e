-- Figure 8 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": Tripp-corrected absolute magnitudes in the Hubble
-- flow against colour and stretch. Crosses mark the outliers that the fits leave out.
local vela = require "vela"
local figures = require "lib.two_population_figures"
local paper = require "lib.two_population"
local plot = vela.plot

local flow, kept = figures.with_tripp(paper.flow), require("vela.base.list").positions(paper.flow:column "name")
local outliers = figures.with_tripp(paper.flow_with_outliers:where(function(sn) return not kept[sn.name] end))

local function against(name, reach, legend)
  return plot {
    plot.points { data = flow, x = name, y = "tripp", x_error = flow:column("var_" .. name) ^ 0.5,
      y_error = "tripp_error", label = "Hubble flow" },
    plot.points { data = outliers, x = name, y = "tripp", shape = "cross", size = 1.8, label = "outliers" },
    x = { range = { -reach, reach } }, y = figures.TRIPP, legend = legend,
  }
end
plot.panels { against("c", 0.33), against("x1", 3.3, false), share_y = true, size = { 8.6, 3.8 } }
  :save "two_population_8.png"
