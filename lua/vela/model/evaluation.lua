-- What a model gives at values of the user's choosing.

local Expression = require "vela.model.expression"
local list = require "vela.base.list"
local values_of = require "vela.model.values"

local evaluation = {}

---The value of an expression at the given values of this model's parameters. Here and wherever values are given, a
---vector is a list or its members by name, and one with a normal prior may be left at its centre.
---@param self vela.Model
---@param expression vela.Value
---@param values table<string, number|number[]>
---@return any value a number, or a column for a vector
function evaluation.evaluate(self, expression, values)
  return self:_evaluate(Expression.of(expression), self:_check_values(values))
end

---ln L at the given values: normalised, and without the priors. Host moduli that are left out
---take their measured values.
---@param self vela.Model
---@param values table<string, number|number[]>
---@return number
function evaluation.log_likelihood(self, values)
  local checked = self:_check_values(values)
  return self:_evaluate(self._log_likelihood, checked) + self:_called(checked)
end

---ln L of each row at the given values.
---@param self vela.Model
---@param values table<string, number|number[]>
---@return vela.Table[] tables each likelihood's, with a column `log_likelihood`; `false` where rows are not independent
function evaluation.pointwise(self, values)
  local checked = self:_check_values(values)
  return list.map(self.terms, function(term)
    if not (term.data and term.pointwise) then return false end
    local each = self:_evaluate(term.pointwise, checked)
    return term.data:with { log_likelihood = #term.data == 1 and { each } or each }:with_meta({}, self.marks)
  end)
end

---ln of the prior density at the given values; minus infinity outside its bounds.
---@param self vela.Model
---@param values table<string, number|number[]>
---@return number
function evaluation.log_prior(self, values)
  local program = self:_of_values("prior", function() return { self:_log_prior() } end)
  return program:run(self:_input(values_of(self, values)))[1]
end

---χ² at the given values, or nil unless every term is Gaussian.
---@param self vela.Model
---@param values table<string, number|number[]>
---@return number?
function evaluation.chi2(self, values)
  local checked, sum = values_of(self, values), nil
  for _, term in ipairs(self.terms) do
    if not term.chi2 then return nil end
    sum = (sum or 0) + self:_evaluate(term.chi2, checked)
  end
  return sum
end

return evaluation
