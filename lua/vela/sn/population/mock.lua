-- A mock of a mixture's table, drawn through its selection.

local Drawer = require "vela.sn.population.drawer"
local known = require "vela.sn.population.known"
local list = require "vela.base.list"
local measurements = require "vela.sn.population.measurements"

---What describes a supernova's place and errors, and so still holds in a mock. Other columns go.
local KEPT = { "name", "z", "z_hel", "calibrator", "host", "log_mass", "surveys" }

---@param mixture vela.Mixture
---@param evaluate vela.Evaluate
---@param random vela.core.Random
---@param template vela.Table
---@param rows integer[] the row that each of its supernovae is modelled on
---@param moduli? number[] of the mock supernovae, where they are not those of their rows
---@return vela.Table
local function mock(mixture, evaluate, random, template, rows, moduli)
  local modulus, outliers = evaluate(mixture.distances.modulus + mixture.distances.shift), mixture.outliers
  local ordinary = Drawer.new(mixture, evaluate, random)
  local outlier = outliers and Drawer.new(outliers.mixture, evaluate, random)
  local fraction = evaluate(outliers and outliers.fraction or 0)
  local mB, x1, c, population, X1, c_int, E = {}, {}, {}, {}, {}, {}, {}
  for i, row in ipairs(rows) do
    local drawer = outlier and random:uniform() < fraction(row) and outlier or ordinary
    local sn = drawer:selected(row, moduli and moduli[i] or modulus(row))
    mB[i], x1[i], c[i] = sn.mB, sn.x1, sn.c
    population[i], X1[i], c_int[i], E[i] = sn.true_population, sn.true_X1, sn.true_c_int, sn.true_E
  end
  local drawn = { mB = mB, x1 = x1, c = c, true_population = population, true_X1 = X1, true_c_int = c_int, true_E = E }
  local wanted = list.positions(list.join(KEPT, measurements.COLUMNS, list.keys(mixture.columns)))
  local kept = list.filter(template:names(), function(name) return wanted[name] end)
  local result = template:select(kept):with(drawn):with_meta { nature = known.of_mock(mixture) }
  result.meta.shifts = mixture.nuisances.systematics and result.meta.shifts
  return result
end

return mock
