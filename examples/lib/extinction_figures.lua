-- The panels that two figures each of Wojtak & Hjorth, "Consistent extinction model ...", have in common.
local vela = require "vela"
local paper = require "lib.extinction"
local plot, P23 = vela.plot, vela.dust.P23

local LOG_MASS = plot.math "log {/:Italic M}_*"

local figures = {
  BINS = {
    { host = "high", colour = "red", shape = "circle", label = LOG_MASS .. " > 10", test = paper.massive },
    { host = "low", colour = "blue", shape = "square", label = LOG_MASS .. " < 10", test = paper.light },
  },
  COLOUR = plot.symbol "c",
  H0 = plot.symbol "H0" .. plot.math " (km s^{−1} Mpc^{−1})",
}

local COLOURS = { -0.17, 0.17 }
local MARKER_RADIUS = 0.013 -- mag; an arrow stops there, and is left out if it has no room for its head
local FLOOR_SCALE = 0.83 -- brings a model's σ(c) to the catalogue's floors (section 2.3)

local discordant = {} -- the Cepheid distances of the hosts whose siblings fall in both mass bins
local misplaced = require("vela.base.list").positions(paper.misplaced_siblings())
for _, row in paper.released:rows() do
  if misplaced[row.name] then discordant[row.CEPH_DIST] = true end
end
local function is_discordant(row) return discordant[row.CEPH_DIST] end

local function letter(text) return plot.label { text, x = 0.96, y = 0.07, relative = true, align = "right" } end

local function ring_siblings(data, y, label)
  return plot.points { data = data:where(is_discordant), x = "c", y = y, colour = "black", shape = "circle",
    open = true, size = 1.9, label = label }
end

-- One column of every row against colour, with `predict(dust, c, host)` of P23 and of a new model, if there is one.
local function against_colour(ladder, column, predict, new_dust, panel)
  local calibrators = paper.calibrators(ladder)
  local flow = ladder:where(function(row) return row.IS_CALIBRATOR == 0 end)
  local function add(layer) panel[#panel + 1] = layer end
  for _, bin in ipairs(figures.BINS) do
    add(plot.points { data = flow:where(bin.test), x = "c", y = column, colour = bin.colour, shape = "plus", size = 0.7,
      opacity = 0.4, label = bin.host == "high" and "Hubble flow" or nil })
  end
  for _, bin in ipairs(figures.BINS) do
    add(plot.points { data = calibrators:where(bin.test), x = "c", y = column, colour = bin.colour, shape = bin.shape,
      size = 0.8, label = bin.host == "high" and "calibrators" or nil })
    for i, dust in ipairs { P23, new_dust } do
      add(plot.curve { function(c) return predict(dust, c, bin.host) end, range = COLOURS, colour = bin.colour,
        dash = i == 2 and "dashed" or "solid", label = bin.host == "high" and ({ "P23", "new model" })[i] or nil })
    end
  end
  add(ring_siblings(calibrators, column))
  panel.x = { label = figures.COLOUR, range = COLOURS }
  return plot(panel)
end

-- One row a calibrator: its merged colour, and the M_B that all its rows give with their covariance.
local function supernovae(ladder)
  local function fit_of(sn) return vela.ladder.fit(ladder:where(function(row) return row.name == sn.name end)) end
  return paper.calibrators(vela.data.pantheon_plus()):supernovae():with {
    c_error = function(sn) return sn.var_c ^ 0.5 end,
    M_B = function(sn) return fit_of(sn).M_B end,
    M_B_error = function(sn) return fit_of(sn).M_B_error end,
    HOST_LOGMASS = function(sn) return sn.log_mass end,
  }
end

local function measurement(name, H0, sigma, colour)
  local function M_B(value) return 5 * math.log(value / 73, 10) - 19.25 end
  return plot.band { y = { M_B(H0 - sigma), M_B(H0 + sigma) }, colour = colour, label = name },
    plot.rule { y = M_B(H0), colour = colour, width = 0.8 }
end

local function absolute_magnitudes(ladder, new_dust)
  local sne, y = supernovae(ladder), { label = plot.symbol "M_B", range = { -19.95, -18.75 } }
  local panel = { x = { label = figures.COLOUR, range = { -0.19, 0.19 } }, y = y, legend = "above",
    y2 = { label = figures.H0, of = paper.H0_of } }
  local side = { x = { label = "count", reverse = true }, y = y }
  local function add(...) table.move({ ... }, 1, select("#", ...), #panel + 1, panel) end
  add(letter "(c)")
  add(measurement("SH0ES", 73.04, 1.04, "grey"))
  add(measurement("Planck", 67.4, 0.5, "green"))
  if new_dust then
    local fit = paper.fit(ladder)
    add(measurement("new model", fit.H0, fit.H0_error, "orange"))
    for i, old in supernovae(paper.repaired):rows() do
      local move = sne:row(i).M_B - old.M_B
      local tip = old.M_B + move * (1 - MARKER_RADIUS / math.abs(move))
      if math.abs(move) > 3 * MARKER_RADIUS then
        add(plot.arrow { from = { old.c, old.M_B }, to = { old.c, tip }, colour = "black", width = 0.7 })
      end
    end
  end
  for i, bin in ipairs(figures.BINS) do
    local own = sne:where(bin.test)
    table.insert(panel, i, plot.points { data = own, x = "c", y = "M_B", x_error = "c_error", y_error = "M_B_error",
      colour = bin.colour, shape = bin.shape, opacity = 0.35 })
    add(plot.points { data = own, x = "c", y = "M_B", colour = bin.colour, shape = bin.shape, label = bin.label })
    side[i] = plot.histogram { own:column "M_B", horizontal = true, range = y.range, bins = 15, colour = bin.colour }
  end
  add(ring_siblings(sne, "M_B", "siblings of discrepant mass"))
  return plot.panels { plot(side), plot(panel), widths = { 1, 5 }, share_y = true }
end

-- Figure 1, or Figure 5 when given the new dust model.
function figures.corrections(new_dust)
  require("lib.beside").refuse_blinded()
  local ladder = new_dust and paper.with_dust(paper.repaired, new_dust) or paper.repaired
  ladder = ladder:with { floor = ladder:column "biasCor_m_b_COVADD" ^ 0.5 }
  local function bias(dust, c, host) return dust:bias(c, host, P23) end
  local function floor(dust, c, host) return FLOOR_SCALE * dust:floor(c, host) end
  return plot.panels {
    plot.panels {
      against_colour(ladder, "biasCor_m_b", bias, new_dust,
        { letter "(a)", y = { label = "bias δ (mag)", range = { -0.22, 0.18 } }, legend = false }),
      against_colour(ladder, "floor", floor, new_dust,
        { letter "(b)", y = plot.math "σ_{floor} (mag)", legend = "top left" }),
    },
    absolute_magnitudes(ladder, new_dust),
    columns = 1, heights = { 1, 1.2 }, size = { 7.5, 7 },
  }
end

local function control_panel(ladder, where, title)
  local test = paper.control_test(ladder, where)
  local H0, controls = paper.H0_of(test.M_B), test.controls:map(paper.H0_of)
  local top = 0.58 / controls:sd() -- half as high again as a Gaussian's peak
  local result = ("%.1f, %.1fσ"):format(H0, test.significance)
  return plot {
    plot.histogram { controls, bins = 40, density = true, colour = "blue" },
    plot.arrow { from = { H0, 0.82 * top }, to = { H0, 0 }, colour = "red", width = 1.5 },
    plot.label { result, x = H0, y = 0.89 * top, align = "centre", colour = "red" },
    title = title .. (" (%d)"):format(#test.names), marks = test.marks, x = figures.H0,
    y = { label = "density of random subsamples", range = { 0, top } },
  }
end

-- Figure 3, or Figure 6 when given the ladder with the new dust model.
function figures.control_tests(ladder)
  return plot.panels {
    control_panel(ladder, paper.massive, figures.BINS[1].label),
    control_panel(ladder, paper.massive_and_red, figures.BINS[1].label .. ", " .. figures.COLOUR .. " > 0"),
    size = { 7.5, 3.3 },
  }
end

return figures
