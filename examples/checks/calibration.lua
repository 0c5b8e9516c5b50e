-- Simulation-based calibration of a small model, and of an analysis that forgets its colour cut.
-- `make calibrate` does the same for the whole of model A.
local vela = require "vela"
local paper = require "lib.two_population"
local uniform = vela.prior.uniform

local blue = paper.flow:where(function(sn) return math.abs(sn.c) < 0.15 end):head(100)
local population = vela.population("all", {
  M_B = uniform(-19.4, -19.2), tau = uniform(0.05, 0.15), R_B = uniform(2.5, 4.5), sigma_M_B = uniform(0.05, 0.15),
  X1 = 0, sigma_X1 = 1, c_int = -0.07, sigma_c_int = 0.05, sigma_R_B = 0.5, alpha = 0.15, beta = 2.8,
})
local function model(cuts)
  return vela.model(vela.likelihood.hubble_flow { data = blue, H0 = 70, population = population, selection = cuts,
    plain = true })
end

local truth, quick = model { c = paper.colour_cut }, { ess = 400 }
local right = truth:calibrate { mocks = 200, focus = "all.tau", sample = quick }
print(right)
right:plot():save "ranks.png"

local wrong = truth:calibrate { mocks = 40, focus = "all.tau", sample = quick, analysis = model() }
print(("\nWithout the cut in the likelihood:\n%s"):format(wrong))
assert(not wrong.passed, "a wrong analysis has passed")
wrong:plot():save "ranks_without_cut.png"
