-- The peak of the posterior on unbounded coordinates, where the samplers and the optimiser both begin.

local Matrix = require "vela.table.matrix"
local core = require "vela.core.mode"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local random = require "vela.core.random"
local settings = require "vela.base.settings"

local peak = {}

local TOLERANCE, SETTLED = 1e-3, 0.1 -- shortfalls in ln p
local SCATTERED_STARTS, WIDEST_SCATTER = 300, 4
local STAGES = 16 -- on the way up a posterior with no peak

---Away from a peak the curvature may all but vanish. A coordinate's natural unit is 1, so no width need pass 2.
---@param covariance vela.Matrix
local function narrow(covariance)
  local size, widths = covariance:size(), covariance:_errors()
  for i = 1, size do
    local shrink = math.min(1, 2 / widths[i])
    for j = 1, size do
      covariance:set(i, j, shrink * covariance:get(i, j))
      covariance:set(j, i, shrink * covariance:get(j, i))
    end
  end
end

---@param point vela.core.Mode
---@return number log_mass of the Gaussian that fits there
local function log_mass(point)
  local factor = linalg.cholesky(point.covariance)
  return factor and point.log_density + Matrix._ln_det(factor) or -math.huge
end

---A density may rise without end as a dispersion shrinks, down a funnel that holds no mass.
---This climbs in stages, and takes the place on the way that holds the most.
---@param density userdata|function
---@param start number[]
local function heaviest_on_the_way(density, start)
  local best
  for steps = 0, STAGES do
    local point, outcome, coordinates, problem = core.find(density, start, TOLERANCE, settings.threads, steps)
    if best and outcome == "nan" and not problem then break end
    if not point then return nil, outcome, coordinates, problem end
    narrow(point.covariance)
    if not best or log_mass(point) > log_mass(best) then best = point end
    start = point.coordinates
  end
  return best
end

---@param top vela.core.Mode
---@return boolean
local function is_settled(top) return top.definite and top.shortfall < SETTLED end

---@param density userdata|function
---@param start number[]
---@return vela.core.Mode? peak the one above `start`, if there is a true one
function peak.settled(density, start)
  local top = core.find(density, start, TOLERANCE, settings.threads)
  return top and is_settled(top) and top or nil
end

---Searches from the model's own start or, if the posterior is zero there, from ever further around it.
---@param model vela.Model
---@param density userdata|function with the Jacobian, which keeps the peak off the priors' bounds
---@return vela.core.Mode? peak
---@return vela.core.Outcome? outcome
---@return number[]? coordinates
---@return any problem
function peak.find(model, density)
  local centre, generator = model.space:start(), random.new(1, 1)
  for tries = 0, SCATTERED_STARTS do
    local scatter = WIDEST_SCATTER * tries / SCATTERED_STARTS
    local start = list.map(centre, function(x) return x + scatter * generator:normal() end)
    local top, outcome, coordinates, problem = core.find(density, start, TOLERANCE, settings.threads)
    -- Far enough down a funnel the dispersion underflows, which gives NaN. The sampler will meet a real fault again.
    local peakless = top and not is_settled(top) or outcome == "nan" and not problem
    if peakless then return heaviest_on_the_way(density, start) end
    if outcome ~= "no start" then return top, outcome, coordinates, problem end
  end
  return nil, "no start"
end

return peak
