-- What a model gives at values of the user's choosing.

local Expression = require "vela.model.expression"
local list = require "vela.base.list"

local evaluation = {}

---The value of an expression at the given values of this model's parameters. Here and wherever values are given, a
---vector is a list or its members by name, and one with a normal prior may be left at its centre.
---@param self vela.Model
---@param expression vela.Value
---@param values table<string, number|number[]>
---@return any value a number, or a column for a vector
function evaluation.evaluate(self, expression, values)
  return self.joint:evaluate(Expression.of(expression), self.joint:checked(values))
end

---ln L at the given values: normalised, and without the priors. Host moduli that are left out
---take their measured values.
---@param self vela.Model
---@param values table<string, number|number[]>
---@return number
function evaluation.log_likelihood(self, values)
  local checked = self.joint:checked(values)
  return self.joint:evaluate(self.joint.log_likelihood, checked) + self.joint:called(checked)
end

---ln L of each row at the given values.
---@param self vela.Model
---@param values table<string, number|number[]>
---@return vela.Table[] tables each likelihood's, with a column `log_likelihood`; `false` where rows are not independent
function evaluation.pointwise(self, values)
  local checked = self.joint:checked(values)
  return list.map(self.terms, function(term)
    if not (term.data and term.pointwise) then return false end
    local each = self.joint:evaluate(term.pointwise, checked)
    return term.data:with { log_likelihood = #term.data == 1 and { each } or each }:with_meta({}, self.marks)
  end)
end

---ln of the prior density at the given values; minus infinity outside its bounds.
---@param self vela.Model
---@param values table<string, number|number[]>
---@return number
function evaluation.log_prior(self, values)
  local program = self.joint:compile_once("prior", function() return { self.joint:log_prior() } end)
  return program:run(self.joint:input(self.joint:complete(values)))[1]
end

---χ² at the given values, or nil unless every term is Gaussian.
---@param self vela.Model
---@param values table<string, number|number[]>
---@return number?
function evaluation.chi2(self, values)
  local complete = self.joint:complete(values)
  if #self.terms == 0 or list.find(self.terms, function(term) return not term.chi2 end) then return nil end
  return list.sum(self.terms, function(term) return self.joint:evaluate(term.chi2, complete) end)
end

return evaluation
