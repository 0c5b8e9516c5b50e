-- The pairs of a mixture's populations that could trade places.

local Expression = require "vela.model.expression"
local Population = require("vela.sn.population.population").Population
local formula = require "vela.model.formula"
local list = require "vela.base.list"

---@param first table<string, any>
---@param second table<string, any>
---@return table<vela.Expression, vela.Expression>? swap what each parameter becomes; nil if the two differ in form
local function swap_of(first, second)
  local swap = {}
  for _, slot in ipairs(Population._slots) do
    local a, b = Expression.of(first[slot.name]), Expression.of(second[slot.name])
    if formula.of(a) ~= formula.of(b) then
      local own, others = Expression.find({ a }, "parameter"), Expression.find({ b }, "parameter")
      if #own ~= #others or #own == 0 then return nil end
      for i, parameter in ipairs(own) do
        if parameter.length ~= others[i].length then return nil end
        if parameter ~= others[i] then swap[parameter], swap[others[i]] = others[i], parameter end
      end
      if formula.of(Expression.substitute(a, list.merged(swap))) ~= formula.of(b) then return nil end
    end
  end
  local a, b = first.weight, second.weight
  if not a.varies and not b.varies and formula.of(a) ~= formula.of(b) then return nil end
  if a.op == "parameter" then swap[a] = b end
  if b.op == "parameter" then swap[b] = a end
  return swap
end

---@param components table<string, any>[]
---@return vela.Exchange[]
local function exchanges(components)
  local found = {}
  for i, first in ipairs(components) do
    for _, second in ipairs { table.unpack(components, i + 1) } do
      local swap = swap_of(first, second)
      for _, other in ipairs(components) do
        for _, slot in ipairs(other ~= first and other ~= second and Population._slots or {}) do
          swap = swap and not swap[other[slot.name]] and swap or nil
        end
      end
      found[#found + 1] = swap and { names = { first.name, second.name }, swap = swap }
    end
  end
  return found
end

return exchanges
