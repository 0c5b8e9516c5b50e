-- The best mode in the user's parameters, with its errors and its rivals.

local Mode = require "vela.fit.mode"
local Model = require "vela.model.model"
local check = require "vela.base.check"
local coordinates = require "vela.model.coordinates"
local core = require "vela.core.mode"
local errors_of = require "vela.fit.errors"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marginal = require "vela.model.marginal"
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
  local function top_of(reduced, start)
    local found, outcome, position, problem = core.find(target.of(reduced, false), start, TOLERANCE, settings.threads,
      nil, marginal.curvature(reduced, start))
    if not found then return nil, outcome, position, problem end
    return list.merged(found, { peak = from, model = reduced,
      log_likelihood = marginal.log_likelihood(reduced, found.coordinates) })
  end
  local top, outcome, position, problem = top_of(marginal.of(model, { from.coordinates }), from.coordinates)
  if not (top and top.model.reduction) then return top, outcome, position, problem end
  -- The grid and the curvature of the latents are taken again where the first round ended.
  return top_of(marginal.of(model, { from.coordinates, top.coordinates }), top.coordinates)
end

---@param model vela.Model
---@param outcome? vela.core.Outcome
---@param position? number[]
---@param problem? any
---@return any nothing
local function give_up(model, outcome, position, problem)
  if outcome == "interrupted" then error("interrupted", 0) end
  local funnel = outcome == "nan" and not problem and list.find(model.joint.declared, coordinates.is_hierarchical)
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
    if from.copies ~= 0 then
      tops[#tops + 1], outcome, position, problem = climb(model, from)
      if outcome and (i == 1 or outcome == "interrupted") then give_up(model, outcome, position, problem) end
    end
  end
  table.sort(tops, function(a, b) return a.log_density > b.log_density end)
  return tops
end

---@param model vela.Model
---@param log_likelihood number
---@return number? bic nil if a term does not say how many data it has, or if it has own parameters that are not
---integrated out
local function find_bic(model, log_likelihood)
  local function is_maximised_over(parameter) return parameter.is_own and not parameter.latent end
  local function has_no_size(term) return term:is_in_lua() and not term.data end
  if #model.terms == 0 or list.find(model.joint.declared, is_maximised_over) or list.find(model.terms, has_no_size) then
    return nil
  end
  return #model.joint:free() * math.log(model.size) - 2 * log_likelihood
end

---@param tops vela.Top[]
---@return vela.Rival[] rivals
local function rivals_among(tops)
  local distinct = { tops[1] }
  for _, top in ipairs(tops) do
    local function is_same(other) return top == other or errors_of.coincide(top, other) end
    if tops[1].log_density - top.log_density < FURTHEST_RIVAL and not list.find(distinct, is_same) then
      distinct[#distinct + 1] = top
    end
  end
  return list.map(list.slice(distinct, 2), function(top)
    return { values = top.model.space:values(top.coordinates), log_likelihood = top.log_likelihood,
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
  elseif self.joint.step then
    fail('optimize cannot follow a step, and "%s" is inside :gt or :lt. Use model:sample(), or a steep vela.sigmoid',
      self.joint.step.name)
  end
  local tops = find_tops(self)
  local values = tops[1].model.space:values(tops[1].coordinates)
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
