-- The integral of a density, from draws of it: the optimal bridge of Meng and Wong, "Simulating ratios of normalizing
-- constants via a simple identity", between a Gaussian and the density made symmetric about that Gaussian's centre.

local Gaussian = require "vela.model.gaussian"
local column = require "vela.core.column"
local diagnostics = require "vela.core.diagnostics"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local mode = require "vela.core.mode"

local MOST_DRAWS = 4000 -- at which the density is evaluated; as many again come from the Gaussian
local LEAST_DRAWS_A_DIMENSION, LEAST_WITH_GRADIENTS = 3, 1.5
local TOLERANCE, MOST_ROUNDS = 1e-9, 1000

---@class (private) vela.Chains draws of unbounded coordinates: chains one after another, step by step
---@field columns vela.Column[]
---@field chains integer
---@field walkers integer draws a step
---@field gradient? fun(coordinates: number[]): vela.Column of the log density

---A Gaussian that was fitted to the draws that also judge it would bias the result.
---@param sample vela.Chains
---@return integer[] fitting the first half of each chain
---@return integer[] judging whole steps of the second half
local function split(sample)
  local length, walkers = #sample.columns[1] // sample.chains, sample.walkers
  local fitting, judging = {}, {}
  local half = length // walkers // 2
  local steps = list.spaced(length // walkers - half, math.max(16, MOST_DRAWS // (sample.chains * walkers)))
  for chain = 0, sample.chains - 1 do
    for i = 1, half * walkers do fitting[#fitting + 1] = chain * length + i end
    for _, step in ipairs(steps) do
      for walker = 1, walkers do judging[#judging + 1] = chain * length + (half + step - 1) * walkers + walker end
    end
  end
  return fitting, judging
end

---@param columns vela.Column[]
---@param centre vela.Column
---@return vela.Matrix
local function covariance_of(columns, centre)
  local deviations = list.map(columns, function(values, i) return values - centre[i] end)
  local scaled = list.map(deviations, function(values) return values / (#values - 1) end)
  return linalg.cross(matrix.from(deviations), matrix.from(scaled))
end

---The covariance of n draws in d dimensions misses the true one by d² / 4n in ln p. Where that passes 1, the gradients
---make up for it.
---@param sample vela.Chains
---@param rows integer[]
---@return vela.Column centre
---@return vela.Matrix? covariance nil if the draws are too few
local function fitted_gaussian(sample, rows)
  local dimension, chosen = #sample.columns, column.new(rows)
  local columns = list.map(sample.columns, function(values) return values:take(chosen) end)
  local centre = column.new(list.map(columns, function(values) return values:mean() end))
  if not sample.gradient or 4 * #rows > dimension ^ 2 then
    return centre, #rows >= LEAST_DRAWS_A_DIMENSION * dimension and covariance_of(columns, centre) or nil
  elseif #rows < LEAST_WITH_GRADIENTS * dimension then
    return centre, nil
  end
  local gradients = list.map(rows, function(row)
    return sample.gradient(list.map(sample.columns, function(values) return values[row] end))
  end)
  return centre, mode.covariance(linalg.transpose(matrix.from(columns)), matrix.from(gradients))
end

---@return number logarithm of e^a + e^b
local function log_add(a, b)
  local top = math.max(a, b)
  return top == -math.huge and top or top + math.log(1 + math.exp(-math.abs(a - b)))
end

---@return vela.Column at_draws ln (density / Gaussian) at the judging draws
---@return vela.Column at_proposals the same at draws of the Gaussian
local function log_ratios(sample, log_density, random)
  local fitting, judging = split(sample)
  local dimension = #sample.columns
  local centre, covariance = fitted_gaussian(sample, fitting)
  if not (covariance and linalg.cholesky(covariance)) then
    fail("%d draws are too few for the evidence of %d parameters: go on with fit:extend{}", #sample.columns[1],
      dimension)
  end
  local gaussian = Gaussian.new(covariance --[[@as vela.Matrix]], {})
  local function log_ratio(offset)
    local log_gaussian = gaussian:log_likelihood((gaussian:weigh(offset) * offset):sum())
    return log_add(log_density(centre + offset), log_density(centre - offset)) - math.log(2) - log_gaussian
  end
  local function at_draw(row)
    return log_ratio(column.new(list.map(sample.columns, function(values) return values[row] end)) - centre)
  end
  local function at_proposal()
    local scores = list.map(centre, function() return random:normal() end)
    return log_ratio(linalg.times(gaussian.lower --[[@as vela.Matrix]], scores))
  end
  return column.new(list.map(judging, at_draw)), column.new(list.map(judging, at_proposal))
end

---@param values vela.Column
---@return number variance of their mean, relative to its square, were they independent
local function relative_variance(values) return (values:sd() / values:mean()) ^ 2 / #values end

---@param sample vela.Chains
---@param log_density fun(coordinates: vela.Column): number not normalised
---@param random vela.core.Random
---@return number log_integral
---@return number error of it, after Frühwirth-Schnatter, with the chains' autocorrelation
local function bridge(sample, log_density, random)
  local at_draws, at_proposals = log_ratios(sample, log_density, random)
  local function efficiency(values)
    local ess = diagnostics.describe({ values }, sample.chains, sample.walkers, 1)[1].ess_bulk
    return math.min(1, (ess or #values) / #values)
  end
  local share = efficiency(at_draws) -- effective draws for each proposal
  local estimate, rounds = at_draws:median(), 0
  local from_proposals, from_draws
  repeat
    from_proposals = 1 / (share + math.exp(1) ^ (estimate - at_proposals))
    from_draws = 1 / (share * math.exp(1) ^ (at_draws - estimate) + 1)
    local change = math.log(from_proposals:mean() / from_draws:mean())
    estimate, rounds = estimate + change, rounds + 1
    if rounds > MOST_ROUNDS or math.abs(change) == math.huge then
      fail "bridge sampling did not settle: the posterior is too far from a Gaussian for these draws; try fit:extend{}"
    end
  until math.abs(change) < TOLERANCE
  return estimate, math.sqrt(relative_variance(from_proposals) + relative_variance(from_draws) / efficiency(from_draws))
end

return bridge
