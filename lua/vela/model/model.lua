-- A model: terms, the parameters that they reach, and the programs compiled from them. Its public methods are listed
-- in methods/model.lua.

local Expression = require "vela.model.expression"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local coordinates = require "vela.model.coordinates"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local hints = require "vela.model.hints"
local interrupt = require "vela.host.interrupt"
local layout = require "vela.base.layout"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local quantities = require "vela.model.quantities"
local values_of = require "vela.model.values"

---Likelihoods and priors, ready to evaluate, optimise, sample and simulate.
---@class vela.Model
---@field parameters vela.Parameter[] in the order that they were made, host moduli last; a vector's members one by one
---@field dimension integer the number of parameters
---@field marks string[] warnings, such as SIMULATED, that its results will carry
---Internal:
---@field terms vela.Term[] with `_extras`, its description
---@field quantities vela.Quantity[] parameters, then derived quantities
---@field has_gradient boolean false with a likelihood written in Lua
---@field _extras vela.ModelOptions
---@field _declared vela.Parameter[] the parameters with each vector whole
---@field _expressions vela.Expression[] those, then the derived quantities
---@field _calls vela.Expression[] the parts of ln L that are written in Lua
---@field _step vela.Parameter? one that is inside a test, where no gradient sees it
---@field _limits vela.Limit[]
---@field _barriers vela.Expression zero, or minus infinity where a limit is broken
---@field _log_likelihood vela.Expression
---@field _first table<vela.Expression, number[]> the values to start from
---@field _map vela.Coordinates
---@field _programs table<any, vela.Compiled> made on first use
local Model = { __name = "vela.Model" }
Model.__index = Model

---@param pulls? table<vela.Parameter, vela.Pull>
function Model:_choose_coordinates(pulls)
  self._map = coordinates.of(self._declared, self._first, hints.bends(self.terms), pulls or {})
  self._programs = setmetatable({}, { __mode = "k" })
end

---A parameter is known by its name too, so that a script's expressions apply to a model that was loaded.
---@param outputs vela.Value[]
---@return vela.Compiled program whose input is the parameters' values
function Model:_compile(outputs)
  local inputs, first = {}, 1
  for _, parameter in ipairs(self._declared) do
    inputs[parameter], inputs[parameter.name], first = first, parameter, first + parameter.length
  end
  return compile.program(outputs, self.dimension, function(parameter)
    local own = inputs[parameter] and parameter or inputs[parameter.name]
    return own and list.equal(own.keys or { own.length }, parameter.keys or { parameter.length })
      and compile.input(inputs[own], own.length) or nil
  end)
end

---@param key any
---@param outputs fun(): vela.Value[]
---@return vela.Compiled program whose input is the parameters' values
function Model:_of_values(key, outputs)
  self._programs[key] = self._programs[key] or self:_compile(outputs())
  return self._programs[key]
end

---@param outputs vela.Value[]
---@return vela.Compiled program whose input is the coordinates
function Model:_compile_on_coordinates(outputs)
  return compile.program(outputs, self.dimension, function(parameter) return self._map.meanings[parameter] end)
end

---@return vela.Expression plain ln posterior
---@return vela.Expression full the same with the Jacobian
function Model:_log_posteriors()
  local plain = Expression.total(list.join({ self._log_likelihood }, self._map.log_prior))
  return plain, Expression.total(list.join({ plain }, self._map.log_jacobian))
end

---@return vela.Compiled program of those two
function Model:_posterior()
  self._programs.posterior = self._programs.posterior or self:_compile_on_coordinates { self:_log_posteriors() }
  return self._programs.posterior
end

---@return vela.Compiled program of each quantity, then of ln |Jacobian|
function Model:_recorder()
  self._programs.recorder = self._programs.recorder
    or self:_compile_on_coordinates(list.join(self._expressions, { Expression.total(self._map.log_jacobian) }))
  return self._programs.recorder
end

---@return vela.Compiled program of the coordinates, from the parameters' values
function Model:_inverse() return self:_of_values("coordinates", function() return self._map.inverse end) end

---@return vela.Expression
function Model:_log_prior()
  return Expression.total(list.map(self._declared, function(p) return p.prior:_log_density(p) end))
end

---@param given any values as a user gave them
---@return table<string, number> values of every parameter, by the names of the members
function Model:_check_values(given)
  local values = values_of(self, given)
  for _, limit in ipairs(self._limits) do
    if limit.value.varies then limits.check_value(limit, self:_evaluate(limit.value, values)) end
  end
  return values
end

---@param values table<string, number>
---@return number[]
function Model:_input(values)
  return list.map(self.parameters, function(parameter) return values[parameter.name] end)
end

---@param value vela.Value
---@param values table<string, number> of every parameter
---@return any value a number or a column
function Model:_evaluate(value, values)
  if type(value) == "number" then return value end
  return self:_of_values(value, function() return { value } end):run(self:_input(values))[1]
end

---@param values table<string, number>
---@return string text "a = 1, b = 2", without the members of groups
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
  for _, call in ipairs(self._calls) do
    local own = {}
    for _, parameter in ipairs(call.args --[=[@as vela.Parameter[]]=]) do
      own[parameter.name] = values[parameter.name] or list.map(parameter.members, function(member)
        own[member.name] = values[member.name]
        return values[member.name]
      end)
    end
    local succeeded, result = pcall(call.detail, own)
    if not succeeded and interrupt.pending() then error(result, 0) end
    if not succeeded then fail("the likelihood failed at %s: %s", self:_show(values), tostring(result)) end
    if type(result) ~= "number" or result ~= result or result == math.huge then
      fail("the likelihood gave %s at %s; give -math.huge to reject a point", check.describe(result),
        self:_show(values))
    end
    sum = sum + result
  end
  return sum
end

---@param with_jacobian boolean
---@return userdata density leaves out any likelihood written in Lua
function Model:_density(with_jacobian)
  local posterior = self:_posterior()
  return posterior.program:density(posterior.slots[with_jacobian and 2 or 1])
end

---@param position number[]|vela.Column coordinates
---@param with_jacobian boolean
---@return number
function Model:_log_density(position, with_jacobian)
  local density = self:_posterior():run(position)[with_jacobian and 2 or 1]
  if self.has_gradient or density == -math.huge then return density end
  return density + self:_called(self:_values(position))
end

---@param position number[]|vela.Column coordinates
---@return table<string, number> values of every quantity
function Model:_values(position)
  local values, outputs = {}, self:_recorder():elements(position)
  for i, quantity in ipairs(self.quantities) do values[quantity.name] = outputs[i] end
  return values
end

---@param values table<string, number>
---@return number[]
function Model:_coordinates(values) return self:_inverse():elements(self:_input(values_of(self, values))) end

---@return number[] coordinates
function Model:_start()
  return self:_inverse():elements(list.flatten(list.map(self._declared, function(p) return self._first[p] end)))
end

---@return string[]
function Model:__names() return quantities.names(self.quantities) end

function Model:__tostring()
  local rows = list.map(self._declared, function(parameter)
    local size, latent = parameter.options.size, parameter.latent
    if latent then return { ("%d %s"):format(size, latent.group), "correlated normal" } end
    return { size and ("%s (%d members)"):format(parameter.name, size) or parameter.name, tostring(parameter.prior) }
  end)
  for i, name in ipairs(list.keys(self._extras.derived or {})) do
    rows[#rows + 1] = { name, "= " .. formula.of(self._expressions[#self._declared + i]) }
  end
  local terms = list.map(self.terms, function(term) return ("%s (%d)"):format(term.kind.name, term.size) end)
  return ("%sModel of %d parameter%s: %s\n%s"):format(marks.banner(self.marks), self.dimension,
    self.dimension == 1 and "" or "s", #terms > 0 and table.concat(terms, ", ") or "priors only",
    layout.grid(rows, { header = { "name", "prior" }, align = "ll" }))
end

return Model
