-- A model's posterior in the unbounded coordinates that samplers and optimisers move in.
local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local coordinates = require "vela.model.coordinates"
local hints = require "vela.model.hints"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

---@class (private) vela.Space
---@field joint vela.Joint
---@field first table<vela.Expression, number[]> the values to start from
---@field map vela.Coordinates
---@field programs table<string, vela.Compiled> made on first use
local Space = {}
Space.__index = Space

---@param joint vela.Joint
---@param terms vela.Term[]
---@return vela.Space
function Space.new(joint, terms)
  return Space.pulled({ joint = joint, first = hints.start(joint.declared, terms), bends = hints.bends(terms) }, {})
end

---@param self { joint: vela.Joint, first: table, bends: table }
---@param pulls table<vela.Parameter, vela.Pull>
---@return vela.Space space of the same posterior, in which members are measured from where those expect them
function Space.pulled(self, pulls)
  return setmetatable({ joint = self.joint, first = self.first, programs = {}, bends = self.bends,
    map = coordinates.of(self.joint.declared, self.first, self.bends, pulls) }, Space)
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

---@return vela.Compiled program of one vector: each quantity, and then ln |Jacobian|
function Space:recorder()
  self.programs.recorder = self.programs.recorder
    or self:compile { vector.stack(list.join(self.joint.expressions, { Expression.total(self.map.log_jacobian) })) }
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

---@return number[] reach for each coordinate, how far from 0 its parameter meets a bound and levels off
function Space:reach()
  return list.map(self.joint.parameters, function(member) return self.map.reach[member.whole] end)
end

---@return number[] coordinates
function Space:start()
  return self:inverse():elements(list.flatten(list.map(self.joint.declared, function(p) return self.first[p] end)))
end

return Space
