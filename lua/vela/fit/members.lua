-- Which coordinates are members: those of long vectors that act on the other parameters, but not on one another. A
-- chart needs no link between two of them, so its size and its cost are linear in their number.

local chart = require "vela.core.chart"
local column = require "vela.core.column"
local core = require "vela.core.mode"
local list = require "vela.base.list"
local random = require "vela.core.random"

-- The most links that a chart may have. Past that the longest vectors are members, whatever they do to one another.
local members = { SAMPLING = 1e6, OPTIMISING = 2.5e7 }

-- Of two long vectors that act on each other, only the draws can tell which follows which. Up to the second length
-- both stay shared.
local LONG, LONGEST_SHARED = 64, 256

local STEP, AGREEMENT = 1e-5, 0.005
local ASIDE = 0.1 -- how far the test is from the point given, where a symmetry may hide what members do to one another

---The slope along a member must change alike, whichever way the others move.
---@param model vela.Model
---@param density vela.core.Target
---@param near number[] coordinates
---@param wholes vela.Parameter[]
---@return boolean
local function are_independent(model, density, near, wholes)
  local stream, is_chosen = random.new(1, 1), list.positions(wholes)
  local position = column.new(list.map(near, function(x) return x + ASIDE * stream:uniform() end))
  local scale = position * 0 + 1
  local function curvatures()
    local signs = column.new(list.map(model.parameters, function(member)
      return not is_chosen[member.whole] and 0.0 or stream:uniform() < 0.5 and -1.0 or 1.0
    end))
    return signs * (core.slope(density, position + STEP * signs, scale) - core.slope(density, position, scale))
  end
  local first, second = curvatures(), curvatures()
  return (((first - second) ^ 2 - (AGREEMENT * (first + second)) ^ 2):max() or 1) <= 0
end

---@param model vela.Model
---@param density vela.core.Target
---@param position number[] where to try the vectors
---@param most_links number
---@return string chart the identity, with the shared coordinates in its first places
function members.chart(model, density, position, most_links)
  local long = list.filter(model.joint.declared, function(whole) return whole.length >= LONG and not whole.latent end)
  local chosen, shared = {}, model.dimension
  local are_all_apart = long[1] and are_independent(model, density, position, long)
  for _, whole in ipairs(list.sorted_by(long, function(own) return -own.length end)) do
    local with_it = list.join(chosen, { whole })
    if are_all_apart or shared * model.dimension > most_links
      or whole.length > LONGEST_SHARED and are_independent(model, density, position, with_it) then
      chosen, shared = with_it, shared - whole.length
    end
  end
  local first, last, is_chosen = {}, {}, list.positions(chosen)
  for i, member in ipairs(model.parameters) do table.insert(is_chosen[member.whole] and last or first, i) end
  return chart.identity(list.join(first, last), shared)
end

return members
