-- A light curve with its fit: a panel for each band, above its residuals.

local Photometry = require "vela.sn.photometry.photometry"
local Plot = require "vela.plot.plot"
local annotations = require "vela.plot.annotations"
local check = require "vela.base.check"
local column = require "vela.core.column"
local core = require "vela.core.salt"
local fail = require "vela.base.fail"
local fit = require "vela.sn.photometry.fit"
local key = require("vela.sn.photometry.read").key
local list = require "vela.base.list"
local series = require "vela.plot.series"
local text = require "vela.plot.text"

local PHASES, STEPS = { -22, 55 }, 154 -- of the axis, in rest-frame days
local COLOURS = { "purple", "blue", "green", "orange", "red" } -- from the bluest band to the reddest
local REST_EDGES = { 0, 3900, 4900, 5800, 6500, math.huge } -- Å, of those colours

---@class vela.LightCurvePlotOptions
---@field survey? string|integer the `IDSURVEY` or `SURVEY`, if several have the supernova
---@field model? vela.Salt the surface; Pantheon+'s unless given

---@param photometry vela.Photometry
---@param name any
---@param survey any
---@return vela.LightCurve
local function chosen(photometry, name, survey)
  local named = list.filter(photometry._curves, function(curve) return not name or key(curve.row.CID) == key(name) end)
  if not named[1] then check.unknown("supernova", name, photometry:catalogue():column "CID":list()) end
  local found = list.filter(named, function(curve) return not survey or curve.survey.name == tostring(survey) end)
  if #found == 1 then return found[1] end
  if not name then fail("the photometry has %d light curves: name one", #named) end
  local surveys = list.map(named, function(curve) return curve.survey.name end)
  return fail("%s is in the surveys %s: choose one, as in { survey = %q }", name, list.some(surveys), surveys[1])
end

---@class (private) vela.Drawing
---@field curve vela.LightCurve
---@field predict fun(curve: table): vela.Column, vela.Column
---@field t0 number
---@field kept vela.Column
---@field pulls vela.Column
---@field unit number of flux

---@param drawing vela.Drawing
---@param place integer of the band
---@param rows integer[] its points
---@param is_first boolean in its row of panels
---@return vela.Plot
local function panel(drawing, place, rows, is_first)
  local curve, unit = drawing.curve, drawing.unit
  local grid = column.new(list.even_edges(PHASES[1], PHASES[2], STEPS))
  local times, phases = drawing.t0 + grid * (1 + curve.z), (curve.times - drawing.t0) / (1 + curve.z)
  local flux, error = drawing.predict(list.merged(curve, { times = times, fluxes = times, errors = times,
    filters = column.new(list.filled(#grid, place)) }))
  local colour = COLOURS[list.bin_of(REST_EDGES, curve.survey.mean_waves[place] / (1 + curve.z))]
  local function dots(values, errors)
    return list.map(list.grouped(rows, function(i) return drawing.kept[i] end), function(own)
      local is_kept = drawing.kept[own[1]]
      return series.points { x = phases:take(own), y = values:take(own), y_error = errors and errors:take(own),
        colour = is_kept and colour or "grey", open = not is_kept, shape = "circle", size = 0.8 }
    end)
  end
  local worst = drawing.pulls:take(rows):map(math.abs):max()
  local reach = worst < 3.2 and 3.5 or 5.5 * math.ceil(worst / 5) -- so that it has round ticks
  local top = 1.15 * math.max(flux:max(), curve.fluxes:take(rows):max()) / unit
  local label = unit > 1 and "flux / " .. text.math(("10^{%.0f}"):format(math.log(unit, 10))) or "flux"
  local upper = Plot._new {
    series.band { x = grid, lower = (flux - error) / unit, upper = (flux + error) / unit, colour = colour,
      opacity = 0.25 },
    series.line { x = grid, y = flux / unit, colour = colour, width = 1 },
    dots(curve.fluxes / unit, curve.errors / unit),
    annotations.label { curve.survey.bands[place], x = 0.94, y = 0.88, relative = true, align = "right" },
    x = { range = PHASES }, y = { is_first and label or nil, range = { -0.1 * top, top } } }
  local lower = Plot._new { annotations.rule { y = 0, colour = "black" }, dots(drawing.pulls),
    x = { "phase [d]", range = PHASES }, y = { is_first and "pull" or nil, range = { -reach, reach } } }
  return Plot.panels { upper, lower, columns = 1, heights = { 2.4, 1 }, share_x = true }
end

---@param curve vela.LightCurve
---@param found table<string, vela.Column>
---@param problem? string
---@return vela.Text
local function title(curve, found, problem)
  local function value(name, form)
    return text.symbol(name) .. (" = " .. form .. ", "):format(found[name][1]):gsub("%-", "−")
  end
  return ("%s%s:  "):format(curve.row.CID, problem and (" (%s)"):format(problem) or "") .. value("mB", "%.2f")
    .. value("x1", "%.2f") .. value("c", "%.3f") .. text.math "χ^2"
    .. (" = %.0f/%d"):format(found.FITCHI2[1], found.NDOF[1])
end

---@param photometry vela.Photometry
---@param name? string
---@param options? vela.LightCurvePlotOptions
---@return vela.Plot
local function light_curve(photometry, name, options)
  options = check.options(options, { "survey", "model" }, "plot.light_curve")
  local curve = chosen(check.instance(photometry, Photometry, "what plot.light_curve draws"), name, options.survey)
  local model = photometry:_model(options.model)
  local found, problems = fit.nominal({ curve }, model)
  local t0 = found.PKMJD[1] or fail("%s cannot be fitted: %s", curve.row.CID, problems[1])
  local parameters = { t0, fit.ln_x0(found.mB)[1], found.x1[1], found.c[1] }
  local function predict(own) return curve.survey:predict(own, model, parameters) end
  local flux, error = predict(curve)
  local variance = curve.errors ^ 2 + (curve.survey.settings.floor * curve.fluxes) ^ 2 + error ^ 2
  local shown = list.filter(list.numbers(curve.count), function(i)
    return flux[i] and list.bin_of(PHASES, (curve.times[i] - t0) / (1 + curve.z))
  end)
  local bands = list.sorted_by(list.grouped(shown, function(i) return curve.filters[i] end), function(rows)
    return curve.survey.mean_waves[curve.filters[rows[1]]]
  end)
  local drawing = { curve = curve, predict = predict, t0 = t0, pulls = (curve.fluxes - flux) / variance ^ 0.5,
    kept = core.kept(model._surface, curve.survey:curve(curve, model)),
    unit = 10 ^ math.max(0, 3 * (math.log(flux:max(), 10) // 3)) }
  local columns = (#bands == 2 or #bands == 4) and 2 or 3
  local panels = list.map(bands, function(rows, k)
    return panel(drawing, curve.filters[rows[1]], rows, (k - 1) % columns == 0)
  end)
  return Plot.panels(list.merged(panels, { columns = columns, title = title(curve, found, problems[1]),
    size = { 7.2, 0.6 + 2.6 * math.ceil(#bands / columns) },
    marks = list.join(photometry._origin.marks, model._parts.marks or {}) }))
end

return light_curve
