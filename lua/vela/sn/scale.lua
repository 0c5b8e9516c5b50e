-- Mistakes in the distance scale, which only show once the supernova likelihoods of a model stand together.

local Expression = require "vela.model.expression"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local list = require "vela.base.list"

---What such a term keeps as `scale` in its state.
---@class (private) vela.Scale
---@field M_B vela.Value[] the absolute magnitudes that it uses
---@field H0? vela.Expression given when it measures only M_B − 5 log10 H0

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
    local zero_point = term.data and term.data.meta.zero_point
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

---@param terms vela.Term[]
local function check_scale(terms)
  check_anchored(terms)
  check_zero_points(terms)
end

return check_scale
