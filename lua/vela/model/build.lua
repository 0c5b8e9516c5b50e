-- vela.model: gathers what the terms reach, and checks that it makes a model.

local Expression = require "vela.model.expression"
local Model = require "vela.model.model" ---@class vela.Model
local Term = require "vela.model.term"
local check = require "vela.base.check"
local consistency = require "vela.model.consistency"
local coordinates = require "vela.model.coordinates"
local fail = require "vela.base.fail"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local start = require "vela.model.start"

---@param roots vela.Expression[]
---@return vela.Parameter[] parameters with those that their priors use, in the order made, joint priors last
local function parameters_of(roots)
  local found = {}
  local function collect(values)
    for _, parameter in ipairs(Expression.find(list.filter(values, Expression.is), "parameter")) do
      if not found[parameter.serial] then
        found[parameter.serial] = parameter
        collect(parameter.prior.arguments)
      end
    end
  end
  collect(roots)
  local all = list.map(list.keys(found), function(serial) return found[serial] end)
  return list.join(list.filter(all, function(parameter) return not parameter.prior.joint end),
    list.filter(all, function(parameter) return parameter.prior.joint end))
end

---@param parameter vela.Parameter
---@param is_natural fun(parameter: vela.Parameter, bound: number): boolean
---@return vela.Quantity
local function describe(parameter, is_natural)
  local prior, joint = parameter.prior, parameter.prior.joint or {}
  local quantity = { name = parameter.name, derived = false, prior = tostring(prior), group = joint.group,
    hidden = joint.hidden or false }
  for _, side in ipairs { "lower", "upper" } do
    local bound = prior[side]
    local finite = type(bound) == "number" and math.abs(bound) < math.huge
    quantity[side] = finite and bound or nil
    quantity[side .. "_name"] = Expression.is(bound) and bound.op == "parameter" and bound.name or nil
    quantity[side .. "_is_arbitrary"] = finite and prior.vague and not is_natural(parameter, bound) or false
  end
  return quantity
end

---@param parameter vela.Parameter
---@return vela.Expression[] barriers that hold it inside its prior's bounds
local function support(parameter)
  return { Expression.apply("barrier", parameter - parameter.prior.lower),
    Expression.apply("barrier", parameter.prior.upper - parameter) }
end

---@param derived any
---@return string[] names
---@return vela.Expression[]
local function check_derived(derived)
  if type(derived) ~= "table" or getmetatable(derived) then fail("derived is given as { name = expression }") end
  local names = list.keys(derived)
  return names, list.map(names, function(name)
    local expression = Expression.of(derived[check.text(name, "the name of a derived quantity")], name)
    if expression.unbound or expression.length > 1 then
      fail('derived quantity "%s" cannot depend on a column', name)
    end
    return expression
  end)
end

---@param model vela.Model
---@param roots vela.Expression[]
local function gather(model, roots)
  for _, term in ipairs(model.terms) do
    roots = list.join(roots, { term.log_likelihood }, term.parameters or {})
    model._limits = list.join(model._limits, term.limits or {})
    model.marks = marks.union(model.marks, term.marks)
    model.has_gradient = model.has_gradient and not term.call
  end
  model.parameters = parameters_of(roots)
  model.dimension = #model.parameters
  for _, parameter in ipairs(model.parameters) do
    for _, argument in ipairs(list.filter(parameter.prior.positive, Expression.is)) do
      table.insert(model._limits, limits.new(argument, ("an argument of %s"):format(parameter.prior), 0))
    end
  end
end

---@param model vela.Model
local function connect(model)
  local first = start(model.parameters, model.terms)
  model._map, model._first = coordinates(model.parameters, first, model.terms), {}
  local likelihood, prior = list.map(model.terms, function(term) return term.log_likelihood end), model._map.log_prior
  model._barriers = Expression.total(list.join(table.unpack(list.map(model._limits, limits.barriers))))
  for _, parameter in ipairs(model.parameters) do
    model._first[parameter.name] = first[parameter]
    prior = list.join(prior, support(parameter))
  end
  model._log_likelihood, model._log_prior = Expression.total(list.join(likelihood, { model._barriers })),
    Expression.total(prior)
end

---@class vela.ModelOptions
---@field [integer] vela.Term the likelihoods, whose product is the model's
---@field derived? table<string, vela.Value> quantities to report beside the parameters
---@field parameters? vela.Parameter[] any that no likelihood uses, to be drawn from their priors

---Joins likelihoods into a model of all the parameters that they use.
---@param given vela.ModelOptions|vela.Term
---@return vela.Model
local function build(given)
  local options = check.options(getmetatable(given) == Term and { given } or given, { "derived", "parameters" },
    "vela.model")
  local terms = {}
  for _, key in ipairs(list.filter(list.keys(options), math.type)) do
    terms[#terms + 1] = check.instance(options[key], Term, ("item %d of vela.model"):format(key))
  end
  local derived_names, derived = check_derived(options.derived or {})
  local model = setmetatable({ terms = terms, marks = {}, has_gradient = true, _limits = {},
    _extras = { derived = options.derived, parameters = options.parameters },
    _programs = setmetatable({}, { __mode = "k" }) }, Model)
  gather(model, list.join(derived, list.map(options.parameters or {}, function(p) return Expression.of(p) end)))

  local is_natural = limits.natural(model._limits)
  model._expressions = list.join(model.parameters, derived)
  model.quantities = list.join(list.map(model.parameters, function(p) return describe(p, is_natural) end),
    list.map(derived_names, function(name) return { name = name, derived = true, hidden = false } end))
  consistency.distinct_names(model:__names())
  consistency.of_terms(terms)
  connect(model)
  for _, term in ipairs(terms) do consistency.of_weights(model, term) end
  model:_check_values(model._first)
  return model
end

---The same model, with the same parameters, of other data such as `model:simulate` gives.
---@param tables vela.Table[] one for each likelihood, in their order; `false` keeps that one as it is
---@return vela.Model
function Model:with_data(tables)
  if type(tables) ~= "table" or getmetatable(tables) or #tables ~= #self.terms then
    fail("with_data takes a list of %d tables, one for each likelihood", #self.terms)
  end
  local options = { derived = self._extras.derived, parameters = self._extras.parameters }
  for i, term in ipairs(self.terms) do
    if tables[i] and not term.with_data then fail("the data of a %s likelihood cannot be replaced", term.label) end
    options[i] = tables[i] and term.with_data(tables[i]) or term
  end
  return build(options)
end

return build
