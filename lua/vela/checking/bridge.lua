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

local MOST_DRAWS = 3000 -- at which the density is evaluated; as many again come from the mixture
local WARMUP = 200
local EVEN_SHARE = 0.05 -- of the mixture, which goes to every mode alike
local MISSED_SHARE = 0.05 -- of the mass, which no mode without draws may have
local TOLERANCE, MOST_ROUNDS = 1e-9, 1000

---@param logs vela.Column
---@return number logarithm of the sum of their exponentials
local function log_sum(logs)
  local top = logs:max()
  return top == -math.huge and top or top + math.log((math.exp(1) ^ (logs - top)):sum())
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
---@return integer[] rows whole steps, evenly spaced in each chain
local function judging_rows(fit)
  local length, walkers, rows = #fit:draws() // fit.chains, fit.run.walkers or 1, {}
  local steps = list.spaced(length // walkers, math.max(16, MOST_DRAWS // (fit.chains * walkers)))
  for chain = 0, fit.chains - 1 do
    for _, step in ipairs(steps) do
      for walker = 1, walkers do rows[#rows + 1] = chain * length + (step - 1) * walkers + walker end
    end
  end
  return rows
end

---@param landscape vela.Landscape
---@param fit vela.Fit
---@param stream vela.core.Random
---@return vela.Column at_draws ln (posterior / mixture) at some draws
---@return vela.Column at_proposals the same at as many draws of the mixture
local function log_ratios(landscape, fit, stream)
  local model, sampler = landscape.model, warmed_up(landscape, fit, stream)
  local masses, columns = sampler:masses(), fit:_columns(fit.model)
  local charts = list.generate(#masses, function(k) return sampler:chart(k) end)
  local weights = (1 - EVEN_SHARE) * masses / masses:sum() + EVEN_SHARE / #masses
  local function log_ratio(point)
    local log_density = model.space:log_density(point, true)
    if log_density ~= log_density then target.raise(target.explain(model, "nan", point:list())) end
    if log_density == -math.huge then return log_density end
    local log_parts = column.new(list.map(charts, function(own, k)
      local scores = chart.scores(own, point)
      local log_part = math.log(weights[k]) - ((scores * scores):sum() or math.huge) / 2
        - select(2, chart.point(own, scores))
      return log_part == log_part and log_part or -math.huge
    end))
    return log_density + log_sum(sampler:shares(point)) - log_sum(log_parts) + #point * math.log(2 * math.pi) / 2
  end
  local visits = masses * 0
  local at_draws = list.map(judging_rows(fit), function(row)
    local point = landscape:locate(columns, row)
    visits = visits + math.exp(1) ^ sampler:shares(point)
    return log_ratio(point)
  end)
  for k, share in ipairs(model.joint.is_smooth and (masses / masses:sum()):list() or {}) do
    if share > MISSED_SHARE and visits[k] < 1 then
      fail "there is no evidence, as the draws miss a mode of the posterior: sample the model again"
    end
  end
  return column.new(at_draws), column.new(list.map(at_draws, function()
    local left, k = stream:uniform() - weights[1], 1
    while left > 0 and k < #charts do left, k = left - weights[k + 1], k + 1 end
    return log_ratio((chart.point(charts[k], list.generate(model.dimension, function() return stream:normal() end))))
  end))
end

---@param values vela.Column
---@return number variance of their mean, relative to its square, were they independent
local function relative_variance(values) return (values:sd() / values:mean()) ^ 2 / #values end

---@param landscape vela.Landscape
---@param fit vela.Fit
---@param stream vela.core.Random
---@return number log_integral of likelihood times priors
---@return number error of it, after Frühwirth-Schnatter, with the chains' autocorrelation
local function bridge(landscape, fit, stream)
  local at_draws, at_proposals = log_ratios(landscape, fit, stream)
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
  return estimate, math.sqrt(relative_variance(from_proposals) + relative_variance(from_draws) / efficiency(from_draws))
end

return bridge
