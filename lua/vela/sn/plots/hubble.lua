-- The Hubble diagram, with its residuals.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local MAGNITUDES_PER_SPEED = require("vela.cosmology.constants").MAGNITUDES_PER_SPEED
local Plot = require "vela.plot.plot"
local Table = require "vela.table.table"
local Term = require "vela.model.term"
local annotations = require "vela.plot.annotations"
local band = require "vela.cosmology.band"
local blinding = require "vela.cosmology.blinding"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local constants = require "vela.cosmology.constants"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local note = require "vela.base.note"
local of_fit = require "vela.sn.diagram.of_fit"
local series = require "vela.plot.series"
local standardised = require "vela.sn.plots.standardised"
local text = require "vela.plot.text"

local hubble = {}

local CROWD, USUAL_BINS = 100, 15
local MOST_BINS = 1000
local REFIT = { ess = 400 }

---@class vela.HubbleOptions
---@field data? vela.Table a Hubble diagram, or a table from `:supernovae()`; the fit's unless given, which for
---populations is a new `fit:hubble_diagram()` unless `alpha` or `beta` is given. It may be the first item
---@field fit? vela.Fit whose 68 and 95 % are shaded among the residuals. It may be the first item
---@field bins? integer|false how many bins of the residuals to show, even in ln z; 15 for over 100 rows with a fit or a
---covariance
---@field H0? number of the curve, in km/s/Mpc; 70 by default
---@field M_B? number by default, and always while blinded, the value that centres the residuals: their weighted mean
---with a fit, bins or a covariance, and else their median
---@field alpha? number Tripp's slope in stretch, for a table from `:supernovae()`; 0.14 by default
---@field beta? number Tripp's slope in colour; 3 by default
---@field cosmology? vela.Cosmology of the curve, with no free value; flat ΛCDM with Ω_m = 0.315 by default
---@field sigma_v? number a peculiar velocity in km/s, whose effect is shaded among the residuals; 250 for a plain table

---@param all vela.Table
---@param is_shifted boolean? whether they have that shift already
---@return vela.Table points that can be drawn, with the shift of a blinded run
local function drawable(all, is_shifted)
  local points = all:where(function(sn) return sn.z > 0 end)
  if #points < 2 then fail "plot.hubble needs two or more supernovae with z above 0" end
  if #points < #all then note("plot.hubble leaves out %d supernovae whose z is not above 0", #all - #points) end
  return points:with { m = points:column "m" + (is_shifted and 0 or blinding.shifts(Expression.of(points:column "z"))) }
end

---Each draw's curve takes the offset that suits it, so the band shows the uncertainty of the shape alone.
---@param fit vela.Fit
---@param term vela.Term
---@param points vela.Table with `modulus`
---@param reference fun(z: any, z_hel: any): vela.Column
---@return vela.Layer[]
local function band_of(fit, term, points, reference)
  local own, z, grid = Cosmology.of(term.options.cosmology, "the fit"), points:column "z", band.grid(points:column "z")
  local function moduli(at, at_hel)
    return own:modulus(at, at_hel, constants.REFERENCE_H0) + own:_shifts(Expression.of(at))
  end
  local residuals = points:column "modulus" - moduli(z, points:column "z_hel")
  local offset = functions.sum(standardised.weights(points) * residuals)
  return band.layers(fit, grid, Expression.of(moduli(grid, grid) + offset - reference(grid, grid)), "plot.hubble")
end

---@param points vela.Table
---@param y string
---@param colour string
---@return vela.Layer[]
local function dots(points, y, colour)
  local function is_calibrator(sn) return sn.calibrator == true or sn.calibrator == 1 end
  points = points:without_covariance()
  local calibrators = points:where(is_calibrator)
  return { series.points { data = points:where(function(sn) return not is_calibrator(sn) end), x = "z", y = y,
    y_error = colour == "blue" and "error" or nil, colour = colour, opacity = colour ~= "blue" and 0.4 or nil },
    #calibrators > 0 and series.points { data = calibrators, x = "z", y = y, y_error = "error", colour = "red",
      size = 0.7, label = y == "modulus" and "calibrators" or nil } }
end

---@param points vela.Table with `residual`
---@param bins vela.Table|false|nil
---@return number reach of the axis of residuals
local function reach_of(points, bins)
  if bins then return 1.5 * (bins:column "residual":map(math.abs) + bins:column "error"):max() end
  local sizes = points:column "residual":map(math.abs)
  return points:covariance() and 1.1 * (sizes + points:column "error"):max() or 0.1 + 1.1 * sizes:max()
end

---@param values table<string, vela.Value> with no free one
---@return vela.Text
local function legend(values)
  local label
  for _, name in ipairs(list.filter(list.keys(values), function(slot) return slot ~= "E" end)) do
    local figure = (name == "M_B" and " = %.3f" or " = %.4g"):format(compile.evaluate(values[name])):gsub("%-", "−")
    label = (label and label .. ", " .. text.symbol(name) or text.symbol(name)) .. figure
  end
  return label
end

---Distance modulus against redshift with a cosmology's curve, above the residuals from it.
---@param options vela.HubbleOptions|vela.Table|vela.Fit
---@return vela.Plot
function hubble.hubble(options)
  options = band.options(options, { "bins", "H0", "M_B", "alpha", "beta", "cosmology", "sigma_v" }, "plot.hubble")
  if options.M_B and blinding.is_on() then
    fail "VELA_BLIND is set, and with an M_B the residuals of plot.hubble would show the true H0: leave M_B out"
  end
  local fit = options.fit
  local term = fit and band.term_of(fit, "plot.hubble", function(own)
    return list.contains({ "hubble_flow", "distances", "ladder" }, own.name) or options.data and own.options.cosmology
  end, "Hubble flow")
  local is_refitted = term and term.name == "hubble_flow" and not (options.alpha or options.beta)
  local data = check.instance(options.data or is_refitted and of_fit.diagram(fit, REFIT) or term and term.data, Table,
    "the data of plot.hubble") --[[@as vela.Table]]
  local diagram = term and term.data == data and Term.states({ term }, "distances")[1]
  local all, formula = standardised.of(data, options, diagram and diagram.columns or nil)
  local points = drawable(all, data.meta.is_shifted)
  local cosmology = Cosmology.of(options.cosmology, "plot.hubble")
  local H0 = check.number(options.H0 or constants.REFERENCE_H0, "H0")
  local function reference(z, z_hel)
    local moduli = cosmology:modulus(z, z_hel, H0)
    return moduli.varies and fail "plot.hubble needs a cosmology with no free value" or compile.column(moduli)
  end
  local count = options.bins
  if count == nil and (fit or points:covariance()) and #points > CROWD then count = USUAL_BINS end
  local is_weighted = count or fit or points:covariance()
  local absolute = points:column "m" - reference(points:column "z", points:column "z_hel")
  local centring = is_weighted and not options.M_B and standardised.weights(points)
  local M_B = check.number(options.M_B or centring and (centring * absolute):sum() or absolute:quantile(0.5), "M_B")
  points = points:with { modulus = points:column "m" - M_B, residual = absolute - M_B }
  local bins = count and standardised.binned(points, check.count(count, "bins", 1, MOST_BINS), centring or absolute * 0)
  local shades = fit and band_of(fit, term, points, reference)
  if centring then points = points:with { error = standardised.errors(points, centring) } end

  local label = legend(list.merged(is_weighted and cosmology.values or nil,
    { H0 = H0, M_B = formula and not blinding.is_on() and M_B or nil }))
  local grid, reach = band.grid(points:column "z"), reach_of(points, bins)
  local velocity = MAGNITUDES_PER_SPEED * check.number(options.sigma_v or is_weighted and 0 or 250, "sigma_v")
  local upper = Plot._new { dots(points, "modulus", bins and "grey" or "blue"),
    series.line { x = grid, y = reference(grid, grid), colour = "black", width = 0.9, label = label },
    x = { log = true }, y = formula and formula .. " − " .. text.symbol "M_B" or "distance modulus",
    marks = fit and fit.marks }
  local velocities = velocity > 0 and series.band { colour = "grey",
    lower = function(z) return -velocity / z end, upper = function(z) return velocity / z end }
  local in_front = bins and series.points { data = bins, x = "z", y = "residual", y_error = "error",
    colour = "blue", label = "bins", shape = "circle" }
  local lower = Plot._new { velocities, bins and dots(points, "residual", "grey"), shades,
    in_front or dots(points, "residual", "blue"), annotations.rule { y = 0, colour = "black" },
    x = { "redshift", log = true }, y = { "residual [mag]", range = { -reach, reach } } }
  local heights = { is_weighted and 1.2 or 2, 1 }
  return Plot.panels { upper, lower, columns = 1, heights = heights, share_x = true, size = { 5.6, 5 } }
end

return hubble
