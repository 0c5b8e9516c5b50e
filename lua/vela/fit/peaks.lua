-- The peaks that a search has found: which are new, which lie on one hill, and which only relabel others.

local Climber = require "vela.fit.climber"
local axes = require "vela.fit.axes"
local chart = require "vela.core.chart"
local check = require "vela.base.check"
local list = require "vela.base.list"

local MOST_PARTS = 6 -- peaks that are not the first of their mode
-- Chains cross a dip this shallow by themselves. It is looked for at these shares of the way, which no period matches.
local SHALLOW, WAY = 2, { 0.5, 0.27, 0.76, 0.13, 0.89, 0.38, 0.62 }
local HIGHER = 0.1 -- in ln p, beyond the optimiser's tolerance
local SLIGHT = 12 -- in ln mass: a peak whose Gaussian is this much lighter than another's probably does not matter
-- A relabelling has the same height, in its logarithm, and the same place, in standard deviations.
local SAME_HEIGHT, SAME_PLACE = 0.15, 0.3

---@class (private) vela.Peak: vela.core.Mode
---@field mode integer the first peak from which no valley parts it
---@field hill integer likewise, but a term of a sum is a hill of its own
---@field copies integer itself and its relabellings; 0 for one that another stands for

---@class (private) vela.Peaks
---@field [integer] vela.Peak
---@field climber vela.Climber
---@field exchanges { program: vela.Compiled, weights: table<vela.Parameter, true> }[] of two parts of a mixture
---@field parts integer
local Peaks = { MOST = 48 }
Peaks.__index = Peaks

---@param climber vela.Climber
---@param first vela.core.Mode
---@return vela.Peaks
function Peaks.new(climber, first)
  local joint = climber.model.joint
  local exchanges = list.flatten(list.map(climber.model.terms, function(term)
    return list.map((term:ask "advise" or {}).exchanges or {}, function(exchange)
      return { weights = exchange.weights,
        program = joint:compile(list.map(joint.declared, function(p) return exchange.swap[p] or p end)) }
    end)
  end))
  return setmetatable({ list.merged(first, { mode = 1, hill = 1 }), climber = climber, exchanges = exchanges,
    parts = 0 }, Peaks)
end

---A ridge may curve away from the straight line between two points. So scouts may climb from that line, across it.
---@param point vela.core.Mode
---@param steps? 0 to try the line itself
---@return vela.Peak? peak from which no valley parts it
---@return integer? index
function Peaks:hill_of(point, steps)
  return list.find(self, function(known)
    local gap = point.coordinates - known.coordinates
    local way = list.map(WAY, function(share) return known.coordinates + share * gap end)
    local floor = math.min(point.log_density, known.log_density) - SHALLOW
    local ends = self.climber:scout(way, { chart = known.chart, across = gap, steps = steps })
    return not list.find(ends, function(own) return own.log_density < floor end)
  end)
end

---@param point vela.core.Mode
---@return boolean whether it lies by a known peak, and no higher
function Peaks:has(point)
  return list.find(self, function(known)
    local is_near = (chart.scores(known.chart, point.coordinates) ^ 2):sum() < 2 * SHALLOW
    return is_near and math.abs(point.log_density - known.log_density + SHALLOW) < SHALLOW + HIGHER
  end) ~= nil
end

---@param point vela.core.Mode
---@return boolean whether a straight way leads up from it to a known peak
function Peaks:is_above(point)
  local known = self:hill_of(point, 0)
  return known ~= nil and point.log_density < known.log_density + HIGHER
end

---@param top vela.core.Mode
---@return boolean whether a known peak's Gaussian comes near this one's, at a typical point of it
function Peaks:cover(top)
  local typical = chart.point(top.chart, list.filled(#top.coordinates, 1.0))
  local function height(peak) return peak.log_density - (chart.scores(peak.chart, typical) ^ 2):sum() / 2 end
  return list.find(self, function(known) return height(known) > height(top) - SHALLOW end) ~= nil
end

---The top of another hill is always kept. A hill may also have a second top, or a wide term under a narrow one, and
---chains then do better with a Gaussian for each.
---@param top vela.core.Mode
---@param is_term? boolean whether it is the top of one term of a sum
---@return boolean is_kept
function Peaks:add(top, is_term)
  local index, known, place = #self + 1, self:hill_of(top, 0)
  if not known then known, place = self:hill_of(top) end
  if known and place then
    local gain = Climber.log_mass(top) - Climber.log_mass(known)
    if gain < -SLIGHT or not Climber.is_settled(top) then return false end
    if gain > 0 and not Climber.is_settled(known) then
      index = place -- that one only marked the way up
    elseif self:cover(top) or self.parts >= MOST_PARTS and top.log_density < known.log_density + HIGHER then
      return false
    else
      self.parts = self.parts + 1
    end
  end
  if index > Peaks.MOST then return false end
  self[index] = list.merged(top, { mode = known and known.mode or index,
    hill = known and not is_term and known.hill or index })
  return true
end

---@return integer[][] hills the indices of the peaks on each
function Peaks:hills() return (list.grouped(list.numbers(#self), function(k) return self[k].hill end)) end

---@return integer count of those that probably matter
function Peaks:rivals()
  local masses = list.map(self, Climber.log_mass)
  return #list.filter(masses, function(mass) return mass > math.max(table.unpack(masses)) - SLIGHT end)
end

---@param from vela.core.Mode
---@param exchange table
---@return number[]? coordinates none if they lie outside the priors
function Peaks:exchanged(from, exchange)
  local model = self.climber.model
  local values = exchange.program:elements(model.joint:input(model.space:values(from.coordinates)))
  local coordinates = model.space:inverse():elements(values)
  return #list.filter(coordinates, check.is_finite) == model.dimension and coordinates or nil
end

---@param a vela.Peak
---@param b vela.Peak
---@return boolean whether an exchange turns the one into the other
function Peaks:are_relabellings(a, b)
  if math.abs(a.log_density - b.log_density) >= SAME_HEIGHT or not self.exchanges[1] then return false end
  local parameters, widths = self.climber.model.parameters, axes.widths(b)
  return list.find(self.exchanges, function(exchange)
    local moved = self:exchanged(a, exchange)
    return moved and not list.find(list.numbers(#moved), function(i)
      local is_elsewhere = math.abs(moved[i] - b.coordinates[i]) >= SAME_PLACE * widths[i]
      return is_elsewhere and not exchange.weights[parameters[i].whole]
    end)
  end) ~= nil
end

---Of each set of relabellings, the one that lies nearest to the first peak stands for all.
function Peaks:count_copies()
  local seen = {}
  local function distance(other) return (chart.scores(self[1].chart, other.coordinates) ^ 2):sum() end
  local function gather(member, set)
    seen[member], member.copies = true, 0
    table.insert(set, member)
    for _, other in ipairs(self --[=[@as vela.Peak[]]=]) do
      if not seen[other] and self:are_relabellings(member, other) then gather(other, set) end
    end
    return set
  end
  for _, leader in ipairs(self) do
    local set = not seen[leader] and list.sorted_by(gather(leader, {}), distance)
    if set then set[1].copies = #set end
  end
end

return Peaks
