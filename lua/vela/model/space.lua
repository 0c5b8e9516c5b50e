-- A model's posterior in the unbounded coordinates that samplers and optimisers move in.
local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local coordinates = require "vela.model.coordinates"
local hints = require "vela.model.hints"
local list = require "vela.base.list"

---@class (private) vela.Space
---@field joint vela.Joint
---@field first table<vela.Expression, number[]> the values to start from
---@field bends table<vela.Expression, vela.Bend>
---@field map vela.Coordinates
---@field programs table<string, vela.Compiled> made on first use
---@field is_settled boolean? whether the coordinates have been fitted to the data
local Space = {}
Space.__index = Space

---@param joint vela.Joint
---@param terms vela.Term[]
---@return vela.Space
function Space.new(joint, terms)
  local self = setmetatable({ joint = joint, first = hints.start(joint.declared, terms), bends = hints.bends(terms) },
    Space)
  self:choose {}
  return self
end

---Chooses the coordinates anew.
---@param pulls table<vela.Parameter, vela.Pull>
function Space:choose(pulls)
  self.map = coordinates.of(self.joint.declared, self.first, self.bends, pulls)
  self.programs = {}
end

---@param outputs vela.Value[]
---@return vela.Compiled program whose input is the coordinates
function Space:compile(outputs)
  return compile.program(outputs, #self.joint.parameters, function(parameter) return self.map.meanings[parameter] end)
end

---@return vela.Expression plain ln posterior
---@return vela.Expression full the same with the Jacobian
function Space:log_posteriors()
  local plain = Expression.total(list.join({ self.joint.log_likelihood }, self.map.log_prior))
  return plain, Expression.total(list.join({ plain }, self.map.log_jacobian))
end

---@param self vela.Space
---@return vela.Compiled program of those two
local function posterior(self)
  self.programs.posterior = self.programs.posterior or self:compile { self:log_posteriors() }
  return self.programs.posterior
end

---@return vela.Compiled program of each quantity, then of ln |Jacobian|
function Space:recorder()
  self.programs.recorder = self.programs.recorder
    or self:compile(list.join(self.joint.expressions, { Expression.total(self.map.log_jacobian) }))
  return self.programs.recorder
end

---@return vela.Compiled program of the coordinates, from the parameters' values
function Space:inverse()
  self.programs.inverse = self.programs.inverse or self.joint:compile(self.map.inverse)
  return self.programs.inverse
end

---@param position number[]|vela.Column coordinates
---@param with_jacobian boolean
---@return number
function Space:log_density(position, with_jacobian)
  local density = posterior(self):run(position)[with_jacobian and 2 or 1]
  if self.joint.has_gradient or density == -math.huge then return density end
  return density + self.joint:called(self:values(position))
end

---@param with_jacobian boolean
---@return userdata|function density a function of the coordinates if a likelihood is written in Lua
function Space:density(with_jacobian)
  if self.joint.has_gradient then return posterior(self):density(with_jacobian and 2 or 1) end
  return function(position) return self:log_density(position, with_jacobian) end
end

---@param position number[]|vela.Column coordinates
---@return table<string, number> values of every quantity
function Space:values(position) return self.joint:named(self:recorder():elements(position)) end

---@return number[] coordinates
function Space:start()
  return self:inverse():elements(list.flatten(list.map(self.joint.declared, function(p) return self.first[p] end)))
end

return Space
