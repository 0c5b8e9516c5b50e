-- Figure 7 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": each calibrator's absolute magnitude, as Pantheon+
-- corrects it, against the mean reddening that Pantheon+'s dust model gives its colour.
local vela = require "vela"
local ladder_paper = require "lib.extinction"
local paper = require "lib.two_population"
local plot = vela.plot
require("lib.beside").refuse_blinded()

local NEAR = 5 * math.log(20e6 / 10, 10) -- the distance modulus of 20 Mpc
local function massive(sn) return (sn.log_mass or 0) > 10 end
local function fit_of(sn)
  return vela.ladder.fit(ladder_paper.repaired:where(function(row) return row.name == sn.name end))
end
local sne = paper.calibrators:with {
  reddening = function(sn) return vela.dust.P23:reddening(sn.c, massive(sn) and "high" or "low") end,
  M_B = function(sn) return fit_of(sn).M_B end,
  error = function(sn) return fit_of(sn).M_B_error end,
}

local function calibrators(keep, options)
  options.data, options.x, options.y = sne:where(keep), "reddening", "M_B"
  return plot.points(options)
end
local function light(sn) return not massive(sn) end

plot {
  plot.rule { y = -19.25, dash = "dashed", label = "SH0ES" },
  calibrators(massive, { y_error = "error", colour = "red", opacity = 0.4, size = 0 }),
  calibrators(light, { y_error = "error", colour = "blue", opacity = 0.4, size = 0 }),
  calibrators(massive, { colour = "red", shape = "circle", label = plot.symbol "R_B" .. " = 3.1" }),
  calibrators(light, { colour = "blue", shape = "triangle", label = plot.symbol "R_B" .. " = 4" }),
  calibrators(function(sn) return sn.CEPH_DIST < NEAR end,
    { colour = "black", shape = "square", open = true, size = 2, label = "within 20 Mpc" }),
  x = { label = plot.math "⟨{/:Italic E}({/:Italic B}−{/:Italic V})⟩({/:Italic c}) [mag]", range = { 0, false } },
  y = plot.math "{/:Italic m}_{B,corr} − μ_{Cep} [mag]", size = { 6.2, 4.2 }, legend = "above",
  y2 = { label = plot.math "{/:Italic H}_0 [km s^{−1} Mpc^{−1}]", of = ladder_paper.H0_of },
}:save "two_population_7.png"
