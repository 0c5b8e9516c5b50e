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

---What a term's units need of a latent vector.
---@class (private) vela.Latents
---@field vector vela.Parameter
---@field members integer[] the one that each unit needs
---@field at fun(rows: integer[], values: vela.Expression, variances: vela.Value): vela.Expression, any, any ln L of
---those units, which may repeat, with their members Gaussian about those values; and its first two derivatives in them
---@field takes_variance boolean false if `at` holds only for variances of zero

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

---Some units of one term.
---@class (private) vela.Group
---@field at function that of its latents
---@field rows integer[] in the term
---@field units integer[] among all units
---@field members integer[] among all members
---@field centre vela.Expression of the priors of all members
---@field spread vela.Column

---@param found vela.Integrated
---@param places { units: integer[], members: integer[] }
---@param parts table<string, vela.Expression> by field, its values in those places
local function fill(found, places, parts)
  for field, values in pairs(parts) do
    local where, length = places.members, #found.names
    if field == "by_unit" then where, length = places.units, #found.member_of end
    found[field] = (found[field] or 0) + vector.scatter(values, where, length)
  end
end

---The variance of a member with one unit adds to that unit's own, exactly. Its moments follow by Tweedie's formula.
---@param found vela.Integrated gains their parts
---@param lone vela.Group
local function integrate_lone(found, lone)
  local spread = Expression.of(lone.spread:take(lone.members))
  local each, slope, bend = lone.at(lone.rows, vector.gather(lone.centre, lone.members), spread ^ 2)
  fill(found, lone,
    { by_unit = each, by_member = each, mean_score = spread * slope, score_variance = 1 + spread ^ 2 * bend })
end

---The trapezoidal rule, which converges fast on bell-shaped integrands. Each unit is evaluated once for each node.
---@param found vela.Integrated
---@param groups vela.Group[]
---@return vela.Integrated found a copy, with their parts too
local function integrate_on_grid(found, groups, reach, nodes)
  local members = list.distinct(list.flatten(list.map(groups, function(group) return group.members end)))
  local place_of, step = list.positions(members), 2 * reach / (nodes - 1)
  local function by_node(items, value_of)
    return list.generate(#items * nodes, function(i) return value_of(items[(i - 1) // nodes + 1], (i - 1) % nodes) end)
  end
  local function repeated(items) return by_node(items, function(item) return item end) end
  local function scores(items) return Expression.of(by_node(items, function(_, k) return k * step - reach end)) end
  local function log_sums(values)
    return functions.log_sum_exp(table.unpack(list.generate(nodes, function(node)
      return vector.gather(values, list.generate(values.length // nodes, function(i) return (i - 1) * nodes + node end))
    end)))
  end
  local score, each, places = scores(members), {}, {}
  local whole = math.log(step / math.sqrt(2 * math.pi)) - score ^ 2 / 2
  for i, group in ipairs(groups) do
    local own = repeated(group.members)
    each[i] = group.at(repeated(group.rows),
      vector.gather(group.centre, own) + scores(group.rows) * group.spread:take(own), 0)
    places[i] = by_node(group.members, function(member, k) return (place_of[member] - 1) * nodes + k + 1 end)
    whole = whole + vector.scatter(each[i], places[i], whole.length)
  end
  local by_member, owners = log_sums(whole), repeated(list.numbers(#members))
  local shares = functions.exp(whole - vector.gather(by_member, owners))
  local mean = vector.scatter(shares * score, owners, #members)
  found = list.merged(found)
  fill(found, { members = members }, { by_member = by_member, mean_score = mean,
    score_variance = vector.scatter(shares * score ^ 2, owners, #members) - mean ^ 2 })
  for i, group in ipairs(groups) do
    local others = log_sums(vector.gather(whole, places[i]) - each[i])
    fill(found, group, { by_unit = vector.gather(found.by_member, group.members) - others })
  end
  return found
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
---@return vela.Integrated found with no expressions yet
---@return vela.Group[] lone the units that can take their members' variances
---@return vela.Group[] rest
local function grouped(model, conditionals)
  local found, before, counts, lone, rest = { names = {}, member_of = {} }, {}, {}, {}, {}
  for _, prior in ipairs(conditionals) do
    before[prior.vector] = #found.names
    for _, key in ipairs(prior.vector.keys) do table.insert(found.names, prior.vector.latent.noun .. " " .. key) end
  end
  local all = list.filter(list.map(model.terms, function(term) return term.units.latents or {} end), next)
  for _, own in ipairs(all) do
    for _, member in ipairs(own.members) do table.insert(found.member_of, before[own.vector] + member) end
  end
  for _, member in ipairs(found.member_of) do counts[member] = (counts[member] or 0) + 1 end
  local centre = vector.stack(list.map(conditionals, function(prior) return prior.centre end))
  local spread, first = column.concat(list.map(conditionals, function(prior) return prior.spread end)), 0
  for _, own in ipairs(all) do
    local function is_lone(row) return own.takes_variance and counts[found.member_of[first + row]] == 1 end
    for _, rows in ipairs(list.grouped(list.numbers(#own.members), is_lone)) do
      local units = list.map(rows, function(row) return first + row end)
      table.insert(is_lone(rows[1]) and lone or rest, { at = own.at, rows = rows, units = units, centre = centre,
        members = list.map(units, function(unit) return found.member_of[unit] end), spread = spread })
    end
    first = first + #own.members
  end
  return found, lone, rest
end

---@param model vela.Model with latents
---@param conditionals vela.Conditional[] the priors to integrate over
---@param columns vela.Column[] values of the parameters at which the grid must be fine enough
---@return vela.Integrated
function latents.integrated(model, conditionals, columns)
  local exact, lone, rest = grouped(model, conditionals)
  for _, group in ipairs(lone) do integrate_lone(exact, group) end
  if not rest[1] then return exact end
  local reach, nodes = reach_of(model, conditionals, columns), FIRST_NODES
  local found = integrate_on_grid(exact, rest, reach, nodes)
  repeat
    local coarse = found.by_unit
    nodes = math.ceil(nodes * GROWTH)
    if nodes > MOST_NODES then
      fail("the %s cannot be integrated out with %d nodes: some are hundreds of times less certain than the data make "
        .. "them", conditionals[1].vector.latent.group, MOST_NODES)
    end
    found = integrate_on_grid(exact, rest, reach, nodes)
  until is_negligible(model, found.by_unit - coarse, columns)
  return found
end

return latents
