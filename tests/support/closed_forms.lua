-- Small catalogues and models whose evidence and predictions have closed forms.
local random = require "vela.core.random"
local vela = require "vela"

local exact = {}

function exact.log_normal(x, mean, variance)
  return -((x - mean) ^ 2 / variance + math.log(2 * math.pi * variance)) / 2
end

-- ln N(residual; 0, covariance) of the chosen rows, by plain elimination. `covariance` is a function of two rows.
function exact.log_gaussian(rows, residual, covariance)
  local a, r, sum = {}, {}, 0
  for i, row in ipairs(rows) do
    a[i], r[i] = {}, residual(row)
    for j, other in ipairs(rows) do a[i][j] = covariance(row, other) end
  end
  for k = 1, #rows do
    sum = sum + exact.log_normal(r[k], 0, a[k][k])
    for i = k + 1, #rows do
      local slope = a[i][k] / a[k][k]
      r[i] = r[i] - slope * r[k]
      for j = k, #rows do a[i][j] = a[i][j] - slope * a[k][j] end
    end
  end
  return sum
end

-- 1 to `count`, but for those that `left_out` picks.
function exact.rows(count, left_out)
  local rows = {}
  for i = 1, count do rows[#rows + 1] = not (left_out and left_out(i)) and i or nil end
  return rows
end

-- Points about the line y = 1 + slope x, with unit noise.
function exact.line(count, slope, seed)
  local stream, columns = random.new(seed or 1), { name = {}, x = {}, y = {} }
  for i = 1, count do
    columns.name[i], columns.x[i] = "p" .. i, 4 * i / count - 2
    columns.y[i] = 1 + slope * columns.x[i] + stream:normal()
  end
  return vela.table(columns)
end

-- A constant, or with `sloped` a line, under N(0, 3) priors. Also gives ln p of any rows.
function exact.regression(data, sloped)
  local mean = vela.parameter("a", vela.prior.normal(0, 3))
  if sloped then mean = mean + vela.parameter("b", vela.prior.normal(0, 3)) * vela.column "x" end
  local x, y = data:column "x", data:column "y"
  return vela.model { vela.likelihood.normal { data = data, value = vela.column "y", mean = mean, sigma = 1 } },
    function(rows)
      return exact.log_gaussian(rows, function(i) return y[i] end,
        function(i, j) return 9 + (sloped and 9 * x[i] * x[j] or 0) + (i == j and 1 or 0) end)
    end
end

-- Light curves with independent errors; `row(i)` gives each one's `mB`, and whatever else is not to be the usual.
function exact.supernovae(count, row)
  local columns = {}
  for i = 1, count do
    local sn = { name = "sn" .. i, z = 0.05, z_hel = 0.05, x1 = 0.0, c = 0.0, var_mB = 0.0016, var_x1 = 0.04,
      var_c = 0.0009, cov_mB_x1 = 0.0, cov_mB_c = 0.0, cov_x1_c = 0.0 }
    for name, value in pairs(row(i)) do sn[name] = value end
    for name, value in pairs(sn) do
      columns[name] = columns[name] or {}
      columns[name][i] = value
    end
  end
  return vela.table(columns)
end

-- Nine calibrators with no dust, in six correlated hosts of very different precision. Their magnitudes are jointly
-- Gaussian. Gives the model, each calibrator's host, ln p of any rows, and the mean of M_B given any rows.
function exact.calibrators()
  local host_of, sigma, shared = { 1, 1, 1, 2, 2, 3, 4, 5, 6 }, { 0.1, 0.05, 0.3, 0.03, 0.08, 0.15 }, 0.04
  local offsets = { 0.15, 0.05, 0.21, -0.08, 0.02, -0.45, 0.07, -0.1, 0.12 }
  local hosts = vela.data.hosts(vela.table { host = { "A", "B", "C", "D", "E", "F" }, mu = { 31, 32, 33, 31, 32, 33 },
    supernovae = { "sn1,sn2,sn3", "sn4,sn5", "sn6", "sn7", "sn8", "sn9" }, sigma = sigma }, { shared_error = shared })
  local data = exact.supernovae(9, function(i) return { mB = hosts:column("mu")[host_of[i]] - 19.3 + offsets[i] } end)
  local population = vela.population("p", { M_B = vela.prior.normal(-19.3, 0.2), sigma_M_B = 0.05, X1 = 0, sigma_X1 = 1,
    c_int = 0, sigma_c_int = 0.04, tau = 0, R_B = 0, sigma_R_B = 0, alpha = 0, beta = 0 })
  local function covariance(i, j)
    if i == 0 or j == 0 then return 0.2 ^ 2 end -- row 0 is M_B
    return 0.2 ^ 2 + shared ^ 2 + (host_of[i] == host_of[j] and sigma[host_of[i]] ^ 2 or 0)
      + (i == j and 0.05 ^ 2 + 0.0016 or 0)
  end
  local function log_magnitudes(rows, M_B)
    return exact.log_gaussian(rows, function(i) return offsets[i] or M_B end, covariance)
  end
  local function log_p(rows)
    return log_magnitudes(rows) + #rows * (exact.log_normal(0, 0, 1.04) + exact.log_normal(0, 0, 0.04 ^ 2 + 0.0009))
  end
  local function mean_M_B(rows) -- the top of a parabola
    local with = { 0, table.unpack(rows) }
    local below, centre, above = log_magnitudes(with, -1), log_magnitudes(with, 0), log_magnitudes(with, 1)
    return -19.3 + (below - above) / (2 * (below + above - 2 * centre))
  end
  return vela.model { vela.likelihood.calibrators { data = data, hosts = hosts, population = population } },
    host_of, log_p, mean_M_B
end

-- The slots of two populations, all fixed.
exact.OLD = { M_B = -19.37, sigma_M_B = 0.1, X1 = -1.1, sigma_X1 = 0.7, c_int = -0.07, sigma_c_int = 0.04, tau = 0.09,
  gamma = 1, R_B = 3, sigma_R_B = 0.3, alpha = 0.17, beta = 2.8 }
exact.YOUNG = { M_B = -19.3, sigma_M_B = 0.06, X1 = 0.6, sigma_X1 = 0.5, c_int = -0.05, sigma_c_int = 0.05, tau = 0.06,
  gamma = 2, R_B = 4.2, sigma_R_B = 0.9, alpha = 0.17, beta = 2.8 }

-- A mock flow of those two, 40 % old, at H0 = 70; and the function that gives their model of any table.
function exact.flow(count, H0_prior)
  local H0 = vela.parameter("H0", H0_prior or vela.prior.uniform(60, 80))
  local function model(data, old)
    old = old or vela.population("old", exact.OLD)
    local mixture = { { 0.4, old }, { 0.6, vela.population("young", exact.YOUNG) } }
    return vela.model { vela.likelihood.hubble_flow { data = data, H0 = H0, mixture = mixture, plain = true } }
  end
  local rows = exact.supernovae(count, function(i)
    local z = 0.015 + 0.1 * i / count
    return { mB = 17.0, z = z, z_hel = z, var_x1 = i % 2 == 0 and 0.01 or 0.2 }
  end)
  return model(rows):simulate({ H0 = 70 }, { seed = 4 })[1], model
end

return exact
