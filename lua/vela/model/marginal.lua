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
local vector = require "vela.model.vector"

local marginal = {}

local SHRINK = 0.98 -- of the own variances, until what is left is a covariance

---@generic T
---@param object T
---@param fields table
---@return T copy with those
local function changed(object, fields) return setmetatable(list.merged(object, fields), getmetatable(object)) end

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
  return { vector = whole, centre = whole.prior.centre + factor * scores, spread = given.spread * math.sqrt(share),
    factor = factor }
end

---@class (private) vela.Reduction
---@field whole vela.Model the one with the latents
---@field priors vela.Conditional[] of the latents, given their shared parts
---@field variances vela.Expression what the data leave unknown of each latent

---@class vela.Model
---Internal:
---@field reduction? vela.Reduction if it is one whose latents are integrated out

---@param model vela.Model
---@param positions number[][] coordinates at which the grid must be fine enough
---@return vela.Model reduced of the same coordinates, whose values of the latents are their means
function marginal.of(model, positions)
  local priors = list.map(latents.conditionals(model), given_shared_part)
  if not priors[1] then return model end
  local columns = model.space:recorder():map(list.map(model.parameters, function(_, i)
    return column.new(list.map(positions, function(position) return position[i] end))
  end))
  local found = latents.integrated(model, priors, list.slice(columns, 1, model.dimension))
  local means, first = {}, 1
  for _, prior in ipairs(priors) do
    means[prior.vector] = prior.centre + prior.spread * vector.slice(found.mean_score, first, prior.vector.length)
    first = first + prior.vector.length
  end
  local others = list.filter(model.terms, function(term) return not term.units.latents end)
  local other_parts = list.map(others, function(term) return term.log_likelihood end)
  local joint = changed(model.joint, { programs = {},
    log_likelihood = Expression.total(list.join({ found.by_member, model.joint.barriers }, other_parts)),
    expressions = list.map(model.joint.expressions, function(value) return means[value] or value end) })
  local variances = vector.stack(list.map(priors, function(prior) return prior.spread ^ 2 end)) * found.score_variance
  return changed(model, { joint = joint, space = changed(model.space, { joint = joint, programs = {} }),
    reduction = { whole = model, priors = priors, variances = variances } })
end

---@param reduced vela.Model
---@return vela.Model model with its latents
function marginal.whole(reduced) return reduced.reduction and reduced.reduction.whole or reduced end

---The coordinates of the shared parts are the last, and are standard normal. Differences would cost two gradients for
---each, but their curvature follows from how much the data narrow each latent.
---@param reduced vela.Model
---@param position number[]
---@return vela.Matrix? curvature of −ln p in those coordinates
function marginal.curvature(reduced, position)
  if not reduced.reduction then return nil end
  local variances = reduced.space:compile { reduced.reduction.variances }:elements(position)
  local size, rows, scaled, before = #variances, {}, {}, 0
  for _, prior in ipairs(reduced.reduction.priors) do
    for i = 1, prior.vector.length do
      local row, own = list.filled(size, 0), prior.spread[i] ^ 2
      for j = 1, i do row[before + j] = prior.factor:get(i, j) end
      rows[before + i] = column.new(row)
      scaled[before + i] = rows[before + i] * ((own - variances[before + i]) / own ^ 2)
    end
    before = before + prior.vector.length
  end
  local curvature = linalg.cross(linalg.transpose(matrix.from(rows)), linalg.transpose(matrix.from(scaled)))
  for i = 1, size do curvature:set(i, i, curvature:get(i, i) + 1) end
  return curvature
end

---The shared part is integrated out by Laplace's method.
---@param reduced vela.Model
---@param position number[] at its highest point
---@return number log_likelihood
function marginal.log_likelihood(reduced, position)
  local log_likelihood = reduced.space:compile { reduced.joint.log_likelihood }:run(position)[1]
    + reduced.joint:called(reduced.space:values(position))
  local curvature = marginal.curvature(reduced, position)
  if not curvature then return log_likelihood end
  local scores = column.new(list.slice(position, #position - curvature:size() + 1))
  local _, ln_det = linalg.invert_indefinite(curvature)
  return log_likelihood - (ln_det + (scores ^ 2):sum()) / 2
end

---@param reduced vela.Model
---@param position number[]
---@return table<string, number> variances by latent
function marginal.variances(reduced, position)
  if not reduced.reduction then return {} end
  local variances, found = {}, reduced.space:compile { reduced.reduction.variances }:elements(position)
  for i, variance in ipairs(found) do variances[reduced.parameters[reduced.dimension - #found + i].name] = variance end
  return variances
end

return marginal
