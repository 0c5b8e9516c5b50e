-- Mistakes in the distance scale, which only show once the supernova likelihoods of a model stand together.

local Expression = require "vela.model.expression"
local blinded = require "vela.model.blinded"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local light_curves = require "vela.sn.data.light_curves"
local list = require "vela.base.list"

---What such a term keeps as `scale` in its state.
---@class (private) vela.Scale
---@field M_B vela.Value[] the absolute magnitudes that it uses
---@field H0? vela.Expression given when it measures only M_B − 5 log10 H0
---@field anchored_H0? vela.Expression given when it has calibrators of its own

---@param term vela.Term
---@return vela.Scale
local function scale_of(term) return term.state and term.state.scale or { M_B = {} } end

---@param term vela.Term
---@return vela.Parameter[][] parameters those of its H0, and of each M_B
local function parameters_of(term)
  return list.map(list.join(scale_of(term).M_B, { scale_of(term).H0 }), function(value)
    return Expression.find({ value }, "parameter")
  end)
end

---A flow measures M_B − 5 log10 H0, so one of them must be fixed or known from elsewhere.
---@param terms vela.Term[]
local function check_anchored(terms)
  local known, floating = {}, list.filter(terms, function(term) return scale_of(term).H0 end)
  local function learn(parameters)
    for _, parameter in ipairs(parameters) do known[parameter] = true end
  end
  local function pinned(term)
    for _, parameters in ipairs(parameters_of(term)) do
      if #list.filter(parameters, function(p) return p.prior.vague and not known[p] end) == 0 then return true end
    end
    return false
  end
  for _, term in ipairs(terms) do
    if not scale_of(term).H0 then learn(Expression.find({ term.log_likelihood }, "parameter")) end
  end
  repeat
    local before = #floating
    floating = list.filter(floating, function(term)
      if not pinned(term) then return true end
      learn(list.flatten(parameters_of(term)))
    end)
  until #floating == before
  if floating[1] then
    fail("H0 and M_B are both free in %s with nothing to anchor them: add calibrators that share its M_B, "
      .. "fix one (H0 = 70), or give one a normal prior", floating[1].kind.name)
  end
end

---@param terms vela.Term[]
local function check_zero_points(terms)
  local first_use = {}
  for _, term in ipairs(terms) do
    local zero_point = term.data and light_curves.zero_point_of(term.data)
    for _, magnitude in ipairs(zero_point and list.filter(scale_of(term).M_B, Expression.is) or {}) do
      first_use[magnitude] = first_use[magnitude] or zero_point
      if first_use[magnitude] ~= zero_point then
        fail("%s is shared by tables with the zero points %s and %s: give each its own M_B, add an offset to one, "
          .. "or state both with :supernovae { zero_point = ... }", formula.of(magnitude), first_use[magnitude],
          zero_point)
      end
    end
  end
end

---What is known of M_B or H0 from outside is not blinded: alone it gives the true H0, and beside the calibrators it
---pulls against their offset.
---@param model vela.Model
local function check_blinded(model)
  local slots, outside, measures_H0 = {}, {}, blinded.secret_of(model)
  for _, term in ipairs(model.terms) do
    local scale = scale_of(term)
    local H0 = scale.H0 or scale.anchored_H0
    slots = list.join(slots, scale.M_B)
    if H0 and H0.varies then slots[#slots + 1], measures_H0 = H0, "H0" end
    if not term.data then outside = list.join(outside, Expression.find({ term.log_likelihood }, "parameter")) end
  end
  if not measures_H0 then return end
  if not blinded.has_offset(model) then blinded.refuse "H0" end
  local is_outside = list.positions(outside)
  for _, slot in ipairs(slots) do
    local free = list.filter(Expression.find({ slot }, "parameter"), function(parameter)
      return parameter.prior.vague and not is_outside[parameter]
    end)
    if #free == 0 then
      fail("VELA_BLIND is set, but a fixed value, a prior or an outside measurement holds %s, and would give the true "
        .. "H0 away: while blinded, give M_B and H0 uniform priors and nothing else", formula.of(Expression.of(slot)))
    end
  end
end

---@param model vela.Model
local function check_scale(model)
  check_anchored(model.terms)
  check_zero_points(model.terms)
  if blinded.is_run() then check_blinded(model) end
end

return check_scale
