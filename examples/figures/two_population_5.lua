-- Figure 5 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": the calibrators' colours beside models A and B,
-- blurred by the mean measurement error and normalised within the colour cut.
local vela = require "vela"
local figures = require "lib.two_population_figures"
local paper = require "lib.two_population"
local plot = vela.plot

local STEP, low, high = 0.001, table.unpack(paper.colour_cut)

local function model(name, colour, dash)
  local fit = paper.model { cal = paper[name]() }:sample()
  local values = fit:means()
  local population = setmetatable({ tau = values["cal.tau"] }, { __index = figures.population(values, "young") })
  local colours, within = figures.colours(population, figures.mean_error(paper.calibrators, "c")), 0
  for c = low + STEP / 2, high, STEP do within = within + colours:colour_density(c, "high") * STEP end
  local function density(c) return colours:colour_density(c, "high") / within end
  return plot { marks = fit.marks, plot.curve { density, range = paper.colour_cut, colour = colour, dash = dash,
    width = 2, label = ("model %s, τ = %.3f"):format(name, population.tau) } }
end

plot {
  plot.histogram { data = paper.calibrators, values = "c", range = paper.colour_cut, bins = 6, density = true,
    colour = "grey", label = "calibrators" },
  model("A", "blue", "solid"), model("B", "red", "dashed"),
  x = { range = { -0.17, 0.17 } }, y = { label = "probability density", range = { 0, 7.5 } },
}:save "two_population_5.png"
