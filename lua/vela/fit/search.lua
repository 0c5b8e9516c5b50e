-- The search for every mode of a posterior. Cheap scouts climb from draws of the priors, from each mode with two parts
-- of a mixture exchanged, and from the top of each term of a sum; where one ends on a hill of its own, the optimiser
-- finds the top. No peak is judged by its height.

local Climber = require "vela.fit.climber"
local Expression = require "vela.model.expression"
local axes = require "vela.fit.axes"
local chart = require "vela.core.chart"
local check = require "vela.base.check"
local column = require "vela.core.column"
local list = require "vela.base.list"
local prior_draws = require "vela.model.prior_draws"
local random = require "vela.core.random"
local vector = require "vela.model.vector"

-- Rounds of scouts go on until they have spent so many gradients, about a tenth of a quick fit's. Where there are
-- several peaks there may well be more, so that grows as the square of their number.
local SCOUTS, MOST_ROUNDS, BUDGET, BUDGET_PER_DIMENSION = 16, 32, 1200, 400
local CURVATURES_A_CLIMB, REACH_A_PARAMETER = 4, 0.1
local SLIGHT = 12 -- in ln mass: a peak whose Gaussian is this much lighter than another's does not count for that
local MOST_PEAKS, MOST_PARTS, MOST_TERMS, MOST_DRAWN = 48, 6, 48, 1000
local STREAM = -3

-- Chains cross a dip this shallow by themselves. It is looked for at these shares of the way, which no period matches.
local SHALLOW, WAY = 2, { 0.5, 0.27, 0.76, 0.13, 0.89, 0.38, 0.62 }
local HIGHER, FINE = 0.1, 1e-6 -- in ln p: beyond the optimiser's usual tolerance, and far within it
-- A relabelling has the same height, in its logarithm, and the same place, in standard deviations.
local SAME_HEIGHT, SAME_PLACE = 0.15, 0.3

---@class (private) vela.Peak: vela.core.Mode
---@field mode integer the first peak from which no valley parts it
---@field hill integer likewise, but a term of a sum is a hill of its own
---@field copies integer itself and its relabellings; 0 for one that another stands for

---@class (private) vela.Search
---@field model vela.Model
---@field climber vela.Climber
---@field peaks vela.Peak[]
---@field parts integer of those, the ones that are not the first of their mode
---@field spent integer the climber's evaluations at the start
---@field budget integer
---@field exchanges { program: vela.Compiled, weights: table<vela.Parameter, true> }[]
local Search = {}
Search.__index = Search

---A ridge may curve away from the straight line between two points. So scouts may climb from that line, across it.
---@param point vela.core.Mode
---@param steps? 0 to try the line itself
---@return integer? index of a known peak from which no valley parts it
function Search:hill_of(point, steps)
  local _, index = list.find(self.peaks, function(known)
    local gap = point.coordinates - known.coordinates
    local way = list.map(WAY, function(share) return known.coordinates + share * gap end)
    local floor = math.min(point.log_density, known.log_density) - SHALLOW
    local ends = self.climber:scout(way, { chart = known.chart, across = gap, steps = steps })
    return not list.find(ends, function(own) return own.log_density < floor end)
  end)
  return index
end

---@param point vela.core.Mode
---@return boolean whether it lies by a known peak, and no higher
function Search:is_known(point)
  return list.find(self.peaks, function(known)
    local is_near = (axes.scores(known, point.coordinates) ^ 2):sum() < 2 * SHALLOW
    return is_near and math.abs(point.log_density - known.log_density + SHALLOW) < SHALLOW + HIGHER
  end) ~= nil
end

---@param from vela.Peak
---@param exchange table
---@return number[]? coordinates none if they lie outside the priors
function Search:exchanged(from, exchange)
  local model = self.model
  local values = exchange.program:elements(model.joint:input(model.space:values(from.coordinates)))
  local coordinates = model.space:inverse():elements(values)
  return #list.filter(coordinates, check.is_finite) == model.dimension and coordinates or nil
end

---A hill may have a second top, or a wide term under a narrow one. Chains then do better with a Gaussian for each.
---@param top vela.Peak
---@param is_term? boolean whether it is the top of one term of a sum
---@return boolean is_new
function Search:add(top, is_term)
  local typical, index = chart.point(top.chart, list.filled(self.model.dimension, 1.0)), #self.peaks + 1
  local function height(peak) return peak.log_density - (axes.scores(peak, typical) ^ 2):sum() / 2 end
  local near = self:hill_of(top, 0) or self:hill_of(top)
  local known = near and self.peaks[near]
  local gain = known and Climber.log_mass(top) - Climber.log_mass(known)
  if known and (gain < -SLIGHT or not Climber.is_settled(top)) then return false end -- chains can walk there
  if known and not Climber.is_settled(known) and gain > 0 then
    index = near -- that one only marked the way up
  elseif known then
    local is_covered = list.find(self.peaks, function(other) return height(other) > height(top) - SHALLOW end)
    if is_covered or self.parts >= MOST_PARTS and top.log_density < known.log_density + HIGHER then return false end
    self.parts = self.parts + 1
  end
  if index > MOST_PEAKS then return false end
  top.mode, top.hill = known and known.mode or index, known and not is_term and known.hill or index
  self.peaks[index] = top
  self:explore_exchanges(top)
  return true
end

---Where one curvature costs much of the budget, a scout goes further without, and is left if it stays far down.
---@param scout vela.core.Mode
---@return boolean is_in_vain whether a whole climb led to nothing new
function Search:follow(scout)
  local first = self.peaks[1]
  local shared = chart.shape(first.chart)
  if shared > BUDGET / CURVATURES_A_CLIMB then
    scout = self.climber:scout({ scout.coordinates }, { chart = first.chart, steps = shared })[1]
    if scout.log_density < first.log_density - shared * REACH_A_PARAMETER then return true end
  end
  local hill = self:is_known(scout) or self:hill_of(scout, 0)
  if hill == true or hill and scout.log_density < self.peaks[hill].log_density + HIGHER then return false end
  local top = self.climber:find(scout.coordinates)
  if not top or self:is_known(top) then return true end
  -- A climb along a thin, curved ridge stops short.
  top = self.climber:find(top.coordinates, { chart = top.chart, guided = true, tolerance = FINE, fit_widths = true })
  return not top or self:is_known(top) or not self:add(top)
end

---@return boolean
function Search:is_over_budget()
  local masses = column.new(list.map(self.peaks, Climber.log_mass))
  local rivals = #list.filter(masses:list(), function(mass) return mass > masses:max() - SLIGHT end)
  return self.climber.evaluations > self.spent + self.budget * rivals ^ 2
end

---@param starts (number[]|vela.Column)[]
---@param is_blind? boolean whether they are random. Most such scouts merely stall, so the lowest may be left.
function Search:explore(starts, is_blind)
  local scouts = self.climber:scout(starts, { chart = self.peaks[1].chart })
  for _, scout in ipairs(list.sorted_by(scouts, function(own) return -own.log_density end)) do
    if #self.peaks == MOST_PEAKS or scout.log_density == -math.huge then return end
    if self:follow(scout) and is_blind and self:is_over_budget() then return end
  end
end

---@param from vela.core.Mode
function Search:explore_exchanges(from)
  local starts = {}
  for _, exchange in ipairs(self.exchanges) do starts[#starts + 1] = self:exchanged(from, exchange) end
  self:explore(starts)
end

---A term that is lost in a sum at the first peak may have a peak of its own, however narrow. If the sum is not one for
---each row, the term is a whole part of the posterior.
function Search:explore_terms()
  local _, posterior = self.model.space:log_posteriors()
  local sums, first, tops = Expression.find({ self.model.joint.log_likelihood }, "log_add_exp"), self.peaks[1], {}
  local function is_sum(part) return part.op == "log_add_exp" end
  local function terms_of(part) return is_sum(part) and list.flatten(list.map(part.args, terms_of)) or { part } end
  local inner = list.positions(list.flatten(list.map(sums, function(sum) return sum.args end)))
  for _, sum in ipairs(list.filter(sums, function(own) return own.varies and not inner[own] end)) do
    for _, term in ipairs(terms_of(sum)) do
      if #tops == MOST_TERMS then break end
      local alone = Expression.substitute(posterior, { [sum] = vector.filled(term, sum.length) })
      local top = sum.length == 1 and self.climber:find(first.coordinates, { fit_widths = true }, alone) or nil
      tops[#tops + 1] = top or self.climber:scout({ first.coordinates }, { chart = first.chart }, alone)[1]
    end
  end
  self:explore(list.map(tops, function(top) return top.coordinates end))
  for _, top in ipairs(list.filter(tops, function(own) return own.chart end)) do self:add(top, true) end
end

---What is measured, such as a host's distance or a systematic, starts where it is at the first peak, as do long vectors.
---@param stream vela.core.Random
---@return vela.Column[] starts
function Search:draw_starts(stream)
  local model, first = self.model, self.peaks[1].coordinates
  local drawn = list.positions(list.filter(model.joint.declared, function(whole)
    return not whole.is_own and whole.length <= MOST_DRAWN
  end))
  local columns = model.space:inverse():map((prior_draws.weighted(model, SCOUTS, stream, { only = drawn })))
  local moving = list.filter(list.numbers(model.dimension), function(i) return drawn[model.parameters[i].whole] end)
  return list.generate(SCOUTS, function(draw)
    local start = first:list()
    for _, i in ipairs(moving) do
      start[i] = check.is_finite(columns[i][draw]) and columns[i][draw] or first[i] * stream:normal()
    end
    return column.new(start)
  end)
end

---@param a vela.Peak
---@param b vela.Peak
---@return boolean whether an exchange turns the one into the other
function Search:are_relabellings(a, b)
  if math.abs(a.log_density - b.log_density) >= SAME_HEIGHT then return false end
  local parameters, widths = self.model.parameters, axes.widths(b)
  return list.find(self.exchanges, function(exchange)
    local moved = self:exchanged(a, exchange)
    return moved and not list.find(list.numbers(#moved), function(i)
      local is_elsewhere = math.abs(moved[i] - b.coordinates[i]) >= SAME_PLACE * widths[i]
      return is_elsewhere and not exchange.weights[parameters[i].whole]
    end)
  end) ~= nil
end

---Of each set of relabellings, the one that lies nearest to the first peak stands for all.
function Search:count_copies()
  local first, seen = self.peaks[1], {}
  local function distance(other) return (axes.scores(first, other.coordinates) ^ 2):sum() end
  local function gather(member, set)
    seen[member], member.copies = true, 0
    table.insert(set, member)
    for _, other in ipairs(self.peaks) do
      if not seen[other] and self:are_relabellings(member, other) then gather(other, set) end
    end
    return set
  end
  for _, leader in ipairs(self.peaks) do
    local set = not seen[leader] and list.sorted_by(gather(leader, {}), distance)
    if set then set[1].copies = #set end
  end
end

---@param model vela.Model
---@return table[]
local function exchanges_of(model)
  return list.flatten(list.map(model.terms, function(term)
    return list.map((term:ask "advise" or {}).exchanges or {}, function(exchange)
      return { weights = exchange.weights,
        program = model.joint:compile(list.map(model.joint.declared, function(p) return exchange.swap[p] or p end)) }
    end)
  end))
end

---@param climber vela.Climber
---@param first vela.core.Mode the peak above the model's own start
---@param seed integer
---@return vela.Peak[] peaks
---@return boolean is_complete false if there were too many to follow
local function search(climber, first, seed)
  local model = climber.model
  local per_gradient = model.joint.has_gradient and 1 or 2 * model.dimension + 1
  local self = setmetatable({ model = model, climber = climber, peaks = { first }, exchanges = exchanges_of(model),
    parts = 0, spent = climber.evaluations }, Search)
  self.budget = math.min(BUDGET, BUDGET_PER_DIMENSION * model.dimension) * per_gradient
  first.mode, first.hill = 1, 1
  self:explore_exchanges(first)
  local stream = random.new(seed, STREAM)
  for _ = 1, MOST_ROUNDS do
    local known = #self.peaks
    self:explore(self:draw_starts(stream), true)
    if self:is_over_budget() and #self.peaks == known then break end
  end
  if self.peaks[2] or not model.joint.is_smooth then first.chart = climber:with_widths(first).chart end
  if model.joint.has_gradient then self:explore_terms() end
  self:count_copies()
  return self.peaks, #self.peaks < MOST_PEAKS
end

return search
