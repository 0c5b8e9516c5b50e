-- Figure 6 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": H0 and its error from SH0ES and from models A and B,
-- with lines of equal discrepancy from Planck.
local vela = require "vela"
local paper = require "lib.two_population"
local plot = vela.plot
require("lib.beside").refuse_blinded()

local PLANCK, PLANCK_ERROR, SH0ES, UNIT = 67.4, 0.5, { 73.04, 1.04 }, plot.math " [km s^{−1} Mpc^{−1}]"

local function step(name, from, colour, cause, shift)
  local fit = paper.model { cal = paper[name]() }:sample { ess = 4000 } -- the error is drawn to 1 %
  local to = { fit:summary().H0.mean, fit:summary().H0.sd }
  local function along(part) return { from[1] + part * (to[1] - from[1]), from[2] + part * (to[2] - from[2]) } end
  return plot { marks = fit.marks,
    plot.arrow { from = along(0.08), to = along(0.92), colour = colour, width = 1.5 },
    plot.label { cause, x = along(0.5)[1] + shift[1], y = along(0.5)[2] + shift[2], colour = colour, size = 0.85,
      align = "centre" },
    plot.points { x = to[1], y = to[2], colour = colour, shape = "circle", size = 1.8, label = "model " .. name } }, to
end
local to_A, A = step("A", SH0ES, "blue", "Milky Way-like\nextinction", { 0, -0.05 })
local to_B, B = step("B", A, "red", "more reddening\nin calibrators", { 0.55, 0.045 })

local left, right = math.min(A[1], B[1], SH0ES[1]) - 1.2, math.max(A[1], B[1], SH0ES[1]) + 1.2
local bottom, top = math.min(A[2], B[2], SH0ES[2]) - 0.15, math.max(A[2], B[2], SH0ES[2]) + 0.12
local discrepancies = {}
for sigmas = 1, 5 do
  local function error_at(H0) return H0 > PLANCK and (((H0 - PLANCK) / sigmas) ^ 2 - PLANCK_ERROR ^ 2) ^ 0.5 or nil end
  local at_top = PLANCK + sigmas * math.sqrt(PLANCK_ERROR ^ 2 + (top - 0.03) ^ 2)
  discrepancies[sigmas] = {
    plot.curve { error_at, colour = "purple", width = 1, label = sigmas == 1 and "from Planck" },
    at_top > left + 0.4 and at_top < right
      and plot.label { sigmas .. "σ", x = at_top - 0.08, y = top - 0.03, align = "right", colour = "purple" } }
end

plot { plot.points { x = SH0ES[1], y = SH0ES[2], colour = "black", shape = "square", size = 1.6, label = "SH0ES" },
  to_A, to_B, discrepancies, size = { 6, 4 }, legend = "bottom right",
  x = { label = plot.symbol "H0" .. UNIT, range = { left, right } },
  y = { label = "error of " .. plot.symbol "H0" .. UNIT, range = { bottom, top } },
}:save "two_population_6.png"
