-- The integral of a posterior, from draws of it: the optimal bridge of Meng and Wong, "Simulating ratios of normalizing
-- constants via a simple identity". Its other end is the mixture of the Gaussians that a sampler's charts bend. That
-- sampler warms up anew, since charts that were fitted to the draws that also judge them would bias the result.

local chart = require "vela.core.chart"
local column = require "vela.core.column"
local diagnostics = require "vela.core.diagnostics"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local options = require "vela.fit.options"
local settings = require "vela.base.settings"
local target = require "vela.fit.target"

-- The draws at which the density is evaluated; as many again come from the mixture. The few are tried first.
local FEW_DRAWS, MOST_DRAWS, SMALL_ERROR = 300, 1400, 0.01
local WARMUP = 120
local EVEN_SHARE = 0.05 -- of the mixture, which goes to every mode alike
local MISSED_SHARE = 0.05 -- of the bridge, which no hill without draws may carry
local TOLERANCE, MOST_ROUNDS = 1e-9, 1000

---@param logs number[]
---@return number logarithm of the sum of their exponentials
local function log_sum(logs)
  local top = math.max(table.unpack(logs))
  return top == -math.huge and top or top + math.log(list.sum(logs, function(own) return math.exp(own - top) end))
end

---@param landscape vela.Landscape
---@param fit vela.Fit
---@param stream vela.core.Random
---@return vela.core.Sampler sampler an ensemble learns nothing, and keeps the Gaussians at the peaks
local function warmed_up(landscape, fit, stream)
  local seed = math.floor(stream:uniform() * 2 ^ 31)
  local sampler = landscape:sampler((options.of_sample(fit.model, { warmup = WARMUP, seed = seed })))
  if not fit.model.joint.is_smooth then return sampler end
  local outcome, position, problem = sampler:advance(0, math.huge, settings.threads)
  sampler:rest()
  if outcome == "interrupted" then error("interrupted", 0) end
  return outcome and target.raise(target.explain(landscape.model, outcome, position, problem)) or sampler
end

---@param fit vela.Fit
---@param count integer about how many
---@return integer[] rows whole steps, evenly spaced in each chain
local function judging_rows(fit, count)
  local length, walkers, rows = #fit:draws() // fit.chains, fit.run.walkers or 1, {}
  local steps = list.spaced(length // walkers, math.max(16, count // (fit.chains * walkers)))
  for chain = 0, fit.chains - 1 do
    for _, step in ipairs(steps) do
      for walker = 1, walkers do rows[#rows + 1] = chain * length + (step - 1) * walkers + walker end
    end
  end
  return rows
end

---@class (private) vela.Bridge
---@field landscape vela.Landscape
---@field fit vela.Fit
---@field stream vela.core.Random
---@field sampler vela.core.Sampler
---@field charts string[]
---@field weights vela.Column of the charts in the mixture

---@class (private) vela.BridgePoint
---@field log_ratio number of posterior / mixture
---@field shares vela.Column of it that belong to each peak

---@param self vela.Bridge
---@param point vela.Column coordinates
---@return vela.BridgePoint
local function judged(self, point)
  local model = self.landscape.model
  local log_density = model.space:log_density(point, true)
  if log_density ~= log_density then target.raise(target.explain(model, "nan", point:list())) end
  if log_density == -math.huge then return { log_ratio = log_density, shares = self.weights * 0 } end
  local log_parts = list.map(self.charts, function(own, k)
    local scores = chart.scores(own, point)
    local _, log_jacobian = chart.point(own, scores)
    local log_part = math.log(self.weights[k]) - ((scores * scores):sum() or math.huge) / 2 - log_jacobian
    return log_part == log_part and log_part or -math.huge
  end)
  local log_shares = self.sampler:shares(point)
  local log_mixture = log_sum(log_parts) - #point * math.log(2 * math.pi) / 2
  return { log_ratio = log_density + log_sum(log_shares:list()) - log_mixture, shares = math.exp(1) ^ log_shares }
end

---@param self vela.Bridge
---@param rows integer[] of the fit's draws
---@return vela.BridgePoint[]
local function draws_at(self, rows)
  local columns = self.fit:_columns(self.fit.model, column.new(rows))
  return list.generate(#rows, function(row) return judged(self, self.landscape:locate(columns, row)) end)
end

---@param self vela.Bridge
---@return vela.BridgePoint draw of the mixture
local function propose(self)
  local left, k = self.stream:uniform() - self.weights[1], 1
  while left > 0 and k < #self.charts do left, k = left - self.weights[k + 1], k + 1 end
  local scores = list.generate(self.fit.model.dimension, function() return self.stream:normal() end)
  return judged(self, (chart.point(self.charts[k], scores)))
end

---On every hill the two ends carry the same part of the bridge, if the draws are right. Warm-up's masses would not show
---that, since a poor chart can make a slight hill seem a hundred times heavier.
---@param self vela.Bridge
---@param draws vela.BridgePoint[]
---@param proposals vela.BridgePoint[]
---@param parts vela.Column of the bridge, that each proposal carries
local function check_hills(self, draws, proposals, parts)
  local visits = list.sum(draws, function(draw) return draw.shares end)
  local carried = list.sum(proposals, function(proposal, i) return parts[i] * proposal.shares end)
  for _, peaks in ipairs(self.landscape.peaks:hills()) do
    if carried:take(peaks):sum() > MISSED_SHARE * carried:sum() and visits:take(peaks):sum() < 1 then
      fail "there is no evidence, as the draws miss a mode of the posterior: sample the model again"
    end
  end
end

---@param points vela.BridgePoint[]
---@return vela.Column
local function log_ratios(points) return column.new(list.map(points, function(point) return point.log_ratio end)) end

---@param values vela.Column
---@return number variance of their mean, relative to its square, were they independent
local function relative_variance(values) return (values:sd() / values:mean()) ^ 2 / #values end

---@param self vela.Bridge
---@param count integer about how many draws to use
---@return number log_integral
---@return number error of it, after Frühwirth-Schnatter, with the chains' autocorrelation
local function cross(self, count)
  local fit = self.fit
  local draws = draws_at(self, judging_rows(fit, count))
  local proposals = list.generate(#draws, function() return propose(self) end)
  local at_draws, at_proposals = log_ratios(draws), log_ratios(proposals)
  local function efficiency(values)
    local ess = diagnostics.describe({ values }, fit.chains, fit.run.walkers or 1, 1)[1].ess_bulk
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
  check_hills(self, draws, proposals, from_proposals)
  return estimate, math.sqrt(relative_variance(from_proposals) + relative_variance(from_draws) / efficiency(from_draws))
end

---@param landscape vela.Landscape
---@param fit vela.Fit
---@param stream vela.core.Random
---@return number log_integral of likelihood times priors
---@return number error
local function bridge(landscape, fit, stream)
  local sampler = warmed_up(landscape, fit, stream)
  local masses = sampler:masses() / sampler:masses():sum()
  local self = { landscape = landscape, fit = fit, stream = stream, sampler = sampler,
    charts = list.generate(#masses, function(k) return sampler:chart(k) end),
    weights = (1 - EVEN_SHARE) * masses + EVEN_SHARE / #masses }
  local log_integral, error = cross(self, FEW_DRAWS)
  if error < SMALL_ERROR then return log_integral, error end
  return cross(self, MOST_DRAWS)
end

return bridge
