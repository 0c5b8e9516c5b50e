-- Made the folder of this name, under vela 0.2.0. Each of its terms is one that today's vela would build otherwise, or
-- refuse. The supernovae are invented.
local vela = require "vela"
local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood

local function supernovae(names, z, mB, more)
  return vela.table { name = names, z = z, z_hel = z, mB = mB }:with { x1 = 0.1, c = 0.01, var_mB = 0.0016,
    var_x1 = 0.01, var_c = 0.0009, cov_mB_x1 = 0, cov_mB_c = 0, cov_x1_c = 0 }:with(more):supernovae()
end

local all = vela.population("all", { M_B = uniform(-21, -18), sigma_M_B = 0.08, X1 = 0.2, sigma_X1 = 0.8,
  c_int = -0.06, sigma_c_int = 0.05, tau = 0.07, R_B = 3.5, sigma_R_B = 0.5, alpha = 0.15, beta = 2.8 })
local H0 = parameter("H0", uniform(50, 100))
local flow = supernovae({ "a", "b", "c" }, { 0.02, 0.03, 0.05 }, { 15.5, 16.2, 18.7 },
  { PROBCC_BEAMS = { 0.01, 0.02, 0.9 }, PROB_SNNV19 = { 0.5, 0.5, 0.5 } }):with { z_err = 0.005 }
local calibrators = supernovae({ "e", "f" }, { 0.005, 0.008 }, { 12.3, 13.5 }, { survey = 1 })
  :with_systematics { velocities = { mB = { 0.3, 0.2 } } }
local hosts = vela.data.hosts(vela.table { host = { "A", "B" }, supernovae = { "e", "f" }, mu = { 31.5, 32.6 },
  sigma = { 0.05, 0.08 } }, { shared_error = 0.02 })
local diagram = vela.table { name = { "g", "h", "g" }, z = { 0.1, 0.2, 0.1 }, mu = { 38.3, 40, 38.3 } }

local fit = vela.model { likelihood.hubble_flow { data = flow, H0 = H0, population = all },
  likelihood.calibrators { data = calibrators, hosts = hosts, population = all },
  likelihood.distances { data = diagram, sigma = 0.2, M_B = 0, H0 = H0 } }:sample { chains = 2, ess = 100 }
fit:save "edition_1"
print(("%.6f"):format(fit.model:log_likelihood(fit:means())))
