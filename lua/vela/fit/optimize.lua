-- The best mode in the user's parameters, with its errors and its rivals.

local Mode = require "vela.fit.mode"
local Model = require "vela.model.model"
local check = require "vela.base.check"
local coordinates = require "vela.model.coordinates"
local core = require "vela.core.mode"
local errors_of = require "vela.fit.errors"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marginal = require "vela.fit.marginal"
local peak = require "vela.fit.peak"
local search = require "vela.fit.search"
local settings = require "vela.base.settings"
local target = require "vela.fit.target"

local TOLERANCE = 1e-17 -- in ln p: as far as rounding allows
local SETTLED = 1e-4 -- a shortfall in ln p that leaves the values within about 0.01 sd
local FURTHEST_RIVAL = 10 -- in ln p below the best

---The highest point above one peak, without the Jacobian.
---@class (private) vela.Top: vela.core.Mode
---@field peak vela.core.Mode
---@field model vela.Model with its latents integrated out
---@field log_likelihood number

---@param model vela.Model
---@param from vela.core.Mode
---@return vela.Top? top
---@return any ... why there is none
local function climb(model, from)
  local reduced, top, rounds = marginal.of(model, { from.coordinates }), nil, 0
  repeat -- the grid and the curvature of any latents are those of the last round's top
    local start = (top or from).coordinates
    local found = table.pack(core.find(target.of(reduced, false), start, TOLERANCE, settings.threads, nil,
      marginal.curvature(reduced, start)))
    if not found[1] then return table.unpack(found, 1, found.n) end
    top, rounds = list.merged(found[1], { peak = from, model = reduced }), rounds + 1
    reduced = rounds == 1 and marginal.of(model, { from.coordinates, top.coordinates }) or reduced
  until rounds == 2 or not reduced._nodes
  top.log_likelihood = marginal.log_likelihood(top.model, top.coordinates)
  return top
end

---@param model vela.Model
---@param outcome? vela.core.Outcome
---@param position? number[]
---@param problem? any
---@return any nothing
local function give_up(model, outcome, position, problem)
  if outcome == "interrupted" then error("interrupted", 0) end
  local funnel = outcome == "nan" and not problem and list.filter(model._declared, coordinates.is_hierarchical)[1]
  if funnel then
    fail('the posterior has no highest point: it rises without end as the prior of "%s" narrows. Use model:sample()',
      funnel.name)
  end
  target.raise(target.explain(model, outcome, position, problem))
end

---@param model vela.Model
---@return vela.Top[] tops the highest first, without relabellings
local function find_tops(model)
  local density = target.of(model, true)
  local first, outcome, position, problem = peak.find(model, density)
  if not first then return give_up(model, outcome, position, problem) end
  local tops = {}
  for i, from in ipairs((search(model, density, first, settings.seed))) do
    local top = from.copies ~= 0 and table.pack(climb(model, from)) or {}
    if top[2] and (i == 1 or top[2] == "interrupted") then give_up(model, table.unpack(top, 2, top.n)) end
    tops[#tops + 1] = top[1]
  end
  table.sort(tops, function(a, b) return a.log_density > b.log_density end)
  return tops
end

---@param model vela.Model
---@param log_likelihood number
---@return number? bic nil if a term does not say how many data it has, or if it has own parameters that are not
---integrated out
local function find_bic(model, log_likelihood)
  local size, free = 0, list.filter(model.parameters, function(parameter) return not parameter.whole.is_own end)
  if list.filter(model._declared, function(parameter) return parameter.is_own and not parameter.latent end)[1] then
    return nil
  end
  for _, term in ipairs(model.terms) do
    if term.log_likelihood.op == "call" and not term.data then return nil end
    size = size + term.size
  end
  return size > 0 and #free * math.log(size) - 2 * log_likelihood or nil
end

---@param tops vela.Top[]
---@return vela.Rival[] rivals
local function rivals_among(tops)
  local distinct = { tops[1] }
  for _, top in ipairs(tops) do
    local function is_same(other) return top == other or errors_of.coincide(top, other) end
    if tops[1].log_density - top.log_density < FURTHEST_RIVAL and not list.filter(distinct, is_same)[1] then
      distinct[#distinct + 1] = top
    end
  end
  return list.map({ table.unpack(distinct, 2) }, function(top)
    return { values = top.model:_values(top.coordinates), log_likelihood = top.log_likelihood,
      deficit = tops[1].log_density - top.log_density }
  end)
end

---Finds the highest point of likelihood times prior, in the parameters as you wrote them and with host moduli
---integrated out. With flat priors that is the maximum of the likelihood. It searches from many starts, and names any
---other mode that comes close.
---@param self vela.Model
---@param none? nil it takes no options; a parameter can be given a `start`
---@return vela.Mode
local function optimize(self, none)
  check.instance(self, Model, "what optimize is called on")
  if none ~= nil and (type(none) ~= "table" or next(none)) then
    fail "optimize takes no options; to add a search from elsewhere, give a parameter a `start`"
  elseif self._step then
    fail('optimize cannot follow a step, and "%s" is inside :gt or :lt. Use model:sample(), or a steep vela.sigmoid',
      self._step.name)
  end
  local tops = find_tops(self)
  local values = tops[1].model:_values(tops[1].coordinates)
  for _, parameter in ipairs(self.parameters) do
    if math.abs(values[parameter.name]) == math.huge then
      fail('the posterior has no highest point: "%s" runs off to infinity; bound its prior', parameter.name)
    end
  end
  local errors, bounds = errors_of.top(tops[1])
  return Mode.new(self.quantities, {
    values = values,
    errors = errors,
    on_bound = bounds,
    rivals = rivals_among(tops),
    log_likelihood = tops[1].log_likelihood,
    chi2 = self:chi2(values),
    bic = find_bic(self, tops[1].log_likelihood),
    converged = tops[1].shortfall < SETTLED,
    determined = tops[1].definite,
    marks = self.marks,
  })
end

return optimize
