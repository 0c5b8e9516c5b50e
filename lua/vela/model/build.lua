-- vela.model: gathers what the terms reach, and checks that it makes a model.

local Expression = require "vela.model.expression"
local Model = require "vela.model.model"
local Term = require "vela.model.term"
local blinded = require "vela.model.blinded"
local check = require "vela.base.check"
local consistency = require "vela.model.consistency"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local hints = require "vela.model.hints"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local quantities = require "vela.model.quantities"

local build = {}

---@param roots vela.Value[]
---@return vela.Parameter[] parameters with those that their priors use, in the order made; the likelihoods' own
---come after the rest, and latents last
local function parameters_of(roots)
  local found = {}
  local function collect(values)
    for _, parameter in ipairs(Expression.find(values, "parameter")) do
      if not found[parameter.serial] then
        found[parameter.serial] = parameter
        collect(parameter.prior.arguments)
      end
    end
  end
  collect(roots)
  local all = list.map(list.keys(found), function(serial) return found[serial] end)
  return list.join(list.filter(all, function(parameter) return not parameter.is_own end),
    list.filter(all, function(parameter) return parameter.is_own and not parameter.latent end),
    list.filter(all, function(parameter) return parameter.latent end))
end

---@param derived any
---@return string[] names
---@return vela.Expression[]
local function check_derived(derived)
  if type(derived) ~= "table" or getmetatable(derived) then fail("derived is given as { name = expression }") end
  local names = list.keys(derived)
  return names, list.map(names, function(name)
    local expression = Expression.of(derived[check.text(name, "the name of a derived quantity")], name)
    if expression.unbound then fail('derived quantity "%s" cannot depend on a column', name) end
    return expression
  end)
end

---@param options vela.ModelOptions
---@return vela.Term[]
local function terms_of(options)
  local terms = list.map(list.filter(list.keys(options), math.type), function(key)
    return check.instance(options[key], Term, ("item %d of vela.model"):format(key))
  end)
  for i, term in ipairs(terms) do terms[i] = term.kind.join and term.kind.join(term, terms) or term end
  return terms
end

---@param model vela.Model
---@param others vela.Value[] what it reaches besides its terms
local function gather(model, others)
  local likelihoods = list.map(model.terms, function(term) return term.log_likelihood end)
  for _, term in ipairs(model.terms) do
    model._limits, model.marks = list.join(model._limits, term.limits or {}), marks.union(model.marks, term.marks)
  end
  model._declared = parameters_of(list.join(likelihoods, others))
  for _, parameter in ipairs(model._declared) do
    table.move(parameter.members, 1, parameter.length, #model.parameters + 1, model.parameters)
    for _, argument in ipairs(list.filter(parameter.prior.positive, Expression.is)) do
      table.insert(model._limits, limits.new(argument, ("an argument of %s"):format(parameter.prior), 0))
    end
  end
  model.dimension, model._calls = #model.parameters, Expression.find(likelihoods, "call")
  model.has_gradient = #model._calls == 0
  model._step = Expression.find(Expression.find(likelihoods, "greater"), "parameter")[1]
  model._barriers = Expression.total(list.join(table.unpack(list.map(model._limits, limits.barriers))))
  model._log_likelihood = Expression.total(list.join(likelihoods, { model._barriers }))
end

---@class vela.ModelOptions
---@field [integer] vela.Term the likelihoods, whose product is the model's
---@field derived? table<string, vela.Value> quantities to report beside the parameters; they may be vectors
---@field parameters? vela.Parameter[] any that no likelihood uses, to be drawn from their priors

---Joins likelihoods into a model of all the parameters that they use.
---@param given vela.ModelOptions|vela.Term
---@return vela.Model
function build.model(given)
  local options = description.copy(check.options(getmetatable(given) == Term and { given } or given,
    { "derived", "parameters" }, "vela.model"))
  local derived_names, derived = check_derived(options.derived or {})
  local model = setmetatable({ terms = terms_of(options), parameters = {}, marks = {}, _limits = {},
    _extras = { derived = options.derived, parameters = options.parameters } }, Model)
  gather(model, list.join(derived, list.map(options.parameters or {}, function(p) return Expression.of(p) end)))
  model._expressions = list.join(model._declared, derived)
  model.quantities = quantities.of(model._declared, limits.natural(model._limits), derived_names, derived)
  consistency.distinct_names(model.quantities)
  consistency.each_row_once(model.terms)
  model._first = hints.start(model._declared, model.terms)
  model:_choose_coordinates()
  for _, term in ipairs(model.terms) do
    if term.kind.check then term.kind.check(term, model) end
  end
  blinded.check(model)
  model:_check_values(model:_values(model:_start()))
  return model
end

---The same model, with the same parameters, of other data such as `model:simulate` gives.
---@param self vela.Model
---@param tables vela.Table[] one for each likelihood, in their order; `false` keeps that one as it is
---@return vela.Model
function build.with_data(self, tables)
  if type(tables) ~= "table" or getmetatable(tables) or #tables ~= #self.terms then
    fail("with_data takes a list of %d tables, one for each likelihood", #self.terms)
  end
  return build.model(list.merged(self._extras, list.map(self.terms, function(term, i)
    if tables[i] and (not term.data or term.log_likelihood.op == "call") then
      fail("the data of this %s likelihood cannot be replaced", term.kind.name)
    end
    return tables[i] and Term.with_data(term, tables[i]) or Term.new(term.kind, term.options)
  end)))
end

-- The parameters come first, so that they are made again in their order.
description.register {
  name = "model", class = Model,
  open = function(model)
    return { list.filter(model._declared, function(p) return not p.is_own end), model.terms, model._extras }
  end,
  make = function(fields) return build.model(list.merged(fields[2], fields[3])) end,
}

return build
