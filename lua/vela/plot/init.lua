-- vela.plot: layers, the plots made of them, and ready-made plots of fits.

local Plot = require "vela.plot.plot"
local annotations = require "vela.plot.annotations"
local corner = require "vela.plot.corner"
local distributions = require "vela.plot.distributions"
local across_fits = require "vela.plot.across_fits"
local series = require "vela.plot.series"
local text = require "vela.plot.text"
local plot = {
  points = series.points, line = series.line, curve = series.curve, band = series.band,
  histogram = distributions.histogram, density = distributions.density, contours = distributions.contours,
  rule = annotations.rule, label = annotations.label, arrow = annotations.arrow, gnuplot = annotations.gnuplot,
  corner = corner.corner, forest = across_fits.forest, pair = across_fits.pair, profile = across_fits.profile,
  panels = Plot.panels, math = text.math, symbol = text.symbol,
}

---A plot of the layers listed, the first at the back: `vela.plot { plot.points { x = xs, y = ys }, x = "label" }`.
---`vela.plot.new` is the same function.
---@param spec vela.PlotOptions
---@return vela.Plot
function plot.new(spec) return Plot._new(spec) end

return setmetatable(plot, { __call = function(_, spec) return plot.new(spec) end })
