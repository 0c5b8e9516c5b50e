-- The coverage of Ω_m on mocks of Union3, drawn through its systematics, limits, cut and outliers; and of an analysis
-- that ignores the limits, which must fail. Sampling every mock would take hours. So each is fitted by the peak of its
-- posterior, and all take their error from the curvature of the first.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local coordinates = require "support.coordinates"
local column = require "vela.core.column"
local core = require "vela.core.mode"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local prior_draws = require "vela.model.prior_draws"
local random = require "vela.core.random"
local Calibration = require "vela.checking.calibration"
local union3 = require "support.union3"
local vela = require "vela"

local MOCKS, LEAST_CHANCE = tonumber(arg[1] or 100), 0.003

local sne = vela.data.union3()
local right = union3.model(sne)
local ignoring = union3.model(sne, { c = { -0.3, 0.3 } }, { plain = true, systematics = true, sigma_v = 0 })

local function mock(seed)
  local drawn, truth = prior_draws.weighted(right, 1, random.new(settings.seed, seed)), {}
  for i, parameter in ipairs(right.parameters) do
    truth[parameter.name] = union3.POINT[parameter.name] or drawn[i][1]
  end
  return right:simulate(truth, { seed = 1000 * settings.seed + seed })
end

local function passes(name, analysis)
  local index = list.positions(analysis:__names()).Omega_m
  local start = coordinates(analysis, union3.POINT)
  local guide = core.find(analysis:with_data(mock(0)).space:density(true), start, 1e-3, settings.threads).covariance
  local scores = column.new(vela.batch(MOCKS, function(seed)
    local density = analysis:with_data(mock(seed)).space:density(true)
    local peak = core.scout(density, matrix.from { start }, 1e-3, 1, 500, guide)[1]
    return (peak.coordinates[index] - start[index]) / math.sqrt(guide:get(index, index))
  end))
  local line = { ("%-16s bias %+.2f ± %.2f errors"):format(name, scores:mean(), scores:sd() / MOCKS ^ 0.5) }
  local passed = true
  for _, level in ipairs { { 0.683, 1 }, { 0.954, 2 } } do
    local coverage = scores:map(function(score) return math.abs(score) < level[2] end):mean()
    passed = passed and Calibration._chance_of_coverage(coverage, MOCKS, level[1]) > LEAST_CHANCE
    line[#line + 1] = ("%.0f %% within %d"):format(100 * coverage, level[2])
  end
  print(table.concat(line, ", "), passed and "passed" or "FAILED")
  return passed
end

local modelled, ignored = passes("limits modelled", right), passes("limits ignored", ignoring)
os.exit(modelled and not ignored and 0 or 1)
