-- The optimiser on one density, as the searches use it.

local chart = require "vela.core.chart"
local core = require "vela.core.mode"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local members = require "vela.fit.members"
local random = require "vela.core.random"
local settings = require "vela.base.settings"

local TOLERANCE, SETTLED = 1e-2, 0.1 -- shortfalls in ln p
local SCOUT_STEPS, SCOUT_TOLERANCE = 50, 0.02
local SCATTERED_STARTS, WIDEST_SCATTER = 300, 4
local NARROWEST = 1e-10 -- a width in coordinates
local STAGES = { 0, 1, 1, 1, 2, 2, 3, 4, 6, 8, 12, 16, 24, 32 } -- steps on the way up
local FEW_SHARED = 50 -- coordinates, for which those stages cost little
local CLEARLY = 3 -- in ln mass

---Stands between a search and each call of the optimiser, whose results are plain data. It may show progress, and give
---the results that it kept from an earlier run.
---@alias vela.Witness fun(call: fun(): table): table

---@class (private) vela.Climber
---@field model vela.Model
---@field density userdata|function with the Jacobian, which keeps a peak off the priors' bounds
---@field blank string a chart that tells the members from the shared coordinates
---@field witness vela.Witness
---@field evaluations integer
local Climber = {}
Climber.__index = Climber

---@param model vela.Model
---@param witness? vela.Witness
---@return vela.Climber
function Climber.new(model, witness)
  if model.dimension == 0 then fail "this model has no parameter to fit" end
  local density = model.space:density(true)
  return setmetatable({ model = model, density = density, evaluations = 0,
    blank = members.chart(model, density, model.space:start(), members.SAMPLING),
    witness = witness or function(call) return call() end }, Climber)
end

---@param log_posterior? vela.Expression
---@return userdata|function density
function Climber:_density(log_posterior)
  return log_posterior and self.model.space:compile { log_posterior }:density(1) or self.density
end

---@param start number[]|vela.Column
---@param options? vela.core.ClimbOptions
---@param log_posterior? vela.Expression to climb, in place of the model's
---@return vela.core.Mode? top
---@return vela.core.Outcome? outcome why there is none
---@return number[]? coordinates
---@return any problem
function Climber:find(start, options, log_posterior)
  options = list.merged({ chart = self.blank, tolerance = TOLERANCE, threads = settings.threads, rough = true },
    options)
  local results = self.witness(function() return { core.find(self:_density(log_posterior), start, options) } end)
  self.evaluations = self.evaluations + (results[1] and results[1].evaluations or 0)
  return results[1], results[2], results[3], results[4]
end

---@param starts (number[]|vela.Column)[]
---@param options vela.core.ClimbOptions
---@param log_posterior? vela.Expression
---@return vela.core.Mode[] ends
function Climber:scout(starts, options, log_posterior)
  options = list.merged({ steps = SCOUT_STEPS, tolerance = SCOUT_TOLERANCE, threads = settings.threads, rough = true },
    options)
  local ends = self.witness(function() return core.scout(self:_density(log_posterior), starts, options) end)
  self.evaluations = self.evaluations + list.sum(ends, function(own) return own.evaluations end)
  return ends
end

---@param top vela.core.Mode
---@return vela.core.Mode top with a Gaussian that falls as the density does, even at a cusp or on a plateau
function Climber:with_widths(top)
  return self:find(top.coordinates, { chart = top.chart, guided = true, steps = 0, fit_widths = true }) or top
end

---@param point vela.core.Mode
---@return boolean whether it may be the bottom of a funnel, where widths are lost in rounding
local function is_narrow(point) return chart.widths(point.chart):min() < NARROWEST end

---@param top vela.core.Mode
---@return boolean whether it is a smooth peak
function Climber.is_settled(top) return top.definite and top.shortfall < SETTLED and not is_narrow(top) end

---@param point vela.core.Mode
---@return number log_mass of the Gaussian that fits there, up to a constant
function Climber.log_mass(point) return point.log_density + select(2, chart.shape(point.chart)) end

---A density may rise, even without end, as a dispersion shrinks: down a funnel that holds no mass.
---This climbs in stages, and takes a place on the way if it clearly holds more than the top.
---@param start number[]|vela.Column
---@param top vela.core.Mode? where a whole climb ended
function Climber:_heaviest_on_the_way(start, top)
  local best, most = top, top and Climber.log_mass(top) + CLEARLY or -math.huge
  for _, steps in ipairs(STAGES) do
    local point, outcome, coordinates, problem = self:find(start, { steps = steps, fit_widths = true })
    if best and outcome == "nan" and not problem then break end
    if not point then return nil, outcome, coordinates, problem end
    if Climber.log_mass(point) > most then best, most = point, Climber.log_mass(point) end
    if best ~= point and is_narrow(point) or top and point.log_density > top.log_density - CLEARLY then break end
    start = point.coordinates
  end
  return best
end

---Climbs from the model's own start or, if the posterior is zero there, from ever further around it.
---@param centre? number[] another start
---@return vela.core.Mode? peak
---@return any ... why there is none, as `find` gives it
function Climber:first_peak(centre)
  local generator = random.new(1, 1)
  centre = centre or self.model.space:start()
  for tries = 0, SCATTERED_STARTS do
    local scatter = WIDEST_SCATTER * tries / SCATTERED_STARTS
    local start = list.map(centre, function(x) return x + scatter * generator:normal() end)
    local top, outcome, coordinates, problem = self:find(start)
    local is_suspect = top and (top.shortfall > SETTLED or is_narrow(top) or chart.shape(top.chart) <= FEW_SHARED)
    if top and not top.definite then top = self:with_widths(top) end
    -- Far enough down a funnel the dispersion underflows, which gives NaN. The sampler will meet a real fault again.
    if is_suspect or outcome == "nan" and not problem then return self:_heaviest_on_the_way(start, top) end
    if outcome ~= "no start" then return top, outcome, coordinates, problem end
  end
  return nil, "no start"
end

return Climber
