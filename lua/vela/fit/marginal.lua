-- A model with its latents integrated out, for the optimiser. Maximising over them instead would let each take up the
-- scatter of its own data, and so bias every dispersion.
--
-- The latents' covariance is split in two: what each has by itself, which is integrated on a grid, and what they share.
-- The vector then stands for the shared part alone, which many data pin down, so that its peak is its mean.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local latents = require "vela.model.latents"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local program = require "vela.core.program"
local vector = require "vela.model.vector"

local marginal = {}

local SHRINK = 0.98 -- of the own variances, until what is left is a covariance
local STEP = 1e-3 -- of a standard normal score

---@param given vela.Conditional a member's variance given the others is the most that it can have by itself
---@return vela.Conditional prior of each member, given the shared part
local function given_shared_part(given)
  local whole, share = given.vector, 1
  local covariance = whole.prior.arguments[2]
  local shared = covariance:copy()
  local factor
  repeat
    share = share * SHRINK
    for i = 1, whole.length do shared:set(i, i, covariance:get(i, i) - share * given.spread[i] ^ 2) end
    factor = linalg.cholesky(shared)
  until factor
  local scores = linalg.invert_indefinite(whole.prior.factor) * (whole - whole.prior.centre)
  return { vector = whole, centre = whole.prior.centre + factor * scores, spread = given.spread * math.sqrt(share) }
end

---@class vela.Model
---@field _nodes? integer of the grid that integrates its latents out
---@field _whole? vela.Model the one with them
---@field _variances? vela.Expression what that leaves unknown of each latent

---@param model vela.Model
---@param positions number[][] coordinates at which the grid must be fine enough
---@return vela.Model reduced of the same coordinates, whose values of the latents are their means
function marginal.of(model, positions)
  local priors = list.map(latents.conditionals(model), given_shared_part)
  if not priors[1] then return model end
  local columns = model:_recorder():map(list.map(model.parameters, function(_, i)
    return column.new(list.map(positions, function(position) return position[i] end))
  end))
  local found = latents.integrated(model, priors, table.move(columns, 1, model.dimension, 1, {}))
  local means, first = {}, 1
  for _, prior in ipairs(priors) do
    means[prior.vector] = prior.centre + prior.spread * vector.slice(found.mean_score, first, prior.vector.length)
    first = first + prior.vector.length
  end
  local others = list.filter(model.terms, function(term) return not term.latents end)
  return setmetatable(list.merged(model, {
    _log_likelihood = Expression.total(list.join({ found.by_member, model._barriers },
      list.map(others, function(term) return term.log_likelihood end))),
    _expressions = list.map(model._expressions, function(value) return means[value] or value end),
    _variances = vector.stack(list.map(priors, function(prior) return prior.spread ^ 2 end)) * found.score_variance,
    _nodes = found.nodes,
    _whole = model,
    _programs = {},
  }), getmetatable(model))
end

---The shared part is integrated out by Laplace's method. Its coordinates are the last, and are standard normal.
---@param reduced vela.Model
---@param position number[] at its highest point
---@return number log_likelihood
function marginal.log_likelihood(reduced, position)
  local values = reduced:_values(position)
  local log_likelihood = reduced:_compile_on_coordinates { reduced._log_likelihood }:run(position)[1]
    + reduced:_called(values)
  if not reduced._nodes then return log_likelihood end
  local before, density = reduced.dimension - reduced._variances.length, reduced:_density(false)
  local indices = list.map(list.numbers(reduced._variances.length), function(i) return before + i end)
  local function gradient(index, shift)
    local moved = list.join(position)
    moved[index] = moved[index] + shift
    return program.gradient(density, moved):take(indices)
  end
  local _, ln_det = linalg.invert_indefinite(matrix.from(list.map(indices, function(index)
    return (gradient(index, -STEP) - gradient(index, STEP)) / (2 * STEP)
  end)))
  return log_likelihood - (ln_det + (column.new(position):take(indices) ^ 2):sum()) / 2
end

---@param reduced vela.Model
---@param position number[]
---@return table<string, number> variances by latent
function marginal.variances(reduced, position)
  if not reduced._nodes then return {} end
  local variances, found = {}, reduced:_compile_on_coordinates { reduced._variances }:elements(position)
  for i, variance in ipairs(found) do variances[reduced.parameters[reduced.dimension - #found + i].name] = variance end
  return variances
end

return marginal
