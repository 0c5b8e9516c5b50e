-- Models whose posteriors are known, and a test of draws against them.
local settings = require "vela.base.settings"
local vela = require "vela"

local parameter, prior = vela.parameter, vela.prior
local posteriors = {}

-- x_k is a Gaussian of mean k and sd `scale^k`, and neighbours have the correlation `memory`.
function posteriors.gaussian(dimension, memory, scale)
  local terms, before = {}, nil
  for k = 1, dimension do
    local sd = scale ^ k
    local score = (parameter("x" .. k, prior.uniform(k - 40 * sd, k + 25 * sd)) - k) / sd
    terms[k] = vela.likelihood.normal { value = score, mean = before and memory * before or 0,
      sigma = before and math.sqrt(1 - memory ^ 2) or 1 }
    before = score
  end
  return vela.model(terms)
end

-- How many standard errors the share of draws below `point` is from `probability`. Draws may stand for a name.
function posteriors.deviation(fit, name, point, probability)
  local draws, indicator = type(name) == "table" and name or fit:draws(name):list(), {}
  for i, draw in ipairs(draws) do indicator[i] = draw < point and 1 or 0 end
  local below = fit:_describe({ indicator })[1]
  return math.abs(below.mean - probability) / math.sqrt(probability * (1 - probability) / (below.ess_bulk or #draws))
end

-- The largest such deviation at five points of a distribution, given its quantile function.
function posteriors.misfit(fit, name, quantile)
  local worst = 0
  for _, probability in ipairs { 0.02275013, 0.15865525, 0.5, 0.84134475, 0.97724987 } do
    worst = math.max(worst, posteriors.deviation(fit, name, quantile(probability), probability))
  end
  return worst
end

-- The quantile function of a Gaussian, at those five points only.
function posteriors.normal(mean, sd)
  local scores = { [2] = -2, [15] = -1, [50] = 0, [84] = 1, [97] = 2 }
  return function(probability) return mean + sd * scores[math.floor(100 * probability)] end
end

-- Calls `action` with some settings changed.
function posteriors.with_settings(changes, action)
  local before = {}
  for name, value in pairs(changes) do before[name], settings[name] = settings[name], value end
  local _ <close> = setmetatable({}, { __close = function()
    for name, value in pairs(before) do settings[name] = value end
  end })
  return action()
end

-- Samples without the note that an unconverged fit gives.
function posteriors.quietly(model, options)
  return posteriors.with_settings({ quiet = true }, function() return model:sample(options) end)
end

return posteriors
