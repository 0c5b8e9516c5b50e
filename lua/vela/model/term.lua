-- A term is one factor of a model's likelihood: a kind and its options, and what the kind builds from them. All that
-- other code may know of a term is in this file.
local Binder = require "vela.model.binder"
local Expression = require "vela.model.expression"
local Table = require "vela.table.table"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local subject = require "vela.base.subject"
local weights = require "vela.table.weights"

---A kind of likelihood. Only its name, its options and `build` are needed. The state is the kind's own.
---@class (private) vela.Kind
---@field name string
---@field options string[]
---@field build fun(options: table, binder: vela.Binder, shared: table): vela.Value, vela.Units, any the normalised
---ln L, the units and the state
---@field join? fun(state: any, terms: vela.Term[]): table the parameters of its own that it shares with other terms,
---with which it is then built again
---@field check? fun(state: any, term: vela.Term, model: vela.Model) refuses what only shows in a whole model
---@field mock? fun(state: any, mock: vela.Mock): vela.Table? draws the observables anew
---@field review? fun(state: any, draws: vela.Reviewed): string[] what is wrong with a fit
---@field advise? fun(state: any): vela.Advice how its parameters are best searched
---@field scale? fun(state: any): table what it measures, for the checks of higher layers

---What a term's ln L is made of: usually the rows of its table.
---@class (private) vela.Units
---@field observed vela.Expression[] whose distribution it gives, unbound; first the one that it explains
---@field count? integer the rows of its table, unless given
---@field pointwise? vela.Expression ln L of each, where they are independent and are data
---@field selected? vela.Expression ln of each one's chance of being in the sample
---@field latents? vela.Latents the one member of a vector that each needs
---@field chi2? vela.Expression of them all, where they are Gaussian
---@field scores? fun(): vela.Expression each one's residual in its own errors, where χ² is to be tested
---@field ln_det? vela.Value of their covariance, if they have one

---@class (private) vela.Mock
---@field value_of fun(value: vela.Value): any a number or a column, at the true values
---@field evaluate fun(value: vela.Value): fun(row: integer): number the same by row
---@field at_rows fun(value: vela.Value): any the same as a number, or as a column with a value for each of `rows`
---@field random vela.core.Random
---@field template vela.Table whose observables are to be replaced
---@field rows integer[] the row of the term's table that each of its rows is modelled on

---@class (private) vela.Reviewed
---@field at_some fun(value: vela.Value, only_one?: boolean): any[] its value at each of a few draws, or at the first
---@field count integer of those

---@class (private) vela.Advice
---@field hints? table<vela.Expression, vela.Hint>
---@field exchanges? vela.Exchange[] the ways in which its parts could trade places

---@class (private) vela.Exchange
---@field swap table<vela.Expression, vela.Expression> what each parameter becomes
---@field weights table<vela.Parameter, true> those in the parts' weights, which the swap may leave to be fitted again

---One factor of a likelihood, for `vela.model`.
---@class vela.Term
---@field size integer the number of its units: usually the rows of its table
---@field log_likelihood vela.Expression normalised; `model:evaluate` gives its value
---@field pointwise? vela.Expression ln L of each unit, where they are independent
---@field chi2? vela.Expression for a Gaussian likelihood
---@field ln_det? vela.Value of the covariance, for `ladder` and `multivariate_normal`; a number if that is fixed
---Internal:
---@field name string of its kind
---@field edition integer by whose rules it was built
---@field options table a copy of those given
---@field data? vela.Table
---@field marks string[]
---@field units vela.Units
---@field _kind vela.Kind
---@field _state any
---@field _binder vela.Binder
local Term = { __name = "vela.Term" }
Term.__index = Term

---@type table<string, vela.Kind>
local kinds = {}

---@param kind vela.Kind
---@return vela.Kind kind which saved models may now name
function Term.define(kind)
  kinds[kind.name] = kind
  return kind
end

---A likelihood uses all that its table knows of itself, or refuses it.
---@param binder vela.Binder
local function refuse_unused(binder)
  local data = binder.data --[[@as vela.Table]]
  if data:covariance() and not binder.uses.covariance then
    fail("the table carries a covariance, which this %s likelihood would pass over. Use it through "
      .. "multivariate_normal { data, value, mean }, or drop it with :without_covariance()", binder.owner)
  end
  if weights.are_in(data) and not binder.uses.weights then
    fail("the table's rows have weights, as a chain's do, which this %s likelihood would pass over: drop or rename "
      .. "that column if the rows are measurements", binder.owner)
  end
end

---@param kind vela.Kind
---@param given any the user's options
---@param shared? table from the kind's own `join`
---@param edition? integer today's unless given
---@return vela.Term
function Term.new(kind, given, shared, edition)
  local data = check.options(given, kind.options, kind.name).data
  local binder = Binder.new(kind.name, data, edition)
  local options = description.copy(given or {}, data ~= nil and binding.from(binder:rows()) or nil)
  local log_likelihood, units, state = kind.build(options, binder, shared or {})
  if data then refuse_unused(binder) end
  local term = setmetatable({
    name = kind.name, edition = binder.edition, options = options, data = data,
    size = units.count or data and #data or 1,
    marks = marks.union(binder.marks, data and data.marks, Expression.marks(log_likelihood)),
    log_likelihood = log_likelihood, units = units,
    pointwise = units.pointwise, chi2 = units.chi2, ln_det = units.ln_det,
    _kind = kind, _state = state, _binder = binder,
  }, Term)
  if data then term.marks = marks.union(term.marks, subject.admit(term)) end
  return term
end

---@param term vela.Term
---@param operation "join"|"check"|"mock"|"review"|"advise"|"scale"
---@param ... any
---@return any result nil if its kind has no such operation
function Term.ask(term, operation, ...)
  local own = term._kind[operation]
  return own and own(term._state, ...)
end

---For the code of a kind, which may look into its own terms.
---@param terms vela.Term[]
---@param ... string names of kinds
---@return any[] states of the terms of those kinds
---@return vela.Term[] terms
function Term.states(terms, ...)
  local wanted = list.positions { ... }
  terms = list.filter(terms, function(term) return wanted[term.name] end)
  return list.map(terms, function(term) return term._state end), terms
end

---A `check` for a kind whose state has `keys`, which tell its measurements from all others in words.
---@param state { keys: string[] }
---@param term vela.Term
---@param model vela.Model
function Term.refuse_repeats(state, term, model)
  local others = Term.states(model.terms, term.name)
  table.remove(others, list.positions(others)[state])
  local own = list.positions(state.keys)
  for _, other in ipairs(others) do
    local repeated = list.find(other.keys, function(key) return own[key] end)
    if repeated then fail("%s is in two %s terms, and would count twice", repeated, term.name) end
  end
end

---@param term vela.Term
---@return string[] observables the columns, or formulas of them, whose distribution it gives
function Term.observables(term) return list.map(term.units.observed, formula.of) end

---@param term vela.Term
---@return string[] columns those in its observables
function Term.observed_columns(term) return list.flatten(list.map(term.units.observed, binding.columns_of)) end

---@param term vela.Term
---@param name string
---@return boolean whether any of its expressions reads that column
function Term.reads(term, name) return term._binder.columns[name] ~= nil end

---@param term vela.Term
---@param fact string of its table, such as "covariance"
---@return boolean whether it heeds that
function Term.uses(term, fact) return term._binder.uses[fact] and true or false end

---@param term vela.Term
---@return boolean
function Term.is_in_lua(term) return term.log_likelihood.op == "call" end

---The same likelihood, by the same rules, with some other options.
---@param term vela.Term
---@param changes table
---@return vela.Term
function Term.with(term, changes) return Term.new(term._kind, list.merged(term.options, changes), nil, term.edition) end

---The same likelihood of another table. Where that carries in its `meta` a table by the name of an option, as a mock
---may, the option follows.
---@param term vela.Term
---@param data any
---@return vela.Term
function Term.with_data(term, data)
  local options = { data = Binder.new(term.name, data):rows() }
  local fixed = term._binder.by_position[1]
  local difference = fixed and binding.other_rows(term.data, data, term:observed_columns())
  if difference then
    fail("%s was given row by row for the old table, and the new one %s. Put it in the table, by :with and "
      .. "vela.column, :by or :with_covariance, so that it follows the rows; or make the likelihood again", fixed,
      difference)
  end
  for name, value in pairs(term.options) do
    if getmetatable(value) == Table and getmetatable(data.meta[name]) == Table then options[name] = data.meta[name] end
  end
  return term:with(options)
end

---@param terms vela.Term[]
---@return string[] labels each one's kind, numbered from the second of a kind on
function Term.labels(terms)
  local counts = {}
  return list.map(terms, function(term)
    counts[term.name] = (counts[term.name] or 0) + 1
    return counts[term.name] == 1 and term.name or ("%s %d"):format(term.name, counts[term.name])
  end)
end

function Term:__tostring()
  return ("%s%s likelihood of %s"):format(marks.banner(self.marks), self.name, layout.counted(self.size, "data point"))
end

description.register {
  name = "likelihood", class = Term,
  open = function(term) return { kind = term.name, options = term.options, edition = term.edition } end,
  make = function(fields)
    local edition = fields.edition or 1
    assert(edition <= description.EDITION, "a likelihood is of a later release of vela")
    return Term.new(assert(kinds[fields.kind], "a likelihood is unknown"), fields.options, nil, edition)
  end,
}

return Term
