-- The draws of one quantity as a sum of Gaussians, which carries its tails on beyond the last draw.

local column = require "vela.core.column"
local list = require "vela.base.list"

local gaussians = {}

local MOST_PARTS, MOST_VALUES, MOST_STEPS = 4, 1000, 300
local SETTLED = 1e-5 -- in the mean ln density
local NARROWEST = 1e-3 -- of the whole standard deviation, lest a part shrink onto one value
local SEEDS = { { 0, 0.5 }, { 0, 0.05 }, { 0.95, 1 } } -- the ranges of quantiles from which a new part may grow
local TINY = 1e-300

---@alias vela.Normal { weight: number, mean: number, sd: number }

---@param parts vela.Normal[]
---@param values any a number or a column
---@return any[] densities of each part, but for a common factor
local function densities(parts, values)
  return list.map(parts, function(part)
    local scores = (values - part.mean) / part.sd
    return part.weight / part.sd * math.exp(-0.5) ^ (scores * scores) + TINY
  end)
end

---Expectation and maximisation.
---@param values vela.Column
---@param shares vela.Column[] how much of each value each part starts with
---@return { parts: vela.Normal[], shares: vela.Column[], height: number } fitted with the mean ln density as its height
local function improved(values, shares)
  local parts, height, least_sd = {}, -math.huge, NARROWEST * values:sd()
  for _ = 1, MOST_STEPS do
    parts = list.map(shares, function(share)
      local mean = (share * values):sum() / share:sum()
      local variance = (share * (values - mean) * (values - mean)):sum() / share:sum()
      return { weight = share:mean(), mean = mean, sd = math.max(least_sd, math.sqrt(variance)) }
    end)
    local each = densities(parts, values)
    local total, before = list.sum(each), height
    shares = list.map(each, function(density) return density / total end)
    height = list.sum(total:list(), function(density) return math.log(density) end) / #values
    if height - before < SETTLED then break end
  end
  return { parts = parts, shares = shares, height = height }
end

---Parts are added while BIC asks for them, so Gaussian draws give their own mean and standard deviation.
---@param draws vela.Column
---@param ess number their effective number
---@return vela.Normal[]
function gaussians.of(draws, ess)
  local single = { { weight = 1, mean = draws:mean(), sd = draws:sd() } }
  if single[1].sd == 0 then return single end
  local values = draws:take(draws:_order()):take(column.new(list.spaced(#draws, MOST_VALUES)))
  local best, price = improved(values, { values ^ 0 }), 1.5 * math.log(ess) / ess
  while #best.parts < MOST_PARTS do
    local trials = list.map(SEEDS, function(range)
      local taken = column.new(list.generate(#values, function(i)
        return range[1] < i / #values and i / #values <= range[2] and 0.99 or 0.0
      end))
      local kept = list.map(best.shares, function(share) return share * (1 - taken) end)
      return improved(values, list.join(kept, { taken }))
    end)
    local trial = list.sorted_by(trials, function(own) return -own.height end)[1]
    if trial.height - best.height < price then break end
    best = trial
  end
  return #best.parts > 1 and best.parts or single
end

---@param parts vela.Normal[]
---@param value number
---@return number chance of a value at which the density is lower than at this one
function gaussians.chance_beyond(parts, value)
  local STEP, STEPS = 0.01, 3000 -- out to 30 standard deviations
  local scores = column.new(list.generate(2 * STEPS, function(i) return (i - STEPS - 0.5) * STEP end))
  local masses = (STEP / math.sqrt(2 * math.pi) * math.exp(-0.5) ^ (scores * scores)):list()
  local level = list.sum(densities(parts, value))
  return list.sum(parts, function(part)
    local heights = list.sum(densities(parts, part.mean + part.sd * scores)):list()
    return part.weight * list.sum(masses, function(mass, i) return heights[i] < level and mass or 0 end)
  end)
end

return gaussians
