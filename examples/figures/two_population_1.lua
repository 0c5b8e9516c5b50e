-- Figure 1 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": the two peaks of stretch in the Hubble flow, and
-- the calibrators beside all supernovae of their volume, scaled to that volume's young population.
local vela = require "vela"
local figures = require "lib.two_population_figures"
local paper = require "lib.two_population"
local stretch = require "lib.stretch_peaks"
local plot = vela.plot

local function panel(sne, bins, label, named)
  local peaks = stretch.mixture(sne)
  local function peak(name)
    return function(x1) return peaks[name].weight * figures.gaussian(x1, peaks[name].mean, peaks[name].sigma) end
  end
  return plot {
    plot.histogram { data = sne, values = "x1", range = { -3, 3 }, bins = bins, density = true, colour = "grey",
      label = label },
    plot.curve { peak "old", colour = figures.COLOURS.old, label = named and "old" },
    plot.curve { peak "young", colour = figures.COLOURS.young, label = named and "young" },
    plot.curve { function(x1) return peak "old"(x1) + peak "young"(x1) end, colour = "black", dash = "dashed",
      label = named and "both" },
    x = { range = { -3, 3 } }, y = { label = "probability density", range = { 0, 0.6 } }, legend = "top left",
  }, peaks
end

local reach = paper.calibrators:column "z":max()
local volume, peaks = panel(paper.supernovae:where(function(sn) return sn.z <= reach end), 15,
  plot.symbol "z" .. (" ≤ %.4f"):format(reach))
local calibrators = plot.histogram { paper.calibrators:column "x1", range = { -3, 3 }, bins = 15, filled = false,
  weights = peaks.young.weight / (#paper.calibrators * 6 / 15), colour = "green", width = 1.8, label = "calibrators" }
plot.panels { panel(paper.flow, 24, "Hubble flow", true), volume:with { calibrators }, share_y = true,
  size = { 8, 3.4 } }:save "two_population_1.png"
