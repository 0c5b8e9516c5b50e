-- The sampler apart from the likelihood: what a leapfrog step and the diagnostics cost, and what a gradient yields.
local settings = require "vela.base.settings"
package.path = settings.root .. "/examples/?.lua;" .. package.path
local diagnostics = require "vela.core.diagnostics"
local list = require "vela.base.list"
local vela = require "vela"

local DIMENSION, SEEDS = 61, 10

local function median(values)
  table.sort(values)
  return values[(#values + 1) // 2]
end

local function cpu_seconds(action)
  local began = os.clock()
  local result = action()
  return os.clock() - began, result
end

local parameters = {}
for i = 1, DIMENSION do parameters[i] = vela.parameter("x" .. i, vela.prior.normal(0, 1)) end
local seconds, fit = cpu_seconds(function() return vela.model { parameters = parameters }:sample { ess = 5000 } end)
print(("a whole fit of %d unit Gaussians, their density included  %5.2f µs a gradient"):format(DIMENSION,
  1e6 * seconds / fit.run.evaluations))

local columns = list.map(parameters, function(parameter) return fit:draws(parameter.name) end)
print(("R-hat and ESS of %d quantities, %d draws  %5.1f ms of processor time"):format(DIMENSION, #fit:draws(),
  1e3 * cpu_seconds(function() return diagnostics.describe(columns, fit.chains, 1, 1) end)))

if not os.getenv "VELA_DATA" then return print "the default fits need the real data in VELA_DATA" end
local paper = require "lib.two_population"
for _, case in ipairs {
  { "Hubble flow", {} },
  { "model A", { cal = paper.A() } },
  { "model B", { cal = paper.B() } },
  { "Appendix B, model A", { cal = paper.A(), populations = paper.appendix_b() } },
} do
  local model, gradients, yields, troubled = paper.model(case[2]), {}, {}, 0
  for seed = 1, SEEDS do
    fit = model:sample { seed = seed }
    local least = math.huge
    for _, statistics in pairs(fit:summary()) do least = math.min(least, statistics.ess_bulk) end
    gradients[seed], yields[seed] = fit.run.evaluations, 1000 * least / fit.run.evaluations
    troubled = troubled + ((not fit.converged or fit.run.divergences > 0) and 1 or 0)
  end
  print(("%-20s %7d gradients a fit, %4.1f least bulk ESS a thousand; %d of %d seeds unconverged or divergent"):format(
    case[1], median(gradients), median(yields), troubled, SEEDS))
end
