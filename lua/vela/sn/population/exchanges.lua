-- The pairs of a mixture's populations that could trade places.

local Expression = require "vela.model.expression"
local Population = require("vela.sn.population.population").Population

---@param first table<string, any>
---@param second table<string, any>
---@return vela.Exchange
local function exchange_of(first, second)
  local swap, weights = {}, {}
  for _, slot in ipairs(Population._filled(first)) do
    local own, others = Expression.find({ first[slot.name] }, "parameter"),
      Expression.find({ second[slot.name] or 0 }, "parameter")
    for i, parameter in ipairs(#own == #others and own or {}) do
      if parameter.length == others[i].length then swap[parameter], swap[others[i]] = others[i], parameter end
    end
  end
  for weight, other in pairs { [first.weight] = second.weight, [second.weight] = first.weight } do
    if weight.op == "parameter" and weight.length == other.length then swap[weight] = other end
    for _, parameter in ipairs(Expression.find({ weight }, "parameter")) do weights[parameter] = true end
  end
  return { swap = swap, weights = weights }
end

---@param components table<string, any>[]
---@return vela.Exchange[]
local function exchanges(components)
  local found = {}
  for i, first in ipairs(components) do
    for j = i + 1, #components do found[#found + 1] = exchange_of(first, components[j]) end
  end
  return found
end

return exchanges
