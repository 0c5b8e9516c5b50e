-- The ladder: a gradient beside one pass over its matrix, loading the whole matrix, and a free cosmology.
local vela = require "vela"
local gradient = require("vela.core.program").gradient
local linalg = require "vela.core.linalg"
local settings = require "vela.base.settings"

local parameter, uniform = vela.parameter, vela.prior.uniform
local M_B, H0 = parameter("M_B", uniform(-21, -18)), parameter("H0", uniform(50, 100))
local free = vela.cosmology.w0wacdm { Omega_m = parameter("Omega_m", uniform(0, 1)),
  w0 = parameter("w0", uniform(-2, 0)), wa = parameter("wa", uniform(-1, 1)),
  Omega_k = parameter("Omega_k", uniform(-0.1, 0.1)) }

local function seconds(action)
  local start = os.clock()
  action()
  return os.clock() - start
end

local function report_gradient(label, term, repeats)
  local model = vela.model { term }
  local density, start = model:_density(true), model:_start()
  local each = seconds(function() gradient(density, start, 1, repeats) end) / repeats
  print(("%s: %.1f µs a gradient"):format(label, each * 1e6))
end

local z = {}
for i = 1, 100000 do z[i] = 0.01 + 2.3 * (i * 0.6180339887 % 1) ^ 2 end
local moduli = require("vela.model.expression").sum(free:modulus(z, z, 70))
report_gradient("100,000 moduli, w0waCDM with curvature",
  vela.likelihood.normal { value = moduli, mean = 0, sigma = 1e6 }, 200)

if not os.getenv "VELA_DATA" then return print "the other lines need the real data in VELA_DATA" end

local ladder = vela.data.pantheon_plus():ladder()
local covariance, magnitudes = ladder:covariance(), ladder:column "m_b_corr"
print(("one product of a 354-row matrix and a vector: %.1f µs"):format(seconds(function()
  for _ = 1, 10000 do linalg.times(covariance, magnitudes) end
end) * 100))
report_gradient("354-row ladder", vela.likelihood.ladder { data = ladder, M_B = M_B, H0 = H0 }, 10000)
report_gradient("354-row ladder, free cosmology",
  vela.likelihood.ladder { data = ladder, M_B = M_B, H0 = H0, cosmology = free }, 10000)

local function report_run(label, ...)
  local now = require("vela.host.terminal").now
  local start, result = now(), assert(require("vela.host.process").run { ... })
  assert(result.status == 0, result.err)
  print(("%s: %.2f s"):format(label, now() - start))
end

local folder = io.popen("mktemp -d"):read "l"
dofile(settings.root .. "/tests/support/whole_covariance.lua").write(folder)
report_run("1701-row matrix, read and factorised", "env", "VELA_DATA=" .. folder, settings.executable, "-e", [[
  local vela = require "vela"
  local all = vela.data.pantheon_plus():ladder { flow = function() return true end }
  vela.likelihood.ladder { data = all, M_B = -19, H0 = 70 }
]])
require("vela.host.process").run { "rm", "-r", folder }

for _, name in ipairs { "H0", "table2", "table3", "dust", "control", "control_siblings", "control_flow", "release" } do
  report_run(("examples/ladder_%s.lua"):format(name), settings.executable,
    ("%s/examples/ladder_%s.lua"):format(settings.root, name))
end
