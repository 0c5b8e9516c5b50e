-- Mistakes in the distance scale, which only show once the likelihoods of a model stand together.

local Expression = require "vela.model.expression"
local blinded = require "vela.model.blinded"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local list = require "vela.base.list"

---What such a term keeps as `scale` in its state.
---@class (private) vela.Scale
---@field standards vela.Value[] the absolute magnitudes that it uses, or what sets the length of its ruler
---@field ruler? string the name of the last
---@field H0? vela.Value given when it measures only one combination of H0 and a standard
---@field anchored_H0? vela.Value given when it has calibrators of its own
---@field is_relative? boolean whether it measures neither

local scale = {}

---@param term vela.Term
---@return vela.Scale
function scale.of(term) return term.state and term.state.scale or { standards = {} } end

---@param term vela.Term
---@return vela.Parameter[][] parameters those of its H0, and of each standard
local function parameters_of(term)
  return list.map(list.join(scale.of(term).standards, { scale.of(term).H0 }), function(value)
    return Expression.find({ value }, "parameter")
  end)
end

---A flow measures M_B − 5 log10 H0, and BAO H0 r_d, so one of the two must be fixed or known from elsewhere.
---@param terms vela.Term[]
local function check_anchored(terms)
  local known, floating = {}, list.filter(terms, function(term) return scale.of(term).H0 end)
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
    local own = scale.of(term)
    if not (own.H0 or own.is_relative) then learn(Expression.find({ term.log_likelihood }, "parameter")) end
  end
  repeat
    local before = #floating
    floating = list.filter(floating, function(term)
      if not pinned(term) then return true end
      learn(list.flatten(parameters_of(term)))
    end)
  until #floating == before
  local ruler = floating[1] and scale.of(floating[#floating]).ruler
  if ruler then
    fail("H0 and %s are both free in bao with nothing to anchor them: add cmb or calibrators, fix one, or give one a "
      .. "normal prior", ruler)
  elseif floating[1] then
    fail("H0 and M_B are both free in %s with nothing to anchor them: add calibrators that share its M_B, or "
      .. "cmb; fix one (H0 = 70), or give one a normal prior", floating[1].kind.name)
  end
end

---What is known of M_B or H0 from outside is not blinded: alone it gives the true H0, and beside the calibrators it
---pulls against their offset. BAO and the CMB may give an H0 of their own, as long as supernovae add nothing to it.
---@param model vela.Model
local function check_blinded(model)
  local slots, outside, measures_H0 = {}, {}, blinded.secret_of(model)
  local has_offset = blinded.has_offset(model)
  for _, term in ipairs(model.terms) do
    local own = scale.of(term)
    local H0 = Expression.of(own.H0 or own.anchored_H0 or 0)
    if has_offset or not term.is_public then slots = list.join(slots, own.standards) end
    if H0.varies then slots[#slots + 1], measures_H0 = has_offset and H0 or nil, "H0" end
    if not term.data then outside = list.join(outside, Expression.find({ term.log_likelihood }, "parameter")) end
  end
  if not measures_H0 then return end
  if not (has_offset or blinded.has_public_term(model)) then blinded.refuse "H0" end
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
function scale.check(model)
  check_anchored(model.terms)
  if blinded.is_run() then check_blinded(model) end
end

return scale
