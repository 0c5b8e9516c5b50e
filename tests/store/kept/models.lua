-- The models of the fits that are kept beside this file. What is here may not change, or they would be other models.
local vela = require "vela"

local column, parameter, prior = vela.column, vela.parameter, vela.prior

local models = {}

-- Invented supernovae.
local function supernovae(names, z, mB, x1, c)
  return vela.table { name = names, z = z, z_hel = z, mB = mB, x1 = x1, c = c }:with {
    var_mB = 0.0016, var_x1 = 0.01, var_c = 0.0009, cov_mB_x1 = 0.0004, cov_mB_c = 0.0006, cov_x1_c = 0 }
end

local flow = supernovae({ "a", "b", "c", "d" }, { 0.02, 0.03, 0.05, 0.08 }, { 15.5, 16.2, 17.7, 18.4 },
  { -0.5, 0.8, 0.1, 1.2 }, { 0.01, -0.05, 0.08, -0.02 })
local calibrators = supernovae({ "e", "f", "g" }, { 0.005, 0.005, 0.008 }, { 12.3, 12.1, 13.5 }, { 0.2, 0.9, -0.4 },
  { 0.02, -0.03, 0.05 })
local hosts = vela.data.hosts(vela.table { host = { "A", "B", "C" }, supernovae = { "e,f", "g", "h" },
  mu = { 31.5, 32.6, 33 }, sigma = { 0.05, 0.08, 0.1 } }, { shared_error = 0.02 })

local function population(slots)
  return vela.population("all", { M_B = slots.M_B, sigma_M_B = 0.08, X1 = 0.2, sigma_X1 = 0.8, c_int = -0.06,
    sigma_c_int = 0.05, tau = slots.tau, R_B = 3.5, sigma_R_B = 0.5, alpha = 0.15, beta = 2.8 })
end

function models.format_1()
  local all = population { M_B = prior.uniform(-21, -18), tau = prior.gamma(8, 0.01) }
  local H0 = parameter("H0", prior.uniform(50, 100))
  return vela.model { vela.likelihood.hubble_flow { data = flow, H0 = H0, population = all, plain = true },
    vela.likelihood.calibrators { data = calibrators, hosts = hosts, population = all }, derived = { h = H0 / 100 } }
end

-- It holds every class of object, and most operations.
function models.format_2()
  local spread = parameter("spread", prior.cauchy(0, 0.02, 0), { label = "sigma_shift" })
  local shift = parameter("shift", prior.normal(0, spread), { keys = flow:column "name" })
  local pair = parameter("pair", prior.multivariate_normal({ -19.3, 0.08 }, { { 0.04, 0.0005 }, { 0.0005, 0.0001 } }))
  local all = population { M_B = pair:at(1), tau = vela.abs(pair:at(2)) }
  local cosmology = vela.cosmology.wcdm { w = parameter("w", prior.student_t(5, -1, 0.1)) }
  local H0 = parameter("H0", prior.log_normal(4.25, 0.1))
  return vela.model {
    vela.likelihood.hubble_flow { data = flow, H0 = H0, cosmology = cosmology, selection = { c = { -0.3, math.huge } },
      plain = true,
      mixture = { { 0.4, all }, { 0.6, all:with("other", { M_B = all.M_B + shift:by "name" }) } } },
    vela.likelihood.calibrators { data = calibrators, hosts = hosts, population = all },
    vela.likelihood.student_t { data = flow:with { mu = { 34.7, 35.6, 36.7, 37.8 } }, value = column "mu", nu = 4,
      mean = cosmology:modulus(column "z", column "z_hel", H0),
        sigma = vela.by("name", { a = 1, b = 1, c = 2, d = 2 }) },
    vela.likelihood.multivariate_normal { value = vela.matrix { { 1, 0, 0, 1 }, { 0, 1, 1, 0 } } * shift, mean = 0,
      covariance = { { 1, 0.5 }, { 0.5, 1 } } },
    derived = { E = all:mean_reddening { c = 0.1 }, both = vela.log_sum_exp(shift, vela.sum(shift)) },
  }
end

return models
