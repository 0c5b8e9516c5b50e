-- The checks that the table of every likelihood passes, as the likelihood is made.
local Expression = require "vela.model.expression"
local binding = require "vela.model.binding"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local refits = require "vela.sn.data.refits"
local subject = require "vela.base.subject"
local systematics = require "vela.sn.data.systematics"
local who = require "vela.sn.data.who"

local FAR = 5 -- standard deviations

---A code such as −9 or 99 is told from a measurement by lying far from all the others.
---@param data vela.Table
---@param name string
local function refuse_codes(data, name)
  local values = data:column(name)
  if values:kind() ~= "number" then return end
  if not (subject.is_code(values:min()) or subject.is_code(values:max())) then return end
  local others = column.new(list.filter(values, function(value) return not subject.is_code(value) end))
  if #others < 2 then return end
  local mean, reach = others:mean(), FAR * others:sd()
  local code, row = list.find(values, function(value)
    return subject.is_code(value) and math.abs(value - mean) > reach
  end)
  if row then
    fail('%s has no value in column "%s", only the code %g: leave it out with :where, or fill it in with :with',
      subject.names_in(data)[row] or binding.row_name(data, row), name, code)
  end
end

---A likelihood may have several measurements of one object, but not the very same one twice.
---@param term vela.Term
local function refuse_repeats(term)
  local data, observed = term.data, term:observed_columns()[1] ---@cast data -nil
  if not observed then return end
  local names, values = who.written(data), data:column(observed)
  local by_value = list.grouped(list.numbers(#names), function(row) return values[row] or false end)
  local tied = list.flatten(list.filter(by_value, function(rows) return rows[2] end))
  tied = list.filter(tied, function(row) return not subject.is_nameless(names[row]) end)
  local repeated = tied[1] and list.first_repeat(data:without_covariance():take(tied):_row_texts(data:names()))
  if repeated then
    fail("the row of %s is twice in the data of %s, and would count twice; if that is meant, drop the names",
      names[tied[repeated]], term.name)
  end
end

---@param term vela.Term
local function refuse_lost_covariance(term)
  local has_its_own = term.options.covariance or term.options.plain or term:is_in_lua()
  if term.data.meta.saved_covariance and not has_its_own then
    fail("the table had a covariance when it was saved, and %s would take its rows for independent. Attach it again "
      .. "with :with_covariance, or drop it with :without_covariance()", term.name)
  end
end

---@param term vela.Term
local function refuse_uncorrected(term)
  local name = list.find(term:observed_columns(), function(own) return own == term.data.meta.uncorrected end)
  if name then
    fail('column "%s" holds the distances of a fit under a magnitude limit. They are not corrected for it, so they '
      .. "cannot be fitted again: free the cosmology in that fit", name)
  end
end

---@param term vela.Term
---@return boolean whether it fits a cosmology to supernovae without systematic errors
local function is_statistical(term)
  if term.ln_det or term:uses "shifts" then return false end
  local moduli = Expression.find({ term.log_likelihood }, "modulus")
  return list.find(moduli, function(modulus) return modulus.varies end) ~= nil
end

---@param term vela.Term that has a table
---@return string[] marks that its results need
local function admit(term)
  systematics.refuse_unused(term)
  if term.edition < 2 then return {} end
  for _, name in ipairs(term:observed_columns()) do refuse_codes(term.data, name) end
  refits.refuse_flawed(term)
  refuse_repeats(term)
  refuse_lost_covariance(term)
  refuse_uncorrected(term)
  return is_statistical(term) and { marks.STATISTICAL } or {}
end

return admit
