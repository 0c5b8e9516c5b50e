-- The search for every mode of a posterior. Cheap scouts climb from draws of the priors, and from each mode with two
-- parts of a mixture exchanged; where one ends on a hill of its own, the optimiser finds the top.

local Matrix = require "vela.table.matrix"
local check = require "vela.base.check"
local column = require "vela.core.column"
local core = require "vela.core.mode"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local peak = require "vela.fit.peak"
local prior_draws = require "vela.model.prior_draws"
local random = require "vela.core.random"
local settings = require "vela.base.settings"

-- Rounds of scouts go on until they have spent so many gradients, about a tenth of a quick fit's. Where there are
-- several peaks there may well be more, so that grows as the square of their number.
local SCOUTS, MOST_ROUNDS, BUDGET, BUDGET_PER_DIMENSION = 16, 32, 1200, 400
local SCOUT_STEPS, SCOUT_TOLERANCE, SCOUT_BOLDNESS = 200, 0.02, 3
local MOST_PEAKS = 48
local STREAM = -3

-- In ln p. A lower peak may be the heavier by being wider, and the more so in many dimensions.
local REACH, REACH_PER_PARAMETER = 12, 1 / 3
-- Chains cross a dip this shallow by themselves. It is looked for at these shares of the way, which no period matches.
local SHALLOW, WAY = 2, { 0.5, 0.27, 0.76, 0.13, 0.89, 0.38, 0.62 }
local HIGHER = 0.1 -- in ln p, beyond the optimiser's tolerance
-- A relabelling has the same mass, in its logarithm, and the same place, in standard deviations.
local SAME_MASS, SAME_PLACE = 0.15, 0.3
-- That of a coordinate that is uniform over its interval. A peak's Gaussian knows nothing of the interval's ends.
local WIDEST_VARIANCE = 33

---@class (private) vela.Peak: vela.core.Mode
---@field precision vela.Matrix of the Gaussian that stands for it
---@field spread vela.Matrix that Gaussian's covariance
---@field factor vela.Matrix its Cholesky factor
---@field log_volume number ln of that factor's determinant
---@field log_mass number up to a constant
---@field copies integer itself and its relabellings; 0 for one that another stands for

---@class (private) vela.Search
---@field model vela.Model
---@field density userdata|function
---@field peaks vela.Peak[]
---@field exchanges { program: vela.Compiled, weights: table<vela.Parameter, true> }[]
---@field evaluations number
local Search = {}
Search.__index = Search

---@param point vela.core.Mode
---@return vela.Peak? peak none if no Gaussian fits there
function Search:weigh(point)
  local precision = linalg.invert(point.covariance)
  if not precision then return nil end
  for i, parameter in ipairs(self.model.parameters) do
    if parameter.prior:is_bounded() then precision:set(i, i, precision:get(i, i) + 1 / WIDEST_VARIANCE) end
  end
  local covariance, ln_det = linalg.invert(precision)
  local factor = covariance and linalg.cholesky(covariance)
  return factor and list.merged(point, { precision = precision, spread = covariance, factor = factor,
    log_volume = -ln_det / 2, log_mass = point.log_density - ln_det / 2, copies = 1 })
end

---@param points { log_density: number }[]
---@return number[]
local function heights_of(points) return list.map(points, function(point) return point.log_density end) end

---@param from { coordinates: number[] }
---@param to { coordinates: number[] }
---@return number[][] points on the straight line between them
local function way_between(from, to)
  return list.map(WAY, function(share)
    return list.map(from.coordinates, function(u, i) return u + share * (to.coordinates[i] - u) end)
  end)
end

---@param known vela.Peak
---@param point table
---@return number[] heights along the straight line to it
function Search:heights_straight(known, point)
  return heights_of(core.scout(self.density, matrix.from(way_between(known, point)), 0, 1, 0, known.covariance))
end

---A ridge may curve away from the straight line. So scouts climb from that line, under a covariance that has no width
---along it.
---@param known vela.Peak
---@param other vela.Peak
---@return number[] heights along the highest way between them
function Search:heights_on_ridge(known, other)
  local size, gap = self.model.dimension, column.new(other.coordinates) - column.new(known.coordinates)
  local both = Matrix._tabulate(size, function(i, j) return known.spread:get(i, j) + other.spread:get(i, j) end)
  local distance = (linalg.solve(both, gap) * gap):sum()
  local across = Matrix._tabulate(size, function(i, j) return both:get(i, j) - gap[i] * gap[j] / distance end)
  local way = matrix.from(way_between(known, other))
  return heights_of(core.scout(self.density, way, SCOUT_TOLERANCE, settings.threads, SCOUT_STEPS, across))
end

---@param point table
---@param heights fun(self: vela.Search, known: vela.Peak, point: table): number[]
---@return integer? index of a known peak from which no valley parts it
function Search:hill_of(point, heights)
  for index, known in ipairs(self.peaks) do
    local lowest = math.min(table.unpack(heights(self, known, point)))
    if lowest > math.min(point.log_density, known.log_density) - SHALLOW then return index end
  end
end

---@param point { log_density: number }
---@param index integer? its hill
---@return boolean whether it shows a hill that is not known, or a higher top of one that is
function Search:is_news(point, index)
  return not index or point.log_density > self.peaks[index].log_density + HIGHER
end

---@return number floor the ln p below which a peak is not worth a look
function Search:floor()
  return math.max(table.unpack(heights_of(self.peaks))) - REACH - REACH_PER_PARAMETER * #self.model.joint:free()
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

---@param starts number[][]
function Search:explore(starts)
  if #starts == 0 then return end
  local guide = self.peaks[1].covariance:copy()
  for i = 1, self.model.dimension do guide:set(i, i, guide:get(i, i) * SCOUT_BOLDNESS) end
  local scouts = core.scout(self.density, matrix.from(starts), SCOUT_TOLERANCE, settings.threads, SCOUT_STEPS, guide)
  for _, scout in ipairs(list.sorted_by(scouts, function(own) return -own.log_density end)) do
    self.evaluations = self.evaluations + scout.evaluations
    local is_high = #self.peaks < MOST_PEAKS and scout.log_density > self:floor()
    if is_high and self:is_news(scout, self:hill_of(scout, self.heights_straight)) then
      local top = peak.settled(self.density, scout.coordinates)
      local found = top and self:weigh(top)
      local index = found and (self:hill_of(found, self.heights_straight) or self:hill_of(found, self.heights_on_ridge))
      if found and self:is_news(found, index) then
        self.peaks[index or #self.peaks + 1] = found
        self:explore_exchanges(found)
      end
    end
  end
end

---@param from vela.Peak
function Search:explore_exchanges(from)
  local starts = {}
  for _, exchange in ipairs(self.exchanges) do starts[#starts + 1] = self:exchanged(from, exchange) end
  self:explore(starts)
end

---What is measured, such as a host's distance or a systematic, starts where it is at the first peak.
---@param stream vela.core.Random
---@return number[][] starts
function Search:draw_starts(stream)
  local model, first = self.model, self.peaks[1].coordinates
  local columns = model.space:inverse():map((prior_draws.weighted(model, SCOUTS, stream)))
  return list.generate(SCOUTS, function(draw)
    return list.map(model.parameters, function(parameter, i)
      local u = parameter.whole.is_own and first[i] or columns[i][draw]
      return check.is_finite(u) and u or first[i] * stream:normal()
    end)
  end)
end

---@param a vela.Peak
---@param b vela.Peak
---@return boolean whether an exchange turns the one into the other
function Search:are_relabellings(a, b)
  if math.abs(a.log_mass - b.log_mass) >= SAME_MASS then return false end
  local parameters, widths = self.model.parameters, b.covariance:_errors()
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
  local function distance(other)
    return list.sum(other.coordinates, function(u, i)
      return (u - first.coordinates[i]) ^ 2 / first.covariance:get(i, i)
    end)
  end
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

---@param model vela.Model
---@param density userdata|function with the Jacobian
---@param first vela.core.Mode the peak above the model's own start
---@param seed integer
---@return vela.Peak[] peaks a lone one may be a plain vela.core.Mode
---@return boolean is_complete false if there were too many to follow
local function search(model, density, first, seed)
  local self = setmetatable({ model = model, density = density, evaluations = 0, exchanges = exchanges_of(model) },
    Search)
  self.peaks = { self:weigh(first) }
  if not self.peaks[1] then return { first }, true end
  self:explore_exchanges(self.peaks[1])
  local stream, per_gradient = random.new(seed, STREAM), model.joint.has_gradient and 1 or 2 * model.dimension + 1
  local budget = math.min(BUDGET, BUDGET_PER_DIMENSION * model.dimension) * per_gradient
  for _ = 1, MOST_ROUNDS do
    local known = #self.peaks
    self:explore(self:draw_starts(stream))
    if self.evaluations > budget * known ^ 2 and #self.peaks == known then break end
  end
  self:count_copies()
  return self.peaks, #self.peaks < MOST_PEAKS
end

return search
