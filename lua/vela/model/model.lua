-- A model: terms, the parameters that they reach, and the programs compiled from them.

local Expression = require "vela.model.expression"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local interrupt = require "vela.host.interrupt"
local layout = require "vela.base.layout"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

---@class vela.Quantity a parameter or derived quantity, as fits describe it
---@field name string
---@field derived boolean
---@field group? string members of one are folded away in printouts
---@field hidden? boolean blinded: never shown or saved
---@field prior? string
---@field lower? number
---@field upper? number
---@field lower_name? string the parameter that is its lower bound
---@field upper_name? string
---@field lower_is_arbitrary? boolean
---@field upper_is_arbitrary? boolean

---Likelihoods and priors, ready to evaluate, optimise, sample and simulate.
---@class vela.Model
---@field parameters vela.Parameter[] in the order that they were made, host moduli last
---@field dimension integer the number of parameters
---@field marks string[] warnings, such as SIMULATED, that its results will carry
---Internal:
---@field terms vela.Term[]
---@field quantities vela.Quantity[] parameters, then derived quantities
---@field has_gradient boolean false with a likelihood written in Lua
---@field _expressions vela.Expression[] one for each quantity
---@field _limits vela.Limit[]
---@field _barriers vela.Expression zero, or minus infinity where a limit is broken
---@field _log_likelihood vela.Expression
---@field _log_prior vela.Expression
---@field _extras vela.ModelOptions all but the terms
---@field _map vela.Coordinates
---@field _first table<string, number> the values to start from
---@field _programs table<any, vela.Compiled> made on first use
local Model = { __name = "vela.Model" }
Model.__index = Model

---@param key any
---@param outputs fun(): vela.Expression[]
---@return vela.Compiled program whose input is the parameters' values
function Model:_of_values(key, outputs)
  if not self._programs[key] then
    local meanings = {}
    for i, parameter in ipairs(self.parameters) do meanings[parameter] = compile.input(i) end
    self._programs[key] = compile.program(outputs(), self.dimension, meanings)
  end
  return self._programs[key]
end

---@param key any
---@param outputs fun(): vela.Expression[]
---@return vela.Compiled program whose input is the coordinates
function Model:_of_coordinates(key, outputs)
  self._programs[key] = self._programs[key] or compile.program(outputs(), self.dimension, self._map.meanings)
  return self._programs[key]
end

---@return vela.Compiled program of ln posterior without and with the Jacobian
function Model:_posterior()
  return self:_of_coordinates("posterior", function()
    local plain = Expression.total(list.join({ self._log_likelihood }, self._map.fast_log_prior))
    return { plain, Expression.total(list.join({ plain }, self._map.log_jacobian)) }
  end)
end

---@return vela.Compiled program of each quantity, then of ln |Jacobian|
function Model:_recorder()
  return self:_of_coordinates("quantities", function()
    return list.join(self._expressions, { Expression.total(self._map.log_jacobian) })
  end)
end

---@param values table<string, number> a member of a joint prior that is left out takes its mean
---@return number[]
function Model:_input(values)
  return list.map(self.parameters, function(parameter)
    local value = values[parameter.name] or parameter.prior.joint and parameter.prior.centre
    if not value then fail('no value is given for parameter "%s"', parameter.name) end
    return check.number(value, ('the value of "%s"'):format(parameter.name))
  end)
end

---@param values any as a user gave them
---@return table<string, number>
function Model:_check_values(values)
  if type(values) ~= "table" or getmetatable(values) then
    fail("values are given as { name = number }, not as %s", check.describe(values))
  end
  local names = self:__names()
  local known = list.positions(names)
  for name in pairs(values) do
    if not known[name] then check.unknown("parameter", name, names) end
  end
  for _, limit in ipairs(self._limits) do
    if limit.value.varies then limits.check_value(limit, self:_evaluate(limit.value, values)) end
  end
  return values
end

---@param expression vela.Expression
---@param values table<string, number> unchecked
---@return any value a number or a column
function Model:_evaluate(expression, values)
  return self:_of_values(expression, function() return { expression } end):run(self:_input(values))[1]
end

---The value of an expression at the given values of this model's parameters.
---@param expression vela.Value
---@param values table<string, number>
---@return any value a number, or a column for one value a supernova
function Model:evaluate(expression, values)
  return self:_evaluate(Expression.of(expression), self:_check_values(values))
end

---@param values table<string, number>
---@return string text "a = 1, b = 2", without hidden values
function Model:_show(values)
  local shown = list.filter(self.quantities, function(quantity) return not quantity.derived and not quantity.group end)
  return table.concat(list.map(shown, function(quantity)
    return ("%s = %.10g"):format(quantity.name, values[quantity.name])
  end), ", ")
end

---@param values table<string, number>
---@return number part of ln L that is written in Lua
function Model:_called(values)
  local sum = 0
  for _, term in ipairs(self.terms) do
    if term.call then
      local own = {}
      for _, parameter in ipairs(term.parameters) do own[parameter.name] = values[parameter.name] end
      local succeeded, result = pcall(term.call, own)
      if not succeeded and interrupt.pending() then error(result, 0) end
      if not succeeded then fail("the likelihood failed at %s: %s", self:_show(values), tostring(result)) end
      if type(result) ~= "number" or result ~= result or result == math.huge then
        fail("the likelihood gave %s at %s; give -math.huge to reject a point", check.describe(result),
          self:_show(values))
      end
      sum = sum + result
    end
  end
  return sum
end

---ln L at the given values: normalised, and without the priors. Host moduli that are left out
---take their measured values.
---@param values table<string, number>
---@return number
function Model:log_likelihood(values)
  return self:evaluate(self._log_likelihood, values) + self:_called(values)
end

---ln L of each row at the given values.
---@param values table<string, number>
---@return vela.Table[] tables each likelihood's, with a column `log_likelihood`; `false` where rows are not independent
function Model:pointwise(values)
  self:_check_values(values)
  return list.map(self.terms, function(term)
    if not (term.data and term.pointwise) then return false end
    local each = self:_evaluate(term.pointwise, values)
    return term.data:with { log_likelihood = #term.data == 1 and { each } or each }:with_meta({}, self.marks)
  end)
end

---ln of the prior density at the given values; minus infinity outside its bounds.
---@param values table<string, number>
---@return number
function Model:log_prior(values) return self:_evaluate(self._log_prior, values) end

---χ² at the given values, or nil unless every term is Gaussian.
---@param values table<string, number>
---@return number?
function Model:chi2(values)
  local sum
  for _, term in ipairs(self.terms) do
    if not term.chi2 then return nil end
    sum = (sum or 0) + self:_evaluate(term.chi2, values)
  end
  return sum
end

---@param with_jacobian boolean
---@return userdata density leaves out any likelihood written in Lua
function Model:_density(with_jacobian)
  local posterior = self:_posterior()
  return posterior.program:density(posterior.slots[with_jacobian and 2 or 1])
end

---@param coordinates number[]|vela.Column
---@param with_jacobian boolean
---@return number
function Model:_log_density(coordinates, with_jacobian)
  local density = self:_posterior():run(coordinates)[with_jacobian and 2 or 1]
  if self.has_gradient or density == -math.huge then return density end
  return density + self:_called(self:_values(coordinates))
end

---@param coordinates number[]|vela.Column
---@return table<string, number> values of every quantity
function Model:_values(coordinates)
  local values, outputs = {}, self:_recorder():run(coordinates)
  for i, quantity in ipairs(self.quantities) do values[quantity.name] = outputs[i] end
  return values
end

---@param coordinates vela.Column[]
---@return vela.Column[] quantities
---@return vela.Column log_jacobian
function Model:_quantity_columns(coordinates)
  local columns = self:_recorder():map(coordinates)
  return columns, table.remove(columns)
end

---@param values table<string, number>
---@return number[]
function Model:_coordinates(values)
  return self:_of_values("coordinates", function() return self._map.inverse end):run(self:_input(values))
end

---@return number[] coordinates
function Model:_start() return self:_coordinates(self._first) end

---@param values table<string, number>
---@return number? error the largest change in a supernova's ln L under a finer quadrature
---@return string? name
function Model:_quadrature_error(values)
  local worst, name
  for _, term in ipairs(self.terms) do
    if term.finer then
      local changes = self:_of_values(term, function() return { term.finer - term.pointwise } end)
        :run(self:_input(values))[1]
      if type(changes) == "number" then changes = { changes } end
      for i = 1, #changes do
        local change = math.abs(changes[i] or math.huge)
        if not worst or change > worst then worst, name = change, term.data:column("name")[i] end
      end
    end
  end
  return worst, name
end

---@return string[]
function Model:__names() return list.map(self.quantities, function(quantity) return quantity.name end) end

function Model:__tostring()
  local rows, groups = {}, {}
  for i, quantity in ipairs(self.quantities) do
    local group = quantity.group
    if not group then
      rows[#rows + 1] = { quantity.name, quantity.prior or ("= " .. Expression.formula(self._expressions[i])) }
    elseif not groups[group] then
      groups[group] = list.filter(self.quantities, function(other) return other.group == group end)
      rows[#rows + 1] = { ("%d %s"):format(#groups[group], group), "correlated normal" }
    end
  end
  local terms = list.map(self.terms, function(term) return ("%s (%d)"):format(term.label, term.size) end)
  return ("%sModel of %d parameter%s: %s\n%s"):format(marks.banner(self.marks), self.dimension,
    self.dimension == 1 and "" or "s", #terms > 0 and table.concat(terms, ", ") or "priors only",
    layout.grid(rows, { header = { "name", "prior" }, align = "ll" }))
end

return Model
