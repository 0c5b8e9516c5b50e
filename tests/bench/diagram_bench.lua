-- The cost of fitted covariances and of a custom expansion, on a diagram of 1820 rows with a dense covariance.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local Matrix = require "vela.table.matrix"
local list = require "vela.base.list"
local timing = require "support.timing"
local vela = require "vela"

local column, parameter, uniform, likelihood = vela.column, vela.parameter, vela.prior.uniform, vela.likelihood

local z = list.generate(1820, function() return 0.025 + 1.1 * math.random() ^ 1.5 end)
local V = Matrix._tabulate(#z, function(i, j) return 4e-4 * math.exp(-20 * math.abs(z[i] - z[j])) end)
local C = V + Matrix._diagonal(list.map(z, function(at) return 0.01 + 0.03 * at end))
local rows = vela.table { z = z, mu = vela.cosmology.flat_lcdm { H0 = 70 }:modulus(z) }
local diagram = rows:with_covariance(C)

local Omega_m, w = parameter("Omega_m", uniform(0, 1)), parameter("w", uniform(-3, 0))
local A, s = parameter("A", uniform(0, 3)), parameter("s", uniform(0, 1))
local wcdm = vela.cosmology.wcdm { Omega_m = Omega_m, w = w, H0 = 70 }
local custom = vela.cosmology.custom { E = function(at)
  return vela.sqrt(Omega_m * (1 + at) ^ 3 + (1 - Omega_m) * (1 + at) ^ (3 + 3 * w))
end }

local function report(what, make, options)
  local started = os.clock()
  local model = vela.model { make(options) }
  local built = os.clock() - started
  local gradient = timing.gradient(model, model.space:values(model.space:start()))
  print(("%-52s %5.2f s to build, %7.0f µs a gradient"):format(what, built, 1e6 * gradient))
end

local function with(covariance, mean)
  return { data = rows, value = column "mu", mean = mean or wcdm:modulus(column "z"), covariance = covariance }
end

report("wCDM, with a fixed covariance", likelihood.distances, { data = diagram, cosmology = wcdm })
report("the same as a custom expansion", likelihood.distances, { data = diagram, cosmology = custom })
report("wCDM, with a free scatter", likelihood.distances, { data = diagram, cosmology = wcdm, scatter = s })
report("wCDM, with C + A ^ 2 * V", likelihood.multivariate_normal, with(C + A ^ 2 * V))
local curved = 43 + 5 * vela.log10(column "z" + Omega_m * column "z" ^ 2)
report("a mean that does not reduce, with a fixed covariance", likelihood.multivariate_normal, with(C, curved))
report("the same with C + A ^ 2 * V", likelihood.multivariate_normal, with(C + A ^ 2 * V, curved))
report("for scale: the product of C and a vector", likelihood.normal,
  { data = rows, value = column "mu", mean = C * (w * column "z"), sigma = 1 })
report("wCDM, with two free terms", likelihood.multivariate_normal, with(s * C + A ^ 2 * V))
