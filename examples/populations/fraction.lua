-- Does the old population's share follow the host's mass, and the redshift?
local vela = require "vela"
local paper = require "lib.two_population"
local parameter, normal = vela.parameter, vela.prior.normal

-- A mass of exactly 7 is a placeholder, and no measurement.
local flow = paper.flow:where(function(sn) return sn.log_mass ~= nil and sn.log_mass ~= 7 end)

local base = parameter("log_odds", normal(0, 1.5)) -- at log mass 10 and z = 0.04
local by_mass = parameter("per_dex", normal(0, 3)) * (vela.column "log_mass" - 10)
local by_redshift = parameter("per_0.1_in_z", normal(0, 3)) * (vela.column "z" - 0.04) / 0.1

local function fit(log_odds)
  local f_old = vela.sigmoid(log_odds)
  local mixture = { { f_old, paper.old }, { 1 - f_old, paper.young } }
  return paper.model { flow = flow, populations = { mixture = mixture } }:sample()
end

local both = fit(base + by_mass + by_redshift)
print(both)
print()
print(vela.compare { { "constant", fit(base) }, { "mass", fit(base + by_mass) }, { "mass and redshift", both } })
