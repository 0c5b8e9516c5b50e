-- What the calibrators say of their own dust: section 4.2 of Wojtak & Hjorth, "Stretch to stretch, dust to dust".
local vela = require "vela"
local paper = require "lib.two_population"
local uniform = vela.prior.uniform

local function show(title, cal, published, derived)
  local fit = paper.model { cal = cal, derived = derived }:sample()
  print(("%s\n%s\n"):format(title, vela.tabulate { { "vela", fit }, { "paper", published } }))
  return fit
end

local scattered = show("Dispersions free in the calibrators",
  paper.A { sigma_M_B = uniform(0, 0.3), sigma_R_B = uniform(0, 2) },
  { ["cal.sigma_M_B"] = "< 0.066", ["cal.sigma_R_B"] = "< 0.93" })
print(("At the paper's 68 %%, they are below %.3f and %.2f.\n"):format(scattered:quantile("cal.sigma_M_B", 0.68),
  scattered:quantile("cal.sigma_R_B", 0.68)))
show("R_B free as well", paper.A { R_B = uniform(0, 8), sigma_M_B = uniform(0, 0.3), sigma_R_B = uniform(0, 2) },
  { ["cal.R_B"] = "3.99 ± 0.90" })
show("R_B free, with no dispersions", paper.A { R_B = uniform(0, 8), sigma_M_B = 0, sigma_R_B = 0 },
  { ["cal.R_B"] = "4.88 ± 0.52" })

local cal = paper.B()
local function excess(c)
  local colour = { c = c, error = paper.colour_error }
  return cal:mean_reddening(colour) - paper.young:mean_reddening(colour)
end
local derived = { ["|c| < 0.15"] = excess(paper.colour_cut), ["c = 0"] = excess(0) }
show("Model B: mean reddening of the calibrators less that of the young flow", cal,
  { ["|c| < 0.15"] = "0.024", ["c = 0"] = "0.015" }, derived)
