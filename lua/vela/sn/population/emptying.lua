-- As a population empties, its own parameters spread over their priors. Chains seldom find the way into that wide
-- region, so they can agree with one another and still give it too little weight.

local Expression = require "vela.model.expression"
local functions = require "vela.model.functions"
local list = require "vela.base.list"

local NEARLY_EMPTY = 0.1 -- of the population's mean share

---@param components table<string, any>[]
---@return integer count of the parameters in their slots
local function parameters_of(components)
  local values = {}
  for _, component in ipairs(components) do
    for slot, value in pairs(component) do
      if slot ~= "weight" and Expression.is(value) then values[#values + 1] = value end
    end
  end
  return #Expression.find(values, "parameter")
end

---@param term vela.Term
---@param at_every_draw fun(scalar: vela.Expression): vela.Column
---@return string[] problems
local function review_emptying(term, at_every_draw)
  local problems, all = {}, term.state.components
  local total = parameters_of(all)
  for _, component in ipairs(all) do
    local weight, others = component.weight, list.filter(all, function(other) return other ~= component end)
    local has_own_parameters = parameters_of(others) < total
    local shares = weight.varies and has_own_parameters and at_every_draw(functions.sum(weight) / weight.length)
    if shares and shares:min() < NEARLY_EMPTY * shares:mean() then
      problems[#problems + 1] = ("The population %s nearly empties: its share is %.2g on average, but falls to %.2g. "
        .. "Chains can miss much of the posterior there, even if they agree. Give its weight a prior that stays clear "
        .. "of zero."):format(component.name, shares:mean(), shares:min())
    end
  end
  return problems
end

return review_emptying
