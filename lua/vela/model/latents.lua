-- A latent, such as a galaxy's distance, as the other members of its vector know it, and the likelihood with it
-- integrated out. Importance weights that had to undo a unit's pull on its own latent would have very heavy tails.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

local latents = {}

local LEAST_REACH, BEYOND_DRAWS = 5.5, 2 -- of the grid, in standard deviations of the latent
local FIRST_NODES, MOST_NODES, GROWTH = 12, 2000, 1.4
local TOLERANCE, PROBES = 2e-3, 16 -- in ln L between a grid and the next, at so many draws

---The prior of each member of a latent vector, given the other members.
---@class (private) vela.Conditional
---@field vector vela.Parameter
---@field centre vela.Expression
---@field spread vela.Column
---@field factor? vela.Matrix lower triangular, of the covariance of the centres

---@param model vela.Model
---@return vela.Conditional[] conditionals also by their vectors
function latents.conditionals(model)
  local conditionals = {}
  for i, whole in ipairs(list.filter(model.joint.declared, function(parameter) return parameter.latent end)) do
    local precision = assert(linalg.invert(whole.prior.arguments[2]))
    local own = column.new(list.map(whole.members, function(_, k) return precision:get(k, k) end))
    conditionals[i] = { vector = whole, centre = whole - precision * (whole - whole.prior.centre) / own,
      spread = own ^ -0.5 }
    conditionals[whole] = conditionals[i]
  end
  return conditionals
end

---The units of all the terms that have latents, one after another; and likewise the members of their vectors.
---@class (private) vela.Integrated
---@field names string[] of the members
---@field member_of integer[] by unit
---@field by_member vela.Expression ln p(a member's units | the parameters, the other members)
---@field mean_score vela.Expression of each member given its units too, in its prior's standard deviations
---@field score_variance vela.Expression
---@field by_unit vela.Expression ln p(a unit | those, and its member's other units)

---The trapezoidal rule, which converges fast on bell-shaped integrands. A unit depends on no member but its own, so one
---evaluation serves a node of every member.
---@param found vela.Integrated gains its expressions
---@param pointwise vela.Expression
---@param conditionals vela.Conditional[]
local function integrate(found, pointwise, conditionals, reach, nodes)
  local step, member_of = 2 * reach / (nodes - 1), Expression.of(found.member_of)
  local whole, others = {}, {}
  for node = 1, nodes do
    local score, placed = (node - 1) * step - reach, {}
    for _, prior in ipairs(conditionals) do placed[prior.vector] = prior.centre + prior.spread * score end
    local each = Expression.substitute(pointwise, placed)
    local log_weight = math.log(step / math.sqrt(2 * math.pi)) - score ^ 2 / 2
    whole[node] = vector.scatter(each, member_of, #found.names) + log_weight
    others[node] = vector.gather(whole[node], member_of) - each
  end
  found.by_member = functions.log_sum_exp(table.unpack(whole))
  found.by_unit = vector.gather(found.by_member, member_of) - functions.log_sum_exp(table.unpack(others))
  local mean, square = 0, 0 ---@type any, any
  for node, log_term in ipairs(whole) do
    local score, share = (node - 1) * step - reach, functions.exp(log_term - found.by_member)
    mean, square = mean + score * share, square + score ^ 2 * share
  end
  found.mean_score, found.score_variance = mean, square - mean ^ 2
end

---@param model vela.Model
---@param conditionals vela.Conditional[]
---@param columns vela.Column[]
---@return number reach wide enough for the priors, and for wherever the units pull the latents
local function reach_of(model, conditionals, columns)
  local scores = list.map(conditionals, function(prior)
    return functions.abs(prior.vector - prior.centre) / prior.spread
  end)
  local furthest = column.concat(model.joint:compile(scores):map(columns)):max()
  return math.max(LEAST_REACH, furthest + BEYOND_DRAWS)
end

---@param model vela.Model
---@param difference vela.Expression
---@param columns vela.Column[]
---@return boolean
local function is_negligible(model, difference, columns)
  local probes = list.spaced(#columns[1], PROBES)
  local sums = model.joint:compile { functions.sum(functions.abs(difference)) }
    :map(list.map(columns, function(values) return values:take(probes) end))[1]
  return sums:count() == #probes and sums:max() < TOLERANCE * math.sqrt(difference.length)
end

---@param model vela.Model with latents
---@param conditionals vela.Conditional[] the priors to integrate over
---@param columns vela.Column[] values of the parameters at which the grid must be fine enough
---@return vela.Integrated
function latents.integrated(model, conditionals, columns)
  local found, before = { names = {}, member_of = {} }, {}
  for _, prior in ipairs(conditionals) do
    before[prior.vector] = #found.names
    for _, key in ipairs(prior.vector.keys) do table.insert(found.names, prior.vector.latent.noun .. " " .. key) end
  end
  local terms = list.filter(model.terms, function(term) return term.units.latents end)
  for _, term in ipairs(terms) do
    for _, member in ipairs(term.units.latents.members) do
      table.insert(found.member_of, before[term.units.latents.vector] + member)
    end
  end
  local pointwise = vector.stack(list.map(terms, function(term) return term.pointwise end))
  local reach, nodes = reach_of(model, conditionals, columns), FIRST_NODES
  integrate(found, pointwise, conditionals, reach, nodes)
  repeat
    local coarse = found.by_unit
    nodes = math.ceil(nodes * GROWTH)
    if nodes > MOST_NODES then
      fail("the %s cannot be integrated out with %d nodes: some are hundreds of times less certain than the data make "
        .. "them", conditionals[1].vector.latent.group, MOST_NODES)
    end
    integrate(found, pointwise, conditionals, reach, nodes)
  until is_negligible(model, found.by_unit - coarse, columns)
  return found
end

return latents
