-- vela.model: gathers what the terms reach, and checks that it makes a model.

local Expression = require "vela.model.expression"
local Joint = require "vela.model.joint"
local Model = require "vela.model.model"
local Space = require "vela.model.space"
local Term = require "vela.model.term"
local check = require "vela.base.check"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local quantities = require "vela.model.quantities"
local subject = require "vela.base.subject"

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
  local function lateness(parameter) return (parameter.is_own and 1 or 0) + (parameter.latent and 1 or 0) end
  return list.sorted_by(all, lateness)
end

---@param derived any
---@return string[] names
---@return vela.Expression[]
local function check_derived(derived)
  if not list.is_plain(derived) then fail("derived is given as { name = expression }") end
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
  for i, term in ipairs(terms) do
    local shared = term:ask("join", terms)
    if shared and next(shared) then terms[i] = Term.new(term._kind, term.options, shared, term.edition) end
  end
  return terms
end

---Columns of draws that are not quantities.
local RESERVED = { chain = true, draw = true, log_posterior = true }

---@param all vela.Quantity[]
local function check_names(all)
  local seen = {}
  local function refuse(name)
    fail('two parameters are named "%s": use the same object twice to tie them, or rename one', name)
  end
  for _, quantity in ipairs(all) do
    local name = quantity.name
    if RESERVED[name] then fail('"%s" names a column of every fit\'s draws: choose another name', name) end
    if seen[name] then refuse(name) end
    seen[name] = true
  end
  for _, quantity in ipairs(all) do
    if seen[quantity.vector] and not quantity.group then refuse(quantity.vector) end
  end
end

---@param terms vela.Term[]
---@param declared vela.Parameter[]
---@return vela.Limit[] limits that the likelihoods and the priors set
local function limits_of(terms, declared)
  local found = list.flatten(list.map(terms, function(term) return term._binder.limits end))
  for _, parameter in ipairs(declared) do
    for _, argument in ipairs(list.filter(parameter.prior.positive, Expression.is)) do
      table.insert(found, limits.new(argument, ("an argument of %s"):format(parameter.prior), 0))
    end
  end
  return found
end

---@class vela.ModelOptions
---@field [integer] vela.Term the likelihoods, whose product is the model's
---@field derived? table<string, vela.Value> quantities to report beside the parameters; they may be vectors
---@field parameters? vela.Parameter[] any that no likelihood uses, to be drawn from their priors

---Joins likelihoods into a model of all the parameters that they use.
---@param given vela.ModelOptions|vela.Term
---@return vela.Model
function build.model(given)
  if getmetatable(given) == Term then given = { given --[[@as vela.Term]] } end
  local options = description.copy(check.options(given, { "derived", "parameters" }, "vela.model"))
  local derived_names, derived = check_derived(options.derived or {})
  local terms = terms_of(options)
  local likelihoods = list.map(terms, function(term) return term.log_likelihood end)
  local unused = list.map(options.parameters or {}, function(parameter) return Expression.of(parameter) end)
  local declared = parameters_of(list.join(likelihoods, derived, unused))
  local all_limits = limits_of(terms, declared)
  local all = quantities.of(declared, limits.natural(all_limits), derived_names, derived)
  check_names(all)
  local joint = Joint.new(likelihoods, declared, derived, all, all_limits)
  local model = setmetatable({
    terms = terms, parameters = joint.parameters, dimension = #joint.parameters, quantities = all,
    marks = marks.union(table.unpack(list.map(terms, function(term) return term.marks end))),
    size = list.sum(terms, function(term) return term.size end), joint = joint, space = Space.new(joint, terms),
    _extras = { derived = options.derived, parameters = options.parameters },
  }, Model)
  subject.check_model(model)
  for _, term in ipairs(terms) do term:ask("check", term, model) end
  joint:checked(model.space:values(model.space:start()))
  return model
end

---The same model, with the same parameters, of other data such as `model:simulate` gives.
---@param self vela.Model
---@param tables vela.Table[] one for each likelihood, in their order; `false` keeps that one as it is
---@return vela.Model
function build.with_data(self, tables)
  if not list.is_plain(tables) or #tables ~= #self.terms then
    fail("with_data takes a list of %d tables, one for each likelihood", #self.terms)
  end
  return build.model(list.merged(self._extras, list.map(self.terms, function(term, i)
    if not tables[i] then return Term.new(term._kind, term.options, nil, term.edition) end
    if not term.data or term:is_in_lua() then fail("the data of this %s likelihood cannot be replaced", term.name) end
    return term:with_data(tables[i])
  end)))
end

-- The parameters come first, so that they are made again in their order.
description.register {
  name = "model", class = Model,
  open = function(model)
    return { list.filter(model.joint.declared, function(p) return not p.is_own end), model.terms, model._extras }
  end,
  make = function(fields) return build.model(list.merged(fields[2], fields[3])) end,
}

return build
