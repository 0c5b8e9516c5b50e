-- Whether the data scatter about the model as their stated errors say. At a draw from the posterior of a right model,
-- the χ² of n values follows the χ² distribution of n degrees, whatever was fitted (Johnson, "Bayesian model assessment
-- using pivotal quantities"). So one test serves every model, and nothing has to count its parameters.
local Term = require "vela.model.term"
local column = require "vela.core.column"
local gsl = require "vela.core.gsl"
local list = require "vela.base.list"
local subject = require "vela.base.subject"

local misfit = {}

-- In each tail. The median of several draws lies in one with at most twice this chance.
local CHANCE = 1e-5
local LEAST_FACTOR = 1.1 -- on χ². Very many rows can show errors to be wrong by less than matters
local WORST_ROWS = 3

---@class (private) vela.Chi2
---@field term string its label
---@field chi2 number
---@field rows integer

---@param term vela.Term
---@param draws { at_some: function }
---@return string text its rows that lie furthest from the model
local function worst_rows(term, draws)
  local at_draws = draws.at_some(term.units.scores())
  local scores = list.sum(at_draws) / #at_draws
  if term.size == 1 then scores = { scores } end
  local names = term.data and subject.names_in(term.data) or {}
  local rows = list.sorted_by(list.numbers(term.size), function(row) return -math.abs(scores[row]) end)
  return table.concat(list.map(list.slice(rows, 1, math.min(#rows, WORST_ROWS)), function(row)
    return ("%s (%+.1fσ)"):format(names[row] or ("row " .. row), scores[row])
  end), ", ")
end

---@param found vela.Chi2
---@param term vela.Term
---@param draws { at_some: function }
---@param fitted integer degrees of freedom that have been lost
---@return string? problem
local function judge(found, term, draws, fitted)
  local chi2, rows = found.chi2, found.rows
  local heading = ("The model does not fit %s: χ² = %.1f for %d rows"):format(found.term, chi2, rows)
  if chi2 > LEAST_FACTOR * rows and gsl.chisq_Q(chi2, rows) < CHANCE then
    return ("%s is far too high, so do not use these numbers. The worst are %s. Check that the values are the right "
      .. "column, and that the errors or the covariance are the total ones."):format(heading, worst_rows(term, draws))
  end
  local degrees = rows - fitted - 1 -- a term may integrate an offset out
  if term.data and chi2 * LEAST_FACTOR < degrees and 1 - gsl.chisq_Q(chi2, degrees) < CHANCE then
    return heading .. " is far too low. Its errors are overstated or counted twice, or its values have no noise."
  end
end

---Tests each Gaussian term whose errors are fixed.
---@param model vela.Model
---@param draws { at_some: fun(value: vela.Value): any[] } from the posterior, or else the best fit alone
---@param fitted integer 0 for draws; for a best fit, the number of parameters
---@return vela.Chi2[] found
---@return string[] problems
function misfit.of(model, draws, fitted)
  local found, problems = {}, {}
  for i, label in ipairs(Term.labels(model.terms)) do
    local term = model.terms[i]
    local chi2 = term.units.scores and column.new(draws.at_some(term.chi2)):median()
    if chi2 then
      table.insert(found, { term = label, chi2 = chi2, rows = term.size })
      problems[#problems + 1] = judge(found[#found], term, draws, fitted)
    end
  end
  return found, problems
end

return misfit
