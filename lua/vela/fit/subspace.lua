-- A model's density as a function of other scores than its coordinates, with some of those held still.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local functions = require "vela.model.functions"
local list = require "vela.base.list"

---@class (private) vela.Subspace
---@field space vela.Space
---@field position vela.Expression the coordinates, of a program's input
---@field idle vela.Expression ln density of the scores of the held coordinates, which are standard normal
local Subspace = {}
Subspace.__index = Subspace

---@param space vela.Space
---@param origin number[]|vela.Column coordinates
---@param widths vela.Column how far each moves for a score of 1; 0 holds it
---@return vela.Subspace
function Subspace.new(space, origin, widths)
  local input = compile.input(1, #widths)
  local is_held = column.new(list.map(widths, function(width) return width == 0 and 1.0 or 0.0 end))
  return setmetatable({ space = space, position = Expression.of(origin) + Expression.of(widths) * input,
    idle = functions.sum(Expression.of(is_held) * input ^ 2) / -2 }, Subspace)
end

---@param node userdata a linear chart's
---@return vela.Subspace subspace in the scores of that chart of this one
function Subspace:through(node)
  local scores = Expression.node(node, { compile.input(1, self.position.length) }, self.position.length)
  return setmetatable({ space = self.space, position = compile.at(self.position, scores),
    idle = compile.at(self.idle, scores) }, Subspace)
end

---@return vela.Compiled program of the coordinates
function Subspace:coordinates() return self.space:compile { self.position } end

---@param with_jacobian boolean
---@return userdata|function density a function if a likelihood is written in Lua
function Subspace:density(with_jacobian)
  local space = self.space
  if space.joint.has_gradient then
    local plain, full = space:log_posteriors()
    return space:compile { compile.at(with_jacobian and full or plain, self.position) + self.idle }:density(1)
  end
  local program = space:compile { self.idle, self.position }
  return function(scores)
    local outputs = program:elements(scores)
    return outputs[1] + space:log_density(list.slice(outputs, 2), with_jacobian)
  end
end

return Subspace
