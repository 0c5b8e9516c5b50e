-- What the calibrators say of their own dust: section 4.2 of Wojtak & Hjorth, "Stretch to stretch, dust to dust".
local vela = require "vela"
local beside = require "lib.beside"
local paper = require "lib.two_population"
local uniform = vela.prior.uniform

local function fit(slots) return paper.model { cal = paper.A(slots) }:sample() end

beside.fit("Dispersions free in the calibrators", fit { sigma_M_B = uniform(0, 0.3), sigma_R_B = uniform(0, 2) },
  { { "cal.sigma_M_B", "< 0.066" }, { "cal.sigma_R_B", "< 0.93" } })
beside.fit("R_B free as well", fit { R_B = uniform(0, 8), sigma_M_B = uniform(0, 0.3), sigma_R_B = uniform(0, 2) },
  { { "cal.R_B", "3.99 ± 0.90" } })
beside.fit("R_B free, with no dispersions", fit { R_B = uniform(0, 8), sigma_M_B = 0, sigma_R_B = 0 },
  { { "cal.R_B", "4.88 ± 0.52" } })

local cal = paper.B()
local function excess(c)
  local colour = { c = c, error = paper.colour_error }
  return cal:mean_reddening(colour) - paper.young:mean_reddening(colour)
end
local derived = { ["|c| < 0.15"] = excess(paper.colour_cut), ["c = 0"] = excess(0) }
beside.fit("Model B: mean reddening of the calibrators less that of the young flow",
  paper.model { cal = cal, derived = derived }:sample(), { { "|c| < 0.15", "0.024" }, { "c = 0", "0.015" } })
