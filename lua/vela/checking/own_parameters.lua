-- ln L of each unit, with a parameter that only it measures integrated out. Without its unit such a parameter spreads
-- over its whole prior, where no weights on the draws can follow it.

local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local functions = require "vela.model.functions"
local list = require "vela.base.list"

local own_parameters = {}

-- The nodes lie about each draw at distances that grow geometrically, since the other parameters may leave this one far
-- less room than its posterior has. The distances are in its posterior standard deviations.
local FINEST, FURTHEST, GROWTH = 0.003, 10, 1 / 3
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
---@return table<integer, { index: integer, sway: number }[]> owned by unit, the parameters that change its ln L alone
local function find_owned(program, draws)
  local input, owned = list.map(draws.columns, function(values) return values[1] end), {}
  for index, values in ipairs(draws.columns) do
    if not draws.model.parameters[index].whole.latent then
      input[index] = values:min()
      local low = program:run(input)
      input[index] = values:max()
      local high = program:run(input)
      input[index] = values[1]
      local usual = program:run(input)
      local moved = list.filter(list.numbers(#usual), function(i) return low[i] ~= usual[i] or high[i] ~= usual[i] end)
      if #moved == 1 then
        local unit = moved[1]
        owned[unit] = owned[unit] or {}
        table.insert(owned[unit], { index = index,
          sway = math.abs(low[unit] - usual[unit]) + math.abs(high[unit] - usual[unit]) })
      end
    end
  end
  return owned
end

---The trapezoidal rule. No unit depends on another's parameter, so one evaluation serves a node of them all.
---@param draws vela.Draws
---@param wanted { index: integer, log_likelihood: vela.Expression }[]
---@return (vela.Column|false)[] log_integrals at each draw; false where the nodes are too coarse
local function integrate(draws, wanted)
  local integrands = list.map(wanted, function(own)
    local member = draws.model.parameters[own.index]
    return Expression.total { own.log_likelihood, member.prior:log_density(member) }
  end)
  local tops = list.map(draws:map(integrands), function(values) return values:max() end)
  local program = draws.model.joint:compile(list.map(integrands, function(integrand, i)
    return functions.exp(integrand - tops[i])
  end))
  local widths = list.map(wanted, function(own) return FINEST * draws.columns[own.index]:sd() end)
  local columns, sums = list.join(draws.columns), { list.filled(#wanted, 0), list.filled(#wanted, 0) }
  local last = math.ceil(math.log(2 * FURTHEST / FINEST) / GROWTH)
  for node = -last, last do
    local up, down, half = math.exp(node * GROWTH) / 2, math.exp(-node * GROWTH) / 2, sums[node % 2 + 1]
    for i, own in ipairs(wanted) do columns[own.index] = draws.columns[own.index] + widths[i] * (up - down) end
    for i, values in ipairs(program:map(columns)) do half[i] = half[i] + values * (widths[i] * (up + down) * GROWTH) end
  end
  return list.map(tops, function(top, i)
    local even, odd = sums[1][i], sums[2][i]
    local misfit = 2 * (even - odd) / (even + odd)
    return misfit:count() == #misfit and (misfit * misfit):mean() < AGREEMENT ^ 2
      and compile.column(functions.log(Expression.of(even + odd)) + top)
  end)
end

---A unit with several parameters of its own has the one that sways it most integrated out.
---@param draws vela.Draws
---@param totals vela.Expression[] ln L of each unit
---@return vela.Column[] log_likelihoods of each unit, at each draw
---@return table<integer, vela.Parameter> left_in by unit, a parameter of its own that is not integrated out
function own_parameters.integrated(draws, totals)
  local model, program = draws.model, draws.model.joint:compile(totals)
  local log_likelihoods, owned = program:map(draws.columns), find_owned(program, draws)
  local elsewhere, wanted, left_in = used_elsewhere(model), {}, {}
  for _, unit in ipairs(list.keys(owned)) do
    for rank, own in ipairs(list.sorted_by(owned[unit], function(own) return -own.sway end)) do
      local member = model.parameters[own.index]
      if rank == 1 and member.prior:is_normalised() and not (member.whole.prior.factor or elsewhere[member.whole]) then
        table.insert(wanted, { unit = unit, index = own.index, log_likelihood = totals[unit] })
      else
        left_in[unit] = left_in[unit] or member
      end
    end
  end
  if not wanted[1] then return log_likelihoods, left_in end
  for i, log_integral in ipairs(integrate(draws, wanted)) do
    local unit = wanted[i].unit
    if log_integral then log_likelihoods[unit] = log_integral else left_in[unit] = model.parameters[wanted[i].index] end
  end
  return log_likelihoods, left_in
end

return own_parameters
