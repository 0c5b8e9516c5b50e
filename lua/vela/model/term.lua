-- A term is one factor of a model's likelihood: a kind and its options, and what the kind builds from them. All that
-- other code may know of a term is in this file.

local Expression = require "vela.model.expression"
local Table = require "vela.table.table"
local binding = require "vela.model.binding"
local blinded = require "vela.model.blinded"
local check = require "vela.base.check"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local symbols = require "vela.base.symbols"
local weights = require "vela.table.weights"

---What a kind builds.
---@class (private) vela.Factor
---@field log_likelihood vela.Expression a normalised scalar
---@field chi2? vela.Expression for a Gaussian term
---@field size? integer the number of its units: the rows of its table, unless given
---@field pointwise? vela.Expression ln L of each unit, where they are independent and are data
---@field observables? string[] the columns whose distribution it gives, the one that it explains first
---@field measured? vela.Expression without a table, the numbers that were measured
---@field latents? { vector: vela.Parameter, members: integer[] } the one member of its own vector that each unit needs
---@field limits? vela.Limit[] what its arguments may not pass
---@field hints? table<vela.Expression, vela.Hint> how its parameters are best searched
---@field by_position? string[] the options that only their order pairs with the rows, so that they fit no other rows
---@field redrawn? string[] the columns that a mock of the same rows may change; its observables, unless given
---@field blinds? boolean whether it adds the secret offset of a blinded run
---@field is_public? boolean whether it measures what that offset hides, from other data that need no hiding
---@field row_keys? string[] tell its measurements from all others of their kind, in words
---@field marks? string[]
---@field state? any for the kind alone

---@alias vela.Evaluate fun(value: vela.Value): fun(row: integer): number

---@class (private) vela.Exchange
---@field swap table<vela.Expression, vela.Expression> what each parameter becomes
---@field weights table<vela.Parameter, true> those in the parts' weights, which the swap may leave to be fitted again

---A kind of likelihood. Only its name, options and `build` are needed.
---@class (private) vela.Kind
---@field name string
---@field options string[]
---@field build fun(options: table, shared: any): vela.Factor
---@field heeds_covariance? fun(options: table): any whether it uses its table's covariance, or was told not to
---@field heeds_systematics? boolean
---@field join? fun(term: vela.Term, terms: vela.Term[]): vela.Term it again, sharing its own parameters with the others
---@field check? fun(term: vela.Term, model: vela.Model) refuses what only shows beside the other terms
---@field mock? fun(term: vela.Term, evaluate: vela.Evaluate, random: vela.core.Random, template: vela.Table,
---rows: integer[]): vela.Table? draws the observables of `template`, which is made of those rows of its table
---@field selected? fun(term: vela.Term): vela.Expression? ln of each unit's chance of being in the sample
---@field review? fun(term: vela.Term, at_draws: function, at_every_draw: function): string[] what is wrong with a fit.
---The first function gives a list of a value at a few draws, and the second a column of a scalar at them all
---@field exchanges? fun(term: vela.Term): vela.Exchange[] the ways in which its parts could trade places

---One factor of a likelihood, for `vela.model`.
---@class vela.Term: vela.Factor
---@field ln_det? number of the covariance, for `ladder` and `multivariate_normal`
---Internal:
---@field kind vela.Kind
---@field options table a copy of those given
---@field data? vela.Table
---@field size integer
---@field marks string[]
local Term = { __name = "vela.Term" }

---@type table<string, vela.Kind>
local kinds = {}

---@param kind vela.Kind
---@return vela.Kind kind which saved models may now name
function Term.define(kind)
  kinds[kind.name] = kind
  return kind
end

---@param data any
---@param owner string
---@return vela.Table data with at least one row
function Term.check_data(data, owner)
  check.instance(data, Table, "the data of " .. owner)
  if #data == 0 then fail("the data of %s is an empty table: did a cut remove every row?", owner) end
  return data
end

---@param kind vela.Kind
---@param given any the user's options
---@param shared? any passed on to `build`, by the kind's own `join`
---@return vela.Term
function Term.new(kind, given, shared)
  local data = check.options(given, kind.options, kind.name).data
  local options = description.copy(given or {}, data ~= nil and binding.from(Term.check_data(data, kind.name)) or nil)
  if data and data:covariance() and not (kind.heeds_covariance and kind.heeds_covariance(options)) then
    fail("the table carries a covariance, which this %s likelihood would pass over. Use it through "
      .. "multivariate_normal { data, value, mean }, or drop it with :without_covariance()", kind.name)
  end
  if data and not kind.heeds_systematics and list.filter(data:names(), symbols.shift_in)[1] then
    fail("the table carries systematics, which this %s likelihood would pass over. Fit it with hubble_flow or "
      .. "calibrators, or drop them with :without_systematics()", kind.name)
  end
  if data and weights.are_in(data._columns) and not options.log_likelihood then
    fail("the table's rows have weights, as a chain's do, which this %s likelihood would pass over: drop or rename "
      .. "that column if the rows are measurements", kind.name)
  end
  local term = kind.build(options, shared) --[[@as vela.Term]]
  term.kind, term.options, term.data = kind, options, data
  term.log_likelihood, term.size = Expression.of(term.log_likelihood), term.size or data and #data or 1
  term.marks = marks.union(term.marks, data and data.marks, blinded.is_shifted(term) and { marks.BLINDED } or nil)
  return setmetatable(term, Term)
end

---The same likelihood of another table. Where that carries in its `meta` a table by the name of an option, as a mock
---does that has hosts of its own, the option follows.
---@param term vela.Term
---@param data any
---@return vela.Term
function Term.with_data(term, data)
  local options = list.merged(term.options, { data = Term.check_data(data, term.kind.name) })
  local fixed = (term.by_position or {})[1]
  local difference = fixed and binding.other_rows(term.data, data, term.redrawn or term.observables or {})
  if difference then
    fail("%s was given row by row for the old table, and the new one %s. Put it in the table, by :with and "
      .. "vela.column, :by or :with_covariance, so that it follows the rows; or make the likelihood again", fixed,
      difference)
  end
  for name, value in pairs(term.options) do
    if getmetatable(value) == Table and getmetatable(data.meta[name]) == Table then options[name] = data.meta[name] end
  end
  return Term.new(term.kind, options)
end

---@param terms vela.Term[]
---@return string[] labels each one's kind, numbered from the second of a kind on
function Term.labels(terms)
  local counts = {}
  return list.map(terms, function(term)
    local name = term.kind.name
    counts[name] = (counts[name] or 0) + 1
    return counts[name] == 1 and name or ("%s %d"):format(name, counts[name])
  end)
end

function Term:__tostring()
  return ("%s%s likelihood of %d data point%s"):format(marks.banner(self.marks), self.kind.name, self.size,
    self.size == 1 and "" or "s")
end

description.register {
  name = "likelihood", class = Term,
  open = function(term) return { kind = term.kind.name, options = term.options } end,
  make = function(fields) return Term.new(assert(kinds[fields.kind], "a likelihood is unknown"), fields.options) end,
}

return Term
