-- Mixtures whose populations can trade places. Their posterior has a mirror image, and chains that never reach it
-- leave its share out of the evidence.

local Expression = require "vela.model.expression"
local Population = require("vela.sn.population.population").Population
local list = require "vela.base.list"
local substitute = require "vela.checking.substitute"

local RARE = 0.01 -- a share of the draws that counts as none
local LOG_NEGLIGIBLE = -5 -- of the prior density at the mirror image, over that at a draw

---@param value vela.Value
---@return boolean
local function is_parameter(value) return Expression.is(value) and value.op == "parameter" end

---@return table<vela.Expression, vela.Expression>? swap parameters by what they become; nil if there is none
local function swap_of(mixture, first, second)
  local swap = {}
  for _, slot in ipairs(Population._slots) do
    local a, b = first[slot.name], second[slot.name]
    local given = list.map({ a, b }, function(value) return Expression.find({ Expression.of(value) }, "parameter") end)
    if Expression.formula(a) ~= Expression.formula(b) then
      if #given[1] ~= #given[2] or #given[1] == 0 then return nil end
      for i, parameter in ipairs(given[1]) do
        if parameter ~= given[2][i] then swap[parameter], swap[given[2][i]] = given[2][i], parameter end
      end
      if Expression.formula(substitute(a, swap)) ~= Expression.formula(b) then return nil end
    end
  end
  local others = list.filter(mixture.components, function(other) return other ~= first and other ~= second end)
  for _, other in ipairs(others) do
    for _, slot in ipairs(Population._slots) do
      if swap[other[slot.name]] then return nil end
    end
  end
  return swap
end

---@param draws vela.Draws
---@param swap table<vela.Expression, vela.Expression>
---@return vela.Parameter[]? pair of parameters that swap, of which the first is nearly always the lesser
local function ordered_pair(draws, swap)
  for _, parameter in ipairs(list.filter(draws.model.parameters, function(parameter) return swap[parameter] end)) do
    if draws:map({ parameter:gt(swap[parameter]) })[1]:mean() < RARE then return { parameter, swap[parameter] } end
  end
end

---@param draws vela.Draws
---@param swap table<vela.Expression, vela.Expression> gains the weights
---@return boolean allowed whether the priors leave room for the mirror image
local function has_mirror(draws, swap, first, second)
  local a, b = first.weight, second.weight
  if not a.varies and not b.varies and Expression.formula(a) ~= Expression.formula(b) then return false end
  if is_parameter(a) then swap[a] = b end
  if is_parameter(b) then swap[b] = a end
  local log_prior = draws.model._log_prior
  return draws:map({ (substitute(log_prior, swap) - log_prior):gt(LOG_NEGLIGIBLE) })[1]:mean() > RARE
end

---@param draws vela.Draws
---@return string? obstacle to the evidence, with its remedy
local function unvisited_mirror(draws)
  for _, term in ipairs(draws.model.terms) do
    local components = term.mixture and term.mixture.components or {}
    for i, first in ipairs(components) do
      for _, second in ipairs { table.unpack(components, i + 1) } do
        local swap = swap_of(term.mixture, first, second)
        local pair = swap and ordered_pair(draws, swap)
        if swap and pair and has_mirror(draws, swap, first, second) then
          return ("the priors let %s and %s trade places, and the chains saw only one order. Fix the order in the "
            .. "priors, as with vela.prior.flat(%s, hi) for %s"):format(first.name, second.name, pair[1].name,
            pair[2].name)
        end
      end
    end
  end
end

return unvisited_mirror
