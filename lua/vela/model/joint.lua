-- Parameters with one correlated Gaussian prior, such as the hosts' distance moduli.
-- A model holds only the members that its terms use: leaving one out marginalises over it.

local Expression = require "vela.model.expression"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local parameter = require "vela.model.parameter"
local priors = require "vela.model.prior"

---@class vela.Joint
---@field group string what printouts call the members
---@field hidden boolean whether their values may never be shown
---@field covariance vela.Matrix
---@field index? table<vela.Parameter, integer> each member's row

local joint = {}

---@param shared vela.Joint without its `index`
---@param names string[]
---@param means number[]
---@return vela.Parameter[]
function joint.parameters(shared, names, means)
  if not linalg.cholesky(shared.covariance) then
    fail("the covariance of the %s is not positive definite", shared.group)
  end
  local members = list.map(names, function(name, i)
    local marginal = priors.families.normal(means[i], math.sqrt(shared.covariance:get(i, i)))
    marginal.joint = shared
    if shared.hidden then marginal.family, marginal.arguments = "hidden", {} end
    return parameter(name, marginal)
  end)
  shared.index = list.positions(members)
  return members
end

---@param matrix vela.Matrix square
---@param vector vela.Expression
---@return vela.Expression
local function product(matrix, vector)
  local size, entries = matrix:size(), {}
  for i = 1, size do
    for j = 1, size do entries[#entries + 1] = matrix:get(i, j) end
  end
  return Expression.new { op = "product", args = { Expression.of(entries), vector }, length = size }
end

---@class vela.Block the members of one joint prior that a model uses
---@field members vela.Parameter[]
---@field whitened vela.Expression their standard normal scores
---@field coloured fun(scores: vela.Expression): vela.Expression their values
---@field log_density fun(scores: vela.Expression): vela.Expression of the values
---@field log_slope number

---@param parameters vela.Parameter[]
---@param shared vela.Joint
---@return vela.Block
function joint.block(parameters, shared)
  local members = list.filter(parameters, function(member) return member.prior.joint == shared end)
  local means = Expression.of(list.map(members, function(member) return member.prior.centre end))
  local rows = list.map(members, function(member) return shared.index[member] end)
  local factor = assert(linalg.cholesky(shared.covariance:take(rows)))
  local inverse, log_slope = linalg.invert_indefinite(factor)
  return {
    members = members,
    log_slope = log_slope,
    whitened = product(inverse, Expression.stack(members) - means),
    coloured = function(scores) return product(factor, scores) + means end,
    log_density = function(scores)
      return -0.5 * Expression.sum(scores ^ 2) - (log_slope + #members * math.log(2 * math.pi) / 2)
    end,
  }
end

return joint
