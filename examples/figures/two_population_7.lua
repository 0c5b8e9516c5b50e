-- Figure 7 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": each calibrator's absolute magnitude, as Pantheon+
-- corrects it, against the mean reddening that Pantheon+'s dust model gives its colour.
local vela = require "vela"
local paper = require "lib.extinction"
local plot = vela.plot
require("lib.beside").refuse_blinded()

local NEAR = 5 * math.log(20e6 / 10, 10) -- the distance modulus of 20 Mpc
local sne = paper.supernovae(paper.repaired):with {
  reddening = function(sn) return vela.dust.P23:reddening(sn.c, sn.massive and "high" or "low") end,
}

local by_jwst = {} -- the hosts of Freedman et al. (2025), the Chicago-Carnegie team
for _, row in vela.data.host_distances():rows() do
  if row.source == "CCHP" and row.method:find "jwst" then by_jwst[row.host] = true end
end

local function calibrators(keep, options)
  options.data, options.x, options.y = sne:where(keep), "reddening", "M_B"
  return plot.points(options)
end
local function massive(sn) return sn.massive end
local function light(sn) return not sn.massive end
local function dust_label(R_B, keep) return plot.symbol "R_B" .. (" = %g (%d)"):format(R_B, #sne:where(keep)) end

plot {
  plot.rule { y = -19.25, dash = "dashed", label = "SH0ES" },
  calibrators(massive, { y_error = "M_B_error", colour = "red", opacity = 0.4, size = 0 }),
  calibrators(light, { y_error = "M_B_error", colour = "blue", opacity = 0.4, size = 0 }),
  calibrators(massive, { colour = "red", shape = "circle", label = dust_label(3.1, massive) }),
  calibrators(light, { colour = "blue", shape = "triangle", label = dust_label(4, light) }),
  calibrators(function(sn) return sn.CEPH_DIST < NEAR end,
    { colour = "black", shape = "square", open = true, size = 2, label = "within 20 Mpc" }),
  calibrators(function(sn) return by_jwst[sn.host] end,
    { colour = "green", shape = "circle", open = true, size = 2.8, label = "JWST hosts of Freedman et al." }),
  x = { label = plot.math "⟨{/:Italic E}({/:Italic B}−{/:Italic V})⟩({/:Italic c}) [mag]", range = { 0, false } },
  y = plot.math "{/:Italic m}_{B,corr} − μ_{Cep} [mag]", size = { 6.2, 4.2 }, legend = "above",
  y2 = { label = plot.math "{/:Italic H}_0 [km s^{−1} Mpc^{−1}]", of = paper.H0_of },
}:save "two_population_7.png"
