-- A density on a flat part of a model's coordinates: an origin, plus any mix of some directions.

local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"

local subspace = {}

---@param origin number[]
---@param basis vela.Matrix a row for each coordinate, and a column for each direction
---@param amounts number[]|vela.Column of each direction
---@return number[] coordinates
function subspace.position(origin, basis, amounts)
  local shifts = linalg.cross(basis, matrix.from { amounts })
  return list.map(origin, function(start, i) return start + shifts:get(i, 1) end)
end

---@param space vela.Space
---@param origin number[]
---@param basis vela.Matrix
---@param with_jacobian boolean
---@return userdata|function density of the amounts; a function if a likelihood is written in Lua
function subspace.density(space, origin, basis, with_jacobian)
  if not space.joint.has_gradient then
    return function(amounts) return space:log_density(subspace.position(origin, basis, amounts), with_jacobian) end
  end
  local _, size = basis:size()
  local plain, full = space:log_posteriors()
  local position = Expression.of(origin) + basis * compile.input(1, size)
  local density = compile.at(with_jacobian and full or plain, position)
  return compile.program({ density }, size, function(parameter) return space.map.meanings[parameter] end):density(1)
end

return subspace
