local Matrix = require "vela.table.matrix"
local list = require "vela.base.list"
local random = require "vela.core.random"
local vela = require "vela"

local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood

local function run(time, scale)
  local z = list.generate(200 * scale, function() return 0.025 + 1.1 * math.random() ^ 1.5 end)
  local V = Matrix._tabulate(#z, function(i, j) return 4e-4 * math.exp(-20 * math.abs(z[i] - z[j])) end)
  local C = Matrix._diagonal(list.filled(#z, 0.01))
  local rows = vela.table { z = z, mu = vela.cosmology.flat_lcdm { H0 = 70 }:modulus(z) }
  rows = rows:with { mu = rows:column "mu" + 0.12 * random.new(1):normals(#z) }
  local cosmology = vela.cosmology.flat_lcdm { Omega_m = parameter("Omega_m", uniform(0, 1)), H0 = 70 }
  local A, s = parameter("A", uniform(0, 3)), parameter("s", uniform(0, 2))
  local function sample(label, term) time(label, function() return vela.model { term }:sample() end) end
  local function normal(covariance)
    return likelihood.multivariate_normal { data = rows, value = vela.column "mu", covariance = covariance,
      mean = cosmology:modulus(vela.column "z") }
  end
  local diagram = rows:with_covariance(time("add two matrices", function() return C + V end))
  sample("sample, with a free scatter", likelihood.distances { data = diagram, cosmology = cosmology, scatter = s })
  sample("sample, with C + A ^ 2 * V", normal(C + A ^ 2 * V))
  if scale > 1 then return end -- each gradient factorises the sum, which would take a thousand times as long
  time("optimize, with two free terms", function() return vela.model { normal(s * C + A ^ 2 * V) }:optimize() end)
end

return { USUAL = "a Hubble diagram of 200 rows, with a dense covariance", run = run }
