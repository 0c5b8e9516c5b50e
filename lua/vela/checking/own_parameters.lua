-- ln L of each unit, with a parameter that only it measures integrated out. Without its unit such a parameter spreads
-- over its whole prior, where no weights on the draws can follow it.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

local own_parameters = {}

-- The nodes lie about each draw at distances that grow geometrically, since the other parameters may leave this one far
-- less room than its posterior has. The distances are in its posterior standard deviations.
local FINEST, FURTHEST, GROWTH = 0.003, 10, 1 / 3
local FEW_MEMBERS = 16
local AGREEMENT = 0.3 -- between ln of the sums over the odd and the even nodes, as a root mean square over the draws

---@param model vela.Model
---@return table<vela.Parameter, integer> parameters those that bear on more than the units
local function used_elsewhere(model)
  local roots = { model.joint.barriers }
  for _, term in ipairs(model.terms) do
    if not term.pointwise then table.insert(roots, term.log_likelihood) end
  end
  local arguments = list.flatten(list.map(model.joint.declared, function(whole) return whole.prior.arguments end))
  return list.positions(Expression.find(list.join(roots, arguments), "parameter"))
end

---@param program vela.Compiled of each unit's ln L
---@param draws vela.Draws
---@return fun(indices: integer[]): table<integer, number> sways by unit, how far those together move its ln L
local function prober(program, draws)
  local usual = list.map(draws.columns, function(values) return values[1] end)
  local least = list.map(draws.columns, function(values) return values:min() end)
  local most, at_usual = list.map(draws.columns, function(values) return values:max() end), program:elements(usual)
  return function(indices)
    local sways = {}
    for _, extremes in ipairs { least, most } do
      local input = list.join(usual)
      for _, index in ipairs(indices) do input[index] = extremes[index] end
      for unit, moved in ipairs(program:elements(input)) do
        if moved ~= at_usual[unit] then sways[unit] = (sways[unit] or 0) + math.abs(moved - at_usual[unit]) end
      end
    end
    return sways
  end
end

---Members are moved in halves, one way for each bit of their numbers. A unit that follows one member spells out its
---number, and one that follows several is moved by both halves of some bit.
---@param probe function
---@param indices integer[] of a vector's members
---@return table<integer, table<integer, number>>? sways by member and unit; none if a unit follows several
local function sways_by_halves(probe, indices)
  local numbers, by_member = {}, {}
  for bit = 0, math.floor(math.log(#indices, 2)) do
    local function half(value)
      return probe(list.filter(indices, function(index) return (index - indices[1]) >> bit & 1 == value end))
    end
    local clear = half(0)
    for unit in pairs(half(1)) do
      if clear[unit] then return nil end
      numbers[unit] = (numbers[unit] or 0) | 1 << bit
    end
  end
  for unit, sway in pairs(probe(indices)) do
    local index = indices[1] + (numbers[unit] or 0)
    by_member[index] = by_member[index] or {}
    by_member[index][unit] = sway
  end
  return by_member
end

---@param program vela.Compiled of each unit's ln L
---@param draws vela.Draws
---@return table<integer, { index: integer, sway: number }[]> owned by unit, the parameters that change its ln L alone
local function find_owned(program, draws)
  local probe, owned, first = prober(program, draws), {}, 1
  for _, whole in ipairs(draws.model.joint.declared) do
    local indices = list.generate(whole.latent and 0 or whole.length, function(i) return first + i - 1 end)
    local by_member = #indices > FEW_MEMBERS and sways_by_halves(probe, indices)
    for _, index in ipairs(indices) do
      local sways = by_member and (by_member[index] or {}) or probe { index }
      local unit, sway = next(sways)
      if unit and not next(sways, unit) then
        owned[unit] = list.join(owned[unit] or {}, { { index = index, sway = sway } })
      end
    end
    first = first + whole.length
  end
  return owned
end

---The trapezoidal rule. No unit depends on another's parameter, so one evaluation serves a node of them all.
---@param draws vela.Draws
---@param totals vela.Expression ln L of each unit
---@param units integer[]
---@param indices integer[] of their parameters
---@return (vela.Column|false)[] log_integrals at each draw; false where the nodes are too coarse
local function integrate(draws, totals, units, indices)
  local joint, is_moved = draws.model.joint, list.positions(indices)
  local log_priors = vector.gather(vector.stack(list.map(joint.declared, function(whole)
    return vector.filled(whole.prior.factor and 0 or whole.prior:log_density_of_each(whole), whole.length)
  end)), indices)
  local integrands = log_priors + vector.gather(totals, units)
  local tops = list.map(draws:map { integrands }, function(values) return values:max() end)
  local program = joint:compile { functions.ifelse(log_priors:gt(-math.huge), functions.exp(integrands - tops), 0) }
  local widths = column.new(list.map(draws.columns, function(values, i)
    return is_moved[i] and FINEST * values:sd() or 0.0
  end))
  local last, zero = math.ceil(math.log(2 * FURTHEST / FINEST) / GROWTH), widths:take(indices) * 0
  local even, odd = {}, {}
  for row = 1, draws.count do
    local centre, sums = column.new(list.map(draws.columns, function(values) return values[row] end)), { zero, zero }
    for node = -last, last do
      local up, down, half = math.exp(node * GROWTH) / 2, math.exp(-node * GROWTH) / 2, node % 2 + 1
      sums[half] = sums[half] + program:run(centre + widths * (up - down))[1] * ((up + down) * GROWTH)
    end
    even[row], odd[row] = sums[1], sums[2]
  end
  local evens, odds = column.concat(even), column.concat(odd)
  local starts = column.new(list.generate(draws.count, function(row) return (row - 1) * #units end))
  return list.map(tops, function(top, i)
    local first, second = evens:take(starts + i), odds:take(starts + i)
    local sum, misfit = first + second, 2 * (first - second) / (first + second)
    return misfit:count() == #misfit and (misfit * misfit):mean() < AGREEMENT ^ 2
      and (sum * widths[indices[i]]):map(math.log) + top
  end)
end

---A unit with several parameters of its own has the one that sways it most integrated out.
---@param draws vela.Draws
---@param totals vela.Expression ln L of each unit
---@return vela.Column[] log_likelihoods of each unit, at each draw
---@return table<integer, vela.Parameter> left_in by unit, a parameter of its own that is not integrated out
function own_parameters.integrated(draws, totals)
  local model, program = draws.model, draws.model.joint:compile { totals }
  local log_likelihoods, owned = program:map(draws.columns), find_owned(program, draws)
  local elsewhere, units, indices, left_in = used_elsewhere(model), {}, {}, {}
  for _, unit in ipairs(list.keys(owned)) do
    for rank, own in ipairs(list.sorted_by(owned[unit], function(own) return -own.sway end)) do
      local member = model.parameters[own.index]
      if rank == 1 and member.prior:is_normalised() and not (member.whole.prior.factor or elsewhere[member.whole]) then
        units[#units + 1], indices[#indices + 1] = unit, own.index
      else
        left_in[unit] = left_in[unit] or member
      end
    end
  end
  for i, log_integral in ipairs(units[1] and integrate(draws, totals, units, indices) or {}) do
    log_likelihoods[units[i]] = log_integral or log_likelihoods[units[i]]
    if not log_integral then left_in[units[i]] = model.parameters[indices[i]] end
  end
  return log_likelihoods, left_in
end

return own_parameters
