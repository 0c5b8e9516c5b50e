-- Mistakes in the distance scale, which only show once the likelihoods of a model stand together.

local Expression = require "vela.model.expression"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

---What a term says of the scale of distances.
---@class (private) vela.Scale
---@field standards vela.Value[] the absolute magnitudes that it uses, or what sets the length of its ruler
---@field ruler? string the name of the last
---@field H0? vela.Value given when it measures only one combination of H0 and a standard
---@field anchored_H0? vela.Value given when it has calibrators of its own
---@field is_relative? boolean whether it measures neither
---@field is_calibrated? boolean whether it has calibrators
---@field is_public? boolean whether it measures the scale from other data than supernovae

local scale = {}

---@param term vela.Term
---@return vela.Scale
function scale.of(term) return term:ask "scale" or { standards = {} } end

---@param model vela.Model
---@return boolean
function scale.is_calibrated(model)
  return list.find(model.terms, function(term) return scale.of(term).is_calibrated end) ~= nil
end

---@param term vela.Term
---@return vela.Parameter[][] parameters those of its H0, and of each standard
local function parameters_of(term)
  return list.map(list.join(scale.of(term).standards, { scale.of(term).H0 }), function(value)
    return Expression.find({ value }, "parameter")
  end)
end

---A flow measures M_B − 5 log10 H0, and BAO H0 r_d, so one of the two must be fixed or known from elsewhere.
---@param terms vela.Term[]
function scale.check_anchored(terms)
  local known, floating = {}, list.filter(terms, function(term) return scale.of(term).H0 end)
  local function learn(parameters)
    for _, parameter in ipairs(parameters) do known[parameter] = true end
  end
  local function is_unknown(parameter) return parameter.prior.vague and not known[parameter] end
  local function is_pinned(term)
    return list.find(parameters_of(term), function(parameters) return not list.find(parameters, is_unknown) end)
  end
  for _, term in ipairs(terms) do
    local own = scale.of(term)
    if not (own.H0 or own.is_relative) then learn(Expression.find({ term.log_likelihood }, "parameter")) end
  end
  while true do
    local pinned, place = list.find(floating, is_pinned)
    if not pinned then break end
    learn(list.flatten(parameters_of(table.remove(floating, place))))
  end
  local ruler = floating[1] and scale.of(floating[#floating]).ruler
  if ruler then
    fail("H0 and %s are both free in bao with nothing to anchor them: add cmb or calibrators, fix one, or give one a "
      .. "normal prior", ruler)
  elseif floating[1] then
    fail("H0 and M_B are both free in %s with nothing to anchor them: add calibrators that share its M_B, or "
      .. "cmb; fix one (H0 = 70), or give one a normal prior", floating[1].name)
  end
end

return scale
