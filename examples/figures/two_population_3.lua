-- Figure 3 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": Tripp-corrected magnitudes in the Hubble flow
-- against colour and stretch. Lines are the model's means; the dashed ones allow for the mean measurement error.
local vela = require "vela"
local figures = require "lib.two_population_figures"
local paper = require "lib.two_population"
local tripp = require "lib.tripp_means"
local plot = vela.plot

local fit, flow = paper.model():sample(), figures.with_tripp(paper.flow)
local values = fit:means()

local function compare(sne, x, bins, mean_at, colour, label)
  return {
    plot.points { data = figures.binned(sne, x, "tripp", bins), x = "x", y = "y", y_error = "error", colour = colour,
      label = label },
    plot.curve { mean_at(0), colour = colour, label = "model" },
    plot.curve { mean_at(figures.mean_error(flow, x)), colour = colour, dash = "dashed", label = "model with noise" },
  }
end
local function tail(name, label, keep)
  return compare(flow:where(keep), "c", 8, function(error) return tripp.at_colour(values, name, error) end,
    figures.COLOURS[name], name .. ", " .. plot.symbol "x1" .. label)
end

local massive = figures.binned(flow:where(function(sn) return sn.log_mass ~= nil end)
  :with { massive = function(sn) return sn.log_mass > 10 and 1 or 0 end }, "x1", "massive", 10)
local fraction, spread = massive:column "y", massive:column "error"
local x1, magnitude = flow:column "x1":mean(), flow:column "tripp":mean()

plot.panels { size = { 8.6, 3.8 }, share_y = true, marks = fit.marks,
  plot { tail("young", " > 0.5", function(sn) return sn.x1 > 0.5 end),
    tail("old", " < −0.8", function(sn) return sn.x1 < -0.8 end), legend = "top left",
    x = { label = plot.symbol "c", range = { -0.18, 0.24 } }, y = { figures.TRIPP, range = { -19.47, -18.97 } } },
  plot { plot.band { x = massive:column "x", lower = fraction - spread, upper = fraction + spread, axis = "y2",
      colour = "green", label = "massive hosts (right axis)" },
    plot.curve { function(x) return magnitude + (figures.ALPHA - 0.14) * (x - x1) end, colour = "black",
      dash = "dotted", label = plot.math "α_T = 0.14" },
    compare(flow, "x1", 10, function(error) return tripp.at_stretch(values, error) end, "purple", "Hubble flow"),
    x = { label = plot.symbol "x1", range = { -2.6, 1.9 } }, legend = "top left",
    y2 = { plot.math "fraction with log {/:Italic M}_* > 10", range = { 1.2, -0.67 }, ticks = { 0, 0.5, 1 } } },
}:save "two_population_3.png"
