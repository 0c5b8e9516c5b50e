-- The peak of the posterior on unbounded coordinates, where the samplers and the optimiser both begin.

local core = require "vela.core.mode"
local list = require "vela.list"
local random = require "vela.core.random"
local settings = require "vela.host.settings"

local TOLERANCE = 1e-3
local SCATTERED_STARTS, WIDEST_SCATTER = 300, 4

---Searches from the model's own start or, if the posterior is zero there, from ever further around it.
---@param model vela.Model
---@param density userdata|function with the Jacobian, which keeps the peak off the priors' bounds
---@return vela.core.Mode? peak
---@return vela.core.Outcome? outcome
---@return number[]? coordinates
---@return any problem
local function find_peak(model, density)
  local start, generator = model:_start(), random.new(1, 1)
  for tries = 0, SCATTERED_STARTS do
    local scatter = WIDEST_SCATTER * tries / SCATTERED_STARTS
    local point = list.map(start, function(x) return x + scatter * generator:normal() end)
    local peak, outcome, coordinates, problem = core.find(density, point, TOLERANCE, settings.threads)
    if outcome ~= "no start" then return peak, outcome, coordinates, problem end
  end
  return nil, "no start"
end

return find_peak
