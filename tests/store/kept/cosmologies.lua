-- The models of two fits that were saved with likelihoods of edition 1, and are kept beside this file under their names
-- here. The distances are invented.
local vela = require "vela"

local likelihood, parameter, uniform = vela.likelihood, vela.parameter, vela.prior.uniform

local cosmologies = {}

function cosmologies.edition_1_cmb(version)
  local own = vela.cosmology.flat_lcdm { H0 = parameter("H0", uniform(60, 75)),
    Omega_m = parameter("Omega_m", uniform(0.25, 0.38)), omega_b = 0.0222 }
  return vela.model { likelihood.cmb { cosmology = own, version = version }, derived = { r_d = own.r_d } }
end

-- Its dark energy matters before recombination.
function cosmologies.edition_1_r_d()
  local own = vela.cosmology.w0wacdm { H0 = parameter("H0", uniform(60, 80)), Omega_m = 0.3, omega_b = 0.0222,
    w0 = -0.8, wa = 0.8 }
  local rows = vela.table { z = { 0.5 }, value = { 12.3 }, sigma = { 0.1 }, quantity = { "DM_over_rd" } }
  return vela.model { likelihood.bao { data = rows, cosmology = own },
    derived = { r_d = own.r_d, theta_star = own.theta_star, D_M = own:D_M(1) } }
end

return cosmologies
