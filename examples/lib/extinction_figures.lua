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
  H0 = plot.symbol "H0" .. plot.math " [km s^{−1} Mpc^{−1}]",
}

local COLOURS = { -0.17, 0.17 }
local LEAST_MOVE = 0.04 -- mag; a shorter arrow has no room for its head
local ARROW_OFFSET = 0.004 -- in colour, which keeps an arrow clear of its supernova's error bar

local discordant = {} -- the Cepheid distances of the hosts whose siblings fall in both mass bins
local misplaced = require("vela.base.list").positions(paper.misplaced_siblings())
for _, row in paper.released:rows() do
  if misplaced[row.name] then discordant[row.CEPH_DIST] = true end
end
local function is_discordant(row) return discordant[row.CEPH_DIST] end

function figures.letter(text) return plot.label { text, x = 0.96, y = 0.93, relative = true, align = "right" } end

-- A legend's entry for a dash that curves of several colours share. The line itself lies outside any frame here.
function figures.line_key(label, dash)
  return plot.line { x = { -2, -1 }, y = -1, colour = "black", dash = dash, label = label }
end

local function ring_siblings(data, y, label)
  return plot.points { data = data:where(is_discordant), x = "c", y = y, colour = "black", shape = "circle",
    open = true, size = 1.9, label = label }
end

-- One column of every row against colour, with `predict(dust, c, host)` of P23 and of a new model, if there is one.
-- The panels share out the key: `explains` is "calibrators" or "flow".
local function against_colour(ladder, column, predict, new_dust, explains, panel)
  local calibrators = paper.calibrators(ladder)
  local flow = ladder:where(function(row) return row.IS_CALIBRATOR == 0 end)
  local function add(layer) panel[#panel + 1] = layer end
  for _, bin in ipairs(figures.BINS) do
    add(plot.points { data = flow:where(bin.test), x = "c", y = column, colour = bin.colour, shape = "plus", size = 0.7,
      opacity = 0.4, label = explains == "flow" and "flow, " .. bin.label })
  end
  for _, bin in ipairs(figures.BINS) do
    add(plot.points { data = calibrators:where(bin.test), x = "c", y = column, colour = bin.colour, shape = bin.shape,
      size = 0.8, label = explains == "calibrators" and "calibrators, " .. bin.label })
    for i, dust in ipairs { P23, new_dust } do
      add(plot.curve { function(c) return predict(dust, c, bin.host) end, range = COLOURS, colour = bin.colour,
        dash = i == 2 and "dashed" or "solid" })
    end
  end
  add(ring_siblings(calibrators, column, explains == "calibrators" and "siblings in both bins"))
  panel.x = { label = figures.COLOUR, range = COLOURS }
  return plot(panel)
end

local function measurement(name, H0, sigma, colour)
  local function M_B(value) return 5 * math.log(value / 73, 10) - 19.25 end
  return plot.band { y = { M_B(H0 - sigma), M_B(H0 + sigma) }, colour = colour, label = name },
    plot.rule { y = M_B(H0), colour = colour, width = 0.8 }
end

local function absolute_magnitudes(ladder, new_dust)
  local sne = paper.supernovae(ladder)
  local y = { label = plot.symbol "M_B" .. " [mag]", range = { -20, -18.75 } }
  local panel = { x = { label = figures.COLOUR, range = { -0.19, 0.19 } }, y = y, legend = "bottom left",
    y2 = { label = figures.H0, of = paper.H0_of } }
  local side = { x = { label = "count", reverse = true }, y = y }
  local function add(...) table.move({ ... }, 1, select("#", ...), #panel + 1, panel) end
  add(figures.letter "(c)")
  add(measurement("SH0ES", 73.04, 1.04, "grey"))
  add(measurement("Planck", 67.4, 0.5, "green"))
  if new_dust then
    local fit = paper.fit(ladder)
    add(measurement("new model", fit.H0, fit.H0_error, "orange"))
    for i, old in paper.supernovae(paper.repaired):rows() do
      local c, M_B = old.c + ARROW_OFFSET, sne:row(i).M_B
      if math.abs(M_B - old.M_B) > LEAST_MOVE then
        add(plot.arrow { from = { c, old.M_B }, to = { c, M_B }, colour = "black", width = 0.5 })
      end
    end
  end
  for i, bin in ipairs(figures.BINS) do
    local own = sne:where(function(sn) return sn.massive == (bin.host == "high") end)
    table.insert(panel, i, plot.points { data = own, x = "c", y = "M_B", x_error = "c_error", y_error = "M_B_error",
      colour = bin.colour, shape = bin.shape, opacity = 0.35 })
    add(plot.points { data = own, x = "c", y = "M_B", colour = bin.colour, shape = bin.shape })
    side[i] = plot.histogram { own:column "M_B", horizontal = true, range = y.range, bins = 15, colour = bin.colour }
  end
  add(ring_siblings(sne, "M_B"))
  return plot.panels { plot(side), plot(panel), widths = { 1, 5 }, share_y = true }
end

-- Figure 1, or Figure 5 when given the new dust model.
function figures.corrections(new_dust)
  require("lib.beside").refuse_blinded()
  local ladder = new_dust and paper.with_dust(paper.repaired, new_dust) or paper.repaired
  ladder = ladder:with { floor = ladder:column "biasCor_m_b_COVADD" ^ 0.5 }
  local function bias(dust, c, host) return dust:bias(c, host, P23) end
  return plot.panels {
    plot.panels {
      against_colour(ladder, "biasCor_m_b", bias, new_dust, "calibrators",
        { figures.letter "(a)", y = { label = "bias δ [mag]", range = { -0.26, 0.22 } }, legend = "bottom left" }),
      against_colour(ladder, "floor", paper.floor, new_dust, "flow",
        { figures.letter "(b)", y = { label = plot.math "σ_{floor} [mag]", range = { 0, 0.32 } },
          figures.line_key("P23", "solid"), new_dust and figures.line_key("new model", "dashed") or {},
          legend = "top left" }),
    },
    absolute_magnitudes(ladder, new_dust),
    columns = 1, heights = { 1, 1.2 }, size = { 7.5, 7 },
  }
end

local function control_panel(ladder, where, letter, title)
  local test = paper.control_test(ladder, where)
  local H0, controls = paper.H0_of(test.M_B), test.controls:map(paper.H0_of)
  local top = 0.64 / controls:sd() -- a Gaussian's peak is 0.4 / sd
  local result = ("%.1f, %.1fσ"):format(H0, test.significance)
  return plot {
    figures.letter(letter),
    plot.histogram { controls, bins = 40, density = true, colour = "blue" },
    plot.arrow { from = { H0, 0.72 * top }, to = { H0, 0 }, colour = "red", width = 1.5 },
    plot.label { result, x = H0, y = 0.79 * top, align = "centre", colour = "red" },
    title = title .. (" (%d)"):format(#test.names), marks = test.marks, x = figures.H0,
    y = { label = "density of random subsamples", range = { 0, top } },
  }
end

-- Figure 3, or Figure 6 when given the ladder with the new dust model.
function figures.control_tests(ladder)
  return plot.panels {
    control_panel(ladder, paper.massive, "(a)", figures.BINS[1].label),
    control_panel(ladder, paper.massive_and_red, "(b)", figures.BINS[1].label .. ", " .. figures.COLOUR .. " > 0"),
    size = { 7.5, 3.3 },
  }
end

return figures
