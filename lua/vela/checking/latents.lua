-- A calibrator's host as the other hosts know it, and the likelihood with its modulus integrated out.
-- Importance weights that had to undo a host's pull on its own modulus would have very heavy tails.

local Draws = require "vela.checking.draws"
local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local substitute = require "vela.checking.substitute"

local hosts = {}

local LEAST_REACH, BEYOND_DRAWS = 5.5, 2 -- of the grid, in standard deviations of the modulus
local FIRST_NODES, MOST_NODES, GROWTH = 12, 2000, 1.4
local TOLERANCE, PROBES = 2e-3, 16 -- in ln L between a grid and the next, at so many draws

---The prior of a modulus, given those of the other hosts.
---@class (private) vela.Conditional
---@field centre vela.Expression
---@field spread number

---@param model vela.Model
---@return table<vela.Parameter, vela.Conditional>
function hosts.conditionals(model)
  local conditionals = {}
  for _, parameter in ipairs(model.parameters) do
    local shared = parameter.prior.joint
    if shared and not conditionals[parameter] then
      local members = list.filter(model.parameters, function(member) return member.prior.joint == shared end)
      local rows = list.map(members, function(member) return shared.index[member] end)
      local precision = assert(linalg.invert(shared.covariance:take(rows)))
      local offsets = Expression.stack(members) - list.map(members, function(member) return member.prior.centre end)
      for i, member in ipairs(members) do
        local own = precision:get(i, i)
        local slopes = list.map(members, function(_, j) return i == j and 0.0 or -precision:get(i, j) / own end)
        conditionals[member] = { centre = member.prior.centre + Expression.sum(offsets * slopes), spread = own ^ -0.5 }
      end
    end
  end
  return conditionals
end

---@param parts vela.Expression[]
---@return vela.Expression
local function log_sum(parts)
  local top = parts[1]
  local sum = 0 ---@type vela.Value
  for i = 2, #parts do top = Expression.apply("max", top, parts[i]) end
  for _, part in ipairs(parts) do sum = sum + functions.exp(part - top) end
  return top + functions.log(sum)
end

---The calibrators of all terms, one after another.
---@class (private) vela.Roster
---@field pointwise vela.Expression
---@field moduli vela.Parameter[] one for each host
---@field host_of integer[] by calibrator
---@field members integer[][] by host
---@field conditionals vela.Conditional[] by host

---@param model vela.Model
---@return vela.Roster
local function roster_of(model)
  local terms = list.filter(model.terms, function(term) return term.moduli end)
  local roster, number_of = { moduli = {}, host_of = {}, members = {} }, {}
  for row, modulus in ipairs(list.join(table.unpack(list.map(terms, function(term) return term.moduli end)))) do
    if not number_of[modulus] then
      table.insert(roster.moduli, modulus)
      number_of[modulus], roster.members[#roster.moduli] = #roster.moduli, {}
    end
    roster.host_of[row] = number_of[modulus]
    table.insert(roster.members[number_of[modulus]], row)
  end
  local conditionals = hosts.conditionals(model)
  roster.conditionals = list.map(roster.moduli, function(modulus) return conditionals[modulus] end)
  roster.pointwise = Expression.new { op = "stack", length = #roster.host_of,
    args = list.map(terms, function(term) return term.pointwise end) }
  return roster
end

---@param roster vela.Roster
---@param values vela.Expression one a calibrator
---@return vela.Expression sums one a host
local function sum_by_host(roster, values)
  local sums = 0 ---@type vela.Value
  local rank = 1
  repeat
    local present = list.map(roster.members, function(rows) return rows[rank] and 1 or 0 end)
    local picked = Expression.of(list.map(roster.members, function(rows) return rows[rank] or 1 end))
    sums, rank = sums + Expression.apply("choose", present, Expression.gather(values, picked), 0), rank + 1
  until #list.filter(roster.members, function(rows) return rows[rank] end) == 0
  return sums
end

---The trapezoidal rule, which converges fast on bell-shaped integrands. A calibrator depends on no host but its own,
---so one evaluation serves a node of every host.
---@param roster vela.Roster
---@return vela.Expression by_host ln p(a host's calibrators)
---@return vela.Expression by_row ln p(a calibrator | its siblings)
local function integrate(roster, reach, nodes)
  local centres = Expression.stack(list.map(roster.conditionals, function(prior) return prior.centre end))
  local spreads = column.new(list.map(roster.conditionals, function(prior) return prior.spread end))
  local step, host_of, whole, others = 2 * reach / (nodes - 1), Expression.of(roster.host_of), {}, {}
  for node = 1, nodes do
    local score, placed = (node - 1) * step - reach, {}
    local moduli = centres + spreads * score
    for host, modulus in ipairs(roster.moduli) do placed[modulus] = Expression.slice(moduli, host) end
    local pointwise = substitute(roster.pointwise, placed)
    whole[node] = sum_by_host(roster, pointwise) + (math.log(step / math.sqrt(2 * math.pi)) - score ^ 2 / 2)
    others[node] = Expression.gather(whole[node], host_of) - pointwise
  end
  local by_host = log_sum(whole)
  return by_host, Expression.gather(by_host, host_of) - log_sum(others)
end

---@param roster vela.Roster
---@param draws vela.Draws
---@return number reach wide enough for the priors, and for wherever the calibrators pull the moduli
local function reach_of(roster, draws)
  local reach = LEAST_REACH
  for _, scores in ipairs(draws:map(list.map(roster.conditionals, function(prior, host)
    return functions.abs(roster.moduli[host] - prior.centre) / prior.spread
  end))) do
    reach = math.max(reach, scores:max() + BEYOND_DRAWS)
  end
  return reach
end

---@param difference vela.Expression
---@param draws vela.Draws
---@return boolean
local function is_negligible(difference, draws)
  local program = draws:program { Expression.sum(functions.abs(difference)) }
  local probes = Draws.spaced(draws.count, PROBES)
  local sums = program:map(list.map(draws.columns, function(values) return values:take(probes) end))[1]
  return sums:count() == #probes and sums:max() < TOLERANCE * math.sqrt(difference.length)
end

---@class (private) vela.Integrated
---@field moduli vela.Parameter[] one for each host
---@field members integer[][] each host's calibrators, numbered through all terms
---@field by_host vela.Expression ln p(a host's calibrators | the parameters, the other moduli)
---@field by_row vela.Expression ln p(a calibrator | those, and its siblings)

---@param draws vela.Draws of a model with calibrators
---@return vela.Integrated
function hosts.integrated(draws)
  local roster = roster_of(draws.model)
  local reach, nodes = reach_of(roster, draws), FIRST_NODES
  local by_row = select(2, integrate(roster, reach, nodes))
  local by_host
  repeat
    local coarse = by_row
    nodes = math.ceil(nodes * GROWTH)
    if nodes > MOST_NODES then
      fail("the host moduli cannot be integrated out with %d nodes: some host's distance is hundreds of times less "
        .. "certain than its supernova's", MOST_NODES)
    end
    by_host, by_row = integrate(roster, reach, nodes)
  until is_negligible(by_row - coarse, draws)
  return { moduli = roster.moduli, members = roster.members, by_host = by_host, by_row = by_row }
end

return hosts
