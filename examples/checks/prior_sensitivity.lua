-- What model A's results owe to its priors, from one fit.
local vela = require "vela"
local paper = require "lib.two_population"
local prior = vela.prior

local fit = paper.model { cal = paper.A() }:sample()
print(fit:prior_sensitivity())

-- Dust like the Milky Way's in the young population, and a prior on H0 that knows no scale.
print()
print(fit:reweight { ["young.R_B"] = prior.normal(4.3, 0.4), H0 = prior.log_uniform(50, 100) })

print()
print(fit:evidence())
