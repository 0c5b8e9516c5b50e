-- While a run is blinded, what would give the hidden quantity away is refused.

local Expression = require "vela.model.expression"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local symbols = require "vela.base.symbols"

local blinded = {}

---@return boolean
function blinded.is_run() return marks.has(marks.of_run(), marks.BLINDED) end

---@param model vela.Model
---@return boolean whether one of its terms adds the secret offset
function blinded.has_offset(model) return list.filter(model.terms, function(term) return term.blinds end)[1] ~= nil end

---@param model vela.Model
---@return boolean
function blinded.has_public_term(model)
  return list.filter(model.terms, function(term) return term.is_public end)[1] ~= nil
end

---@param term vela.Term
---@return boolean whether it holds an operation whose values this run shifts
function blinded.is_shifted(term)
  local found = false
  Expression.walk({ blinded.is_run() and term.log_likelihood or nil }, function(part)
    local test = (Expression._operations[part.op] or {}).is_shifted
    found = found or test ~= nil and test(part)
  end)
  return found
end

---@param holder vela.Model|vela.Fit
---@param secrets? table<string, true> those that the offset hides, unless given
---@return string? name of its quantity that blinding must hide
function blinded.secret_of(holder, secrets)
  local found = list.filter(holder.quantities, function(quantity)
    return (secrets or symbols.SECRETS)[(quantity.vector or quantity.name):match "[^.]*$"]
  end)[1]
  return found and found.name
end

---@param name string a quantity that is free, in a model with no term that blinds it
function blinded.refuse(name)
  fail("VELA_BLIND is set, but nothing in this model blinds %s: anchor it by %s, or fix it", name, symbols.BLINDERS)
end

---@param model vela.Model
function blinded.check(model)
  local name = blinded.is_run() and model.terms[1] and blinded.secret_of(model)
  if name and not (blinded.has_offset(model) or blinded.has_public_term(model)) then blinded.refuse(name) end
end

---@param fit vela.Fit just opened
---@param path string
function blinded.check_saved(fit, path)
  local name = blinded.is_run() and not marks.has(fit.marks, marks.BLINDED)
    and (blinded.secret_of(fit) or blinded.secret_of(fit, symbols.SHIFTED_SECRETS))
  if name then fail("VELA_BLIND is set, but the fit in %s was not blinded, and holds the true %s", path, name) end
end

---@param name string a column that an expression reads
function blinded.check_column(name)
  if symbols.TRUE_DISTANCES[name] and blinded.is_run() then
    fail('VELA_BLIND is set, but column "%s" holds distances that are not blinded: use %s', name, symbols.BLINDERS)
  end
end

return blinded
