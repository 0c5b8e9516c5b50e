-- The search for every mode of a posterior. Cheap scouts climb from draws of the priors, from each peak with two parts
-- of a mixture exchanged, and from the top of each term of a sum; where one ends on a hill of its own, the optimiser
-- finds the top.

local Expression = require "vela.model.expression"
local Peaks = require "vela.fit.peaks"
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
local CURVATURES_A_CLIMB, REACH_A_PARAMETER = 4, 0.1 -- the second in ln p
local MOST_TERMS, LONGEST_DRAWN = 48, 1000
local FINE = 1e-6 -- in ln p
local STREAM = -3

---@class (private) vela.Search
---@field model vela.Model
---@field climber vela.Climber
---@field peaks vela.Peaks
---@field spent integer the climber's evaluations at the start
local Search = {}
Search.__index = Search

---@return boolean
function Search:is_over_budget()
  local dimension = self.model.dimension
  local per_gradient = self.model.joint.has_gradient and 1 or 2 * dimension + 1
  local budget = math.min(BUDGET, BUDGET_PER_DIMENSION * dimension) * self.peaks:rivals() ^ 2
  return self.climber.evaluations - self.spent > budget * per_gradient
end

---Where one curvature costs much of the budget, a scout goes further without, and is left if it stays far down.
---@param scout vela.core.Mode
---@return boolean is_in_vain whether a whole climb led to nothing new
function Search:follow(scout)
  local climber, peaks = self.climber, self.peaks
  local shared = chart.shape(peaks[1].chart)
  if shared * CURVATURES_A_CLIMB > BUDGET then
    scout = climber:scout({ scout.coordinates }, { chart = peaks[1].chart, steps = shared })[1]
    if scout.log_density < peaks[1].log_density - shared * REACH_A_PARAMETER then return true end
  end
  if peaks:has(scout) or peaks:is_above(scout) then return false end
  local top = climber:find(scout.coordinates)
  if not top or peaks:has(top) then return true end
  -- A climb along a thin, curved ridge stops short.
  top = climber:find(top.coordinates, { chart = top.chart, guided = true, tolerance = FINE, fit_widths = true })
  if not top or peaks:has(top) or not peaks:add(top) then return true end
  self:explore_exchanges(top)
  return false
end

---@param starts (number[]|vela.Column)[]
---@param is_blind? boolean whether they are random. Most such scouts merely stall, so the lowest may be left.
function Search:explore(starts, is_blind)
  local scouts = self.climber:scout(starts, { chart = self.peaks[1].chart })
  for _, scout in ipairs(list.sorted_by(scouts, function(own) return -own.log_density end)) do
    if #self.peaks == Peaks.MOST or scout.log_density == -math.huge then return end
    if self:follow(scout) and is_blind and self:is_over_budget() then return end
  end
end

---@param from vela.core.Mode
function Search:explore_exchanges(from)
  local starts = {}
  for _, exchange in ipairs(self.peaks.exchanges) do starts[#starts + 1] = self.peaks:exchanged(from, exchange) end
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
      local top = sum.length == 1 and self.climber:find(first.coordinates, { fit_widths = true }, alone)
      tops[#tops + 1] = top or self.climber:scout({ first.coordinates }, { chart = first.chart }, alone)[1]
    end
  end
  self:explore(list.map(tops, function(top) return top.coordinates end))
  for _, top in ipairs(tops) do
    if top.chart then self.peaks:add(top, true) end
  end
end

---What is measured, such as a host's distance or a systematic, starts where it is at the first peak. So do long
---vectors.
---@param stream vela.core.Random
---@return vela.Column[] starts
function Search:draw_starts(stream)
  local model, first = self.model, self.peaks[1].coordinates
  local drawn = list.positions(list.filter(model.joint.declared, function(whole)
    return not whole.is_own and whole.length <= LONGEST_DRAWN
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

---@param climber vela.Climber
---@param first vela.core.Mode the peak above the model's own start
---@param seed integer
---@return vela.Peaks peaks
---@return boolean is_complete false if there were too many to follow
local function search(climber, first, seed)
  local model, peaks, stream = climber.model, Peaks.new(climber, first), random.new(seed, STREAM)
  local self = setmetatable({ model = model, climber = climber, peaks = peaks, spent = climber.evaluations }, Search)
  self:explore_exchanges(first)
  for _ = 1, MOST_ROUNDS do
    local known = #peaks
    self:explore(self:draw_starts(stream), true)
    if self:is_over_budget() and #peaks == known then break end
  end
  if model.joint.has_gradient then self:explore_terms() end
  if peaks[2] or not model.joint.is_smooth then peaks[1].chart = climber:with_widths(peaks[1]).chart end
  peaks:count_copies()
  return peaks, #peaks < Peaks.MOST
end

return search
