-- Figure 9 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": the Hubble flow when old supernovae also make up
-- part of the high-stretch peak. The inset has both populations' stretch, blurred by the mean measurement error.
local vela = require "vela"
local figures = require "lib.two_population_figures"
local paper = require "lib.two_population"
local plot = vela.plot

local fit = paper.model { populations = paper.appendix_b() }:sample()
local values, error = fit:means(), figures.mean_error(paper.flow, "x1")

local function peak(name, x1)
  local population = figures.population(values, name)
  return figures.gaussian(x1, population.X1, math.sqrt(population.sigma_X1 ^ 2 + error ^ 2))
end
local function young(x1) return (1 - values.f_low) * values.r * peak("young", x1) end
local function old(x1)
  return values.f_low * peak("old", x1) + (1 - values.f_low) * (1 - values.r) * peak("young", x1)
end

local stretch = plot {
  plot.histogram { data = paper.flow, values = "x1", range = { -3, 3 }, bins = 24, density = true, colour = "grey",
    label = "Hubble flow" },
  plot.curve { old, colour = figures.COLOURS.old, label = "old" },
  plot.curve { young, colour = figures.COLOURS.young, dash = "dashed", label = "young" },
  plot.curve { function(x1) return old(x1) + young(x1) end, colour = "black", dash = "dotted", label = "both" },
  x = { range = { -3, 3 } }, y = "probability density", legend = "top left",
}
figures.corner(fit, { "M_B", "c_int", "sigma_c_int", "tau", "R_B", "sigma_R_B", "sigma_M_B", "f_old", "r" })
  :inset(stretch, { x = { 0.58, 1 }, y = { 0.64, 0.9 } }):save "two_population_9.png"
