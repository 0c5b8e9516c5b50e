-- Fits made by hand, for tests of what is done with a fit.
local Fit = require "vela.fit.fit"
local Table = require "vela.table.table"
local column = require "vela.core.column"

local fits = {}

-- options: quantities (each with `draws`, the chains one after another), chains, marks, problems, converged.
function fits.make(options)
  local chains, rows = options.chains or 1, #options.quantities[1].draws
  local names, columns = { "chain", "draw", "log_posterior" }, { chain = {}, draw = {}, log_posterior = {} }
  for row = 1, rows do
    columns.chain[row], columns.draw[row] = (row - 1) // (rows // chains) + 1, (row - 1) % (rows // chains) + 1
    columns.log_posterior[row] = -row / 4
  end
  local quantities = {}
  for i, given in ipairs(options.quantities) do
    quantities[i] = { name = given.name, derived = given.derived or false, lower = given.lower, upper = given.upper,
      group = given.group }
    names[#names + 1], columns[given.name] = given.name, column.new(given.draws, { kind = "number" })
  end
  local marks = options.marks or {}
  return Fit.new { quantities = quantities, marks = marks, chains = chains, converged = options.converged ~= false,
    problems = options.problems or {}, run = { method = "nuts", seed = 7, divergences = 0, draws = rows // chains },
    draws = Table.new(names, columns, { marks = marks }) }
end

-- One quantity, "x", that counts from `first`.
function fits.counting(chains, first)
  local draws = {}
  for i = 1, 50 * chains do draws[i] = (first or 1) + i - 1 end
  return fits.make { chains = chains, quantities = { { name = "x", draws = draws } } }
end

return fits
