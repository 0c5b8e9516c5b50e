-- A short run that shows the shape of a posterior, where that may be too curved for a sampler to follow.

local Matrix = require "vela.table.matrix"
local column = require "vela.core.column"
local core = require "vela.core.mode"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local sampler = require "vela.core.sampler"
local settings = require "vela.base.settings"

local pilot = {}

local MOST_DIMENSIONS = 12
-- So many widths from its peak, a Gaussian has fallen by 4.5. A ridge that curves away leaves both sides lower still.
local REACH, SUSPECT_FALL = 3, 5.5
local PLAN = { method = "nuts", chains = 4, warmup = 60, max_depth = 8, target_accept = 0.7 }
local STEPS = 600
local EASY_GRADIENTS = 8 -- for each step

---@param density userdata
---@param peak vela.core.Mode
---@return boolean whether a pilot run may be worth its time
function pilot.is_wanted(density, peak)
  local size = #peak.coordinates
  if size < 2 or size > MOST_DIMENSIONS then return false end
  local widths = peak.covariance:_errors()
  local correlation = Matrix._tabulate(size, function(i, j)
    return peak.covariance:get(i, j) / (widths[i] * widths[j])
  end)
  local variances, axes = linalg.spectrum(correlation)
  local centre, step = column.new(peak.coordinates), REACH * math.sqrt(variances[size]) * axes[size] * widths
  local sides = core.scout(density, matrix.from { centre + step, centre - step }, 0, 1, 0, peak.covariance)
  return math.max(sides[1].log_density, sides[2].log_density) < peak.log_density - SUSPECT_FALL
end

---@param density userdata
---@param start { coordinates: number[], covariance: vela.Matrix }
---@param seed integer
---@return vela.Column[]? draws of each coordinate; nil after any trouble, which the real run will meet and explain
---@return boolean? was_easy
function pilot.run(density, start, seed)
  local chains = sampler.new(density, list.merged(PLAN, { dimension = #start.coordinates, seed = seed }))
  chains:start(start.coordinates, start.covariance)
  local outcome = chains:advance(STEPS, math.huge, settings.threads)
  chains:rest()
  if outcome or chains:steps() < STEPS then return nil end
  local each = list.generate(PLAN.chains, function(chain) return (chains:draws(chain, 0, STEPS)) end)
  local joined = list.generate(#start.coordinates, function(i)
    return column.concat(list.map(each, function(draws) return draws[i] end))
  end)
  return joined, chains:evaluations() < EASY_GRADIENTS * PLAN.chains * (PLAN.warmup + STEPS)
end

return pilot
