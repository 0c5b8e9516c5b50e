-- A posterior as the samplers see it: a density on unbounded coordinates, and its peaks.

local column = require "vela.core.column"
local core = require "vela.core.sampler"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local search = require "vela.fit.search"
local settle = require "vela.fit.pulls"

local LONGEST_WARMUP = 32 -- times the plan's

---@class (private) vela.Landscape
---@field model vela.Model in whose coordinates the rest is
---@field density userdata|function
---@field peaks vela.Peaks
---@field is_complete boolean false if there were too many to follow
---@field evaluations integer that the search took
local Landscape = {}
Landscape.__index = Landscape

---@param model vela.Model
---@param seed integer of the search
---@param witness? vela.Witness
---@return vela.Landscape landscape with only its model, if the search failed
---@return vela.core.Outcome? outcome why it did
---@return number[]? coordinates
---@return any problem
function Landscape.of(model, seed, witness)
  local climber, first, outcome, position, problem = settle(model, witness)
  local self = setmetatable({ model = climber.model, density = climber.density }, Landscape)
  if not first then return self, outcome, position, problem end
  self.peaks, self.is_complete = search(climber, first, seed)
  self.evaluations = climber.evaluations
  return self, interrupt.pending() and "interrupted" or nil
end

---@param plan table as `vela.Run` has it
---@return vela.core.Sampler
function Landscape:sampler(plan)
  return core.new(self.density, list.merged(plan, { dimension = self.model.dimension, peaks = self.peaks,
    quantities = #self.model.quantities, reach = self.model.space:reach(),
    most_warmup = LONGEST_WARMUP * plan.warmup }))
end

---@param columns vela.Column[] draws of the model's parameters
---@param row integer
---@return vela.Column coordinates of one
function Landscape:locate(columns, row)
  return column.new(self.model.space:inverse():elements(list.map(columns, function(draws) return draws[row] end)))
end

return Landscape
