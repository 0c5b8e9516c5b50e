-- Mocks of a mixture's supernovae, which src/sn/mock.c draws.

local column = require "vela.core.column"
local core = require "vela.core.mock"
local fail = require "vela.base.fail"
local floor = require "vela.sn.population.floor"
local functions = require "vela.model.functions"
local known = require "vela.sn.population.known"
local light_curves = require "vela.sn.data.light_curves"
local list = require "vela.base.list"
local measurements = require "vela.sn.population.measurements"
local traits = require "vela.sn.population.traits"
local vector = require "vela.model.vector"

local Simulator = {}

local NO_CUT, NO_LIMIT = { -math.huge, math.huge }, { cut = math.huge, sigma = 0, x1 = 0, c = 0 }

---@param mixture vela.Mixture
---@return table<string, vela.Value> inputs that its populations share
local function row_inputs(mixture)
  local cuts, distances, inputs = mixture.cuts or {}, mixture.distances, {}
  for name, value in pairs(measurements.cholesky(mixture.sn)) do inputs[name] = value * mixture.error_scale end
  for name, value in pairs(mixture.shifts) do inputs["shift_" .. name] = value end
  local x1, c, limit = cuts.x1 or NO_CUT, cuts.c or NO_CUT, cuts.magnitude or NO_LIMIT
  return list.merged(inputs, { modulus = distances.modulus + distances.shift,
    mm = functions.sqrt(inputs.mm ^ 2 + distances.variance), x1_lo = x1[1], x1_hi = x1[2], c_lo = c[1], c_hi = c[2],
    cut = limit.cut, softness = limit.sigma, cut_x1 = limit.x1, cut_c = limit.c,
    outlier_fraction = mixture.outliers and mixture.outliers.fraction or 0 })
end

---@param p table<string, any> a component
---@return table<string, vela.Value> inputs
local function population_inputs(p)
  if not p.R_B_min then return list.merged(p, { floor = -math.huge }) end
  local mean, sd, score = floor.gaussian(p)
  return list.merged(p, { R_B = mean, sigma_R_B = sd, floor = score })
end

---All the inputs of a mock as one expression, so that one program evaluates them.
---@class (private) vela.Recipe
---@field values vela.Expression
---@field ends vela.Column of each input
---@field names vela.Column of the populations

---@param mixture vela.Mixture
---@param is_given_hosts boolean
---@return vela.Recipe
local function recipe_of(mixture, is_given_hosts)
  local values, ends = {}, {}
  local function add(names, inputs)
    for name in names:gmatch "%S+" do values[#values + 1] = inputs[name] end
  end
  add(core.ROW_INPUTS, row_inputs(mixture))
  local all = list.join(mixture:weighted(is_given_hosts), mixture.outliers and mixture.outliers.mixture.components)
  for _, component in ipairs(all) do add(core.POPULATION_INPUTS, population_inputs(component)) end
  local stacked = vector.stack(values)
  for i, value in ipairs(stacked.args) do ends[i] = (ends[i - 1] or 0) + value.length end
  return { values = stacked, ends = column.new(ends), names = column.new(list.map(all, function(p) return p.name end)) }
end

---@param mixture vela.Mixture
---@param mock { value_of: function, random: vela.core.Random, rows: integer[] }
---@param is_given_hosts boolean
---@param moduli? vela.Column of the mock supernovae, where they are not those of their rows
---@return table<string, vela.Column> columns mB, x1, c and the true values
---@return vela.Column populations by their numbers
function Simulator.draw(mixture, mock, is_given_hosts, moduli)
  local recipe = mixture.recipes[is_given_hosts] or recipe_of(mixture, is_given_hosts)
  mixture.recipes[is_given_hosts] = recipe
  local drawn, row = core.draw(mock.random, mock.value_of(recipe.values), recipe.ends, #mixture.components, mock.rows,
    moduli)
  drawn = drawn or fail("at these values the selection passes none of a million supernovae like %s",
    mixture.data:column("name")[row])
  local populations = drawn.population
  drawn.population, drawn.true_population = nil, recipe.names:take(populations)
  return drawn, populations
end

---Outliers have the hosts of any population, by its weight.
---@param mixture vela.Mixture
---@param populations vela.Column
---@param mock vela.Mock
---@return vela.Column populations of the hosts
local function of_hosts(mixture, populations, mock)
  local weights = list.map(mixture.components, function(component) return mock.evaluate(component.weight) end)
  return column.new(list.map(populations:list(), function(own, n)
    if own <= #weights then return own end
    local left, k = mock.random:uniform(), 0
    repeat
      k = k + 1
      left = left - weights[k](mock.rows[n])
    until left < 0 or k == #weights
    return k
  end))
end

---What describes a supernova's place and errors, and so still holds in a mock. Other columns go.
local KEPT = { "name", "z", "z_hel", "calibrator", "host", "log_mass", "surveys" }

---Calibrators keep the traits of their hosts, and other supernovae get new ones.
---@param mixture vela.Mixture
---@param mock vela.Mock
---@param moduli? vela.Column of the mock supernovae, where they are not those of their rows
---@return vela.Table
function Simulator.mock(mixture, mock, moduli)
  local drawn, populations = Simulator.draw(mixture, mock, mixture.are_calibrators or false, moduli)
  if mixture.traits and not mixture.are_calibrators then
    drawn = list.merged(drawn, traits.draw(mixture.traits, of_hosts(mixture, populations, mock), mock))
  end
  local wanted = list.positions(list.join(KEPT, light_curves.COLUMNS, list.keys(mixture.binder.columns)))
  local kept = list.filter(mock.template:names(), function(name) return wanted[name] end)
  local result = mock.template:select(kept):with(drawn):with_meta { nature = known.of_mock(mixture) }
  result.meta.shifts = mixture.nuisances.systematics and result.meta.shifts
  return result
end

return Simulator
