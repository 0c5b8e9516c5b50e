-- What the kinds of likelihood that hold a mixture have in common, beyond their density.

local Term = require "vela.model.term"
local check_together = require "vela.sn.together"
local exchanges = require "vela.sn.population.exchanges"
local fail = require "vela.base.fail"
local interval = require "vela.model.interval"
local list = require "vela.base.list"
local mock = require "vela.sn.population.mock"
local nuisances = require "vela.sn.population.nuisances"
local review_edges = require "vela.sn.population.edges"
local review_emptying = require "vela.sn.population.emptying"

-- Errors in one supernova's ln L. Each reweights a draw by about as much, so these are far below the sampling noise
-- unless hundreds of supernovae err together.
local TYPICAL_QUADRATURE_ERROR, WORST_QUADRATURE_ERROR = 1e-3, 2e-2

---Weights must sum to 1 everywhere, so they are tried at the start and at points around it.
---@param term vela.Term
---@param model vela.Model
local function check_weights(term, model)
  local sum = 0
  for _, component in ipairs(term.state.components) do sum = sum + component.weight end
  for trial = 0, 3 do
    local position = list.map(model:_start(), function(u, i) return u + trial * math.sin(trial + i) end)
    local least, most = interval(model:_evaluate(sum, model:_values(position)))
    if not (math.abs(least - 1) < 1e-9 and math.abs(most - 1) < 1e-9) then
      fail("the mixture weights of %s must sum to 1, but can sum to %.10g; write the last as 1 minus the others",
        term.kind.name, 1 - least > most - 1 and least or most)
    end
  end
end

---Takes some draws again under a finer quadrature.
---@param term vela.Term
---@param at_draws fun(value: vela.Value): any[]
---@return string[] problems
local function review_quadrature(term, at_draws)
  local worst, culprit = 0, 1
  local errors = list.map(at_draws(term.state:pointwise(true) - term.pointwise), function(changes)
    local largest = 0
    for row = 1, term.size do
      local change = math.abs(term.size == 1 and changes or changes[row] or math.huge)
      if change > worst then worst, culprit = change, row end
      largest = math.max(largest, change)
    end
    return largest
  end)
  table.sort(errors)
  local typical = errors[(#errors + 1) // 2]
  if typical <= TYPICAL_QUADRATURE_ERROR and worst <= WORST_QUADRATURE_ERROR then return {} end
  return { ("The reddening was integrated too coarsely: a finer quadrature changes ln L by up to %.2g (%s), and "
    .. "typically by %.2g, for one supernova. Check that supernova for an outlier, and keep the priors of the "
    .. "dispersions and of tau away from extremes."):format(worst, term.data:column("name")[culprit], typical) }
end

---@class vela.Kind
---@field is_mixture? boolean whether the state of its terms is a vela.Mixture
---@field is_of_supernovae? boolean

---@param own table its name, its other options, its `build`, and whatever else it does in its own way; its
---`share` gives any other vectors that a term has in common with the rest
---@return vela.Kind
local function define(own)
  return Term.define(list.merged({
    is_mixture = true, is_of_supernovae = true,
    heeds_covariance = function(options) return options.plain end, -- which states that the rows are independent
    heeds_systematics = true,
    join = function(term, terms)
      local peers = list.filter(terms, function(other) return other.kind.is_mixture end)
      local shared = list.merged(own.share and own.share(term, terms),
        nuisances.shared(term.state, list.map(peers, function(peer) return peer.state end)))
      return next(shared) and Term.new(term.kind, term.options, shared) or term
    end,
    check = function(term, model)
      check_together(term, model)
      check_weights(term, model)
    end,
    mock = function(term, ...) return mock(term.state, ...) end,
    selected = function(term) return term.state.cuts and term.state:selection():each() end,
    review = function(term, at_draws, at_every_draw)
      return list.join(review_quadrature(term, at_draws), review_edges(term, at_draws),
        review_emptying(term, at_every_draw))
    end,
    exchanges = function(term) return exchanges(term.state.components) end,
  }, own, { options = list.join({ "data", "population", "mixture", "selection", "systematics", "plain" },
    own.options) }))
end

return define
