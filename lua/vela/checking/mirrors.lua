-- Mixtures whose parts can trade places. Their posterior has a mirror image, and chains that never reach it leave its
-- share out of the evidence.

local Expression = require "vela.model.expression"
local list = require "vela.base.list"

local RARE = 0.01 -- a share of the draws that counts as none
local LOG_NEGLIGIBLE = -5 -- of the prior density at the mirror image, over that at a draw

---@param draws vela.Draws
---@param swap table<vela.Expression, vela.Expression>
---@return vela.Parameter? parameter one that is nearly always less than the one that it swaps with
local function lesser_of_pair(draws, swap)
  return list.filter(draws.model._declared, function(parameter)
    return swap[swap[parameter]] and draws:map({ parameter:gt(swap[parameter]) })[1]:mean() < RARE
  end)[1]
end

---@param draws vela.Draws
---@return string? obstacle to the evidence, with its remedy
local function unvisited_mirror(draws)
  local log_prior = draws.model:_log_prior()
  for _, term in ipairs(draws.model.terms) do
    for _, exchange in ipairs(term.kind.exchanges and term.kind.exchanges(term) or {}) do
      local lesser = lesser_of_pair(draws, exchange.swap)
      local is_allowed = (Expression.substitute(log_prior, list.merged(exchange.swap)) - log_prior):gt(LOG_NEGLIGIBLE)
      if lesser and draws:map({ is_allowed })[1]:mean() > RARE then
        return ("the priors let %s and %s trade places, and the chains saw only one order. Fix the order in the "
          .. "priors, as with vela.prior.flat(%s, hi) for %s"):format(exchange.names[1], exchange.names[2], lesser.name,
          exchange.swap[lesser].name)
      end
    end
  end
end

return unvisited_mirror
