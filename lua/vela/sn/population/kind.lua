-- What the kinds of likelihood that hold a mixture have in common, beyond their density.

local Expression = require "vela.model.expression"
local Mixture = require "vela.sn.population.mixture"
local Population = require("vela.sn.population.population").Population
local Simulator = require "vela.sn.population.simulator"
local Term = require "vela.model.term"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local floor = require "vela.sn.population.floor"
local interval = require "vela.model.interval"
local list = require "vela.base.list"
local nuisances = require "vela.sn.population.nuisances"
local review_edges = require "vela.sn.population.edges"

-- Errors in one supernova's ln L. Each reweights a draw by about as much, so these are far below the sampling noise
-- unless hundreds of supernovae err together.
local TYPICAL_QUADRATURE_ERROR, WORST_QUADRATURE_ERROR = 1e-3, 2e-2

---Weights must sum to 1 everywhere, so they are tried at the start and at points around it.
---@param mixture vela.Mixture
---@param term vela.Term
---@param model vela.Model
local function check_weights(mixture, term, model)
  local sum = list.sum(mixture.components, function(component) return component.weight end)
  for trial = 0, 3 do
    local position = list.map(model.space:start(), function(u, i) return u + trial * math.sin(trial + i) end)
    local least, most = interval(model.joint:evaluate(sum, model.space:values(position)))
    if not (math.abs(least - 1) < 1e-9 and math.abs(most - 1) < 1e-9) then
      fail("the mixture weights of %s must sum to 1, but can sum to %.10g; write the last as 1 minus the others",
        term.name, 1 - least > most - 1 and least or most)
    end
  end
end

---@param first table<string, any>
---@param second table<string, any>
---@return vela.Exchange
local function exchange_of(first, second)
  local swap, weights = {}, {}
  for _, slot in ipairs(Population._filled(first)) do
    local own = Expression.find({ first[slot.name] }, "parameter")
    local others = Expression.find({ second[slot.name] or 0 }, "parameter")
    for i, parameter in ipairs(own) do
      local is_alike = #own == #others and parameter.length == others[i].length
      if is_alike then swap[parameter], swap[others[i]] = others[i], parameter end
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

local TYPICAL_TAU = 0.07
local FAINT_TAU = 0.02 -- with less dust than this the priors of R_B take over, and the bend fades

---The data fix the extinction that dust adds beyond intrinsic colour, about (R_B − beta) tau, and its scatter,
---sigma_R_B tau, far better than either factor. Moving in those products triples the effective draws of a gradient.
---@param p table<string, any> bound slots
---@return table<string, vela.Bend> bends by slot
local function bends_of(p)
  if not Expression.of(p.tau).varies then return {} end
  local thinness = TYPICAL_TAU ^ 2 / (p.tau ^ 2 + FAINT_TAU ^ 2)
  -- The reddest supernovae weigh most, which steepens R_B's power of 1 / tau from 1 to 1.3.
  local R_B = { origin = p.beta, scale = thinness ^ 0.65 }
  if not p.R_B_min then return { R_B = R_B, sigma_R_B = { origin = 0, scale = thinness ^ 0.5 } } end
  return floor.bends(p, R_B)
end

---@param components table<string, any>[]
---@return table<vela.Expression, vela.Hint>
local function hints_of(components)
  local hints = {}
  for _, component in ipairs(components) do
    local bends = bends_of(component)
    for _, slot in ipairs(Population._filled(component)) do
      local value = Expression.of(component[slot.name])
      value = value.op == "gather" and value.args[1] or value -- a vector, of which each row takes a member
      local before = hints[value] or {}
      hints[value] = { typical = before.typical or slot.typical, bend = before.bend or bends[slot.name] }
    end
  end
  return hints
end

---Takes some draws again under a finer quadrature.
---@param mixture vela.Mixture
---@param draws vela.Reviewed
---@return string[] problems
local function review_quadrature(mixture, draws)
  local worst, at_worst, size = 0, {}, #mixture.data
  local errors = list.map(draws.at_some(mixture:pointwise(true) - mixture:pointwise()), function(changes)
    if size == 1 then changes = column.new { changes } end
    local largest = changes:count() < size and math.huge or math.max(changes:max(), -changes:min())
    if largest > worst then worst, at_worst = largest, changes end
    return largest
  end)
  table.sort(errors)
  local typical = errors[(#errors + 1) // 2]
  if typical <= TYPICAL_QUADRATURE_ERROR and worst <= WORST_QUADRATURE_ERROR then return {} end
  local culprit = list.find(list.numbers(size), function(row) return math.abs(at_worst[row] or math.huge) == worst end)
  return { ("The reddening was integrated too coarsely: a finer quadrature changes ln L by up to %.2g (%s), and "
    .. "typically by %.2g, for one supernova. Check that supernova for an outlier, and keep the priors of the "
    .. "dispersions and of tau away from extremes."):format(worst, mixture.data:column("name")[culprit], typical) }
end

---@param own table its name, its other options, its `build`, and whatever else it does in its own way
---@return vela.Kind
local function define(own)
  local options = list.join({ "data", "population", "mixture", "selection", "systematics", "plain" }, own.options)
  return Term.define(list.merged({
    join = function(mixture, terms) return nuisances.shared(mixture, (Mixture.among(terms))) end,
    check = check_weights,
    mock = Simulator.mock,
    review = function(mixture, draws)
      return list.join(review_quadrature(mixture, draws), review_edges(mixture, draws))
    end,
    advise = function(mixture)
      return { hints = hints_of(mixture.components), exchanges = exchanges(mixture.components) }
    end,
    scale = function(mixture)
      local standards = list.map(mixture.components, function(component) return component.M_B end)
      return { standards = standards, H0 = mixture.H0, is_calibrated = mixture.hosts ~= nil }
    end,
  }, own, { options = options }))
end

return define
