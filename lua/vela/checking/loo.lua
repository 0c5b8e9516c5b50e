-- Leave-one-out cross-validation by importance sampling, after Vehtari, Gelman and Gabry, "Practical Bayesian model
-- evaluation using leave-one-out cross-validation and WAIC".

local Draws = require "vela.checking.draws"
local Table = require "vela.table.table"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local observations = require "vela.checking.observations"
local own_parameters = require "vela.checking.own_parameters"
local printout = require "vela.checking.printout"
local psis = require "vela.core.psis"
local vector = require "vela.model.vector"

local MOST_DOUBTFUL = 0.1 -- of the units; beyond it their errors, all of one sign, spoil the sum
local MOST_VALUES, FEWEST_DRAWS = 2000000, 1000 -- of ln L, over all draws and rows; the second comes first
local LEVEL = 0.5 -- a range of ln L over all draws within which the weights have no tail, but only numerical noise

---How well a fit predicts each supernova, or each host's calibrators, from all the others.
---@class vela.Loo
---@field elpd number the sum of ln p(unit | all other units); higher is better
---@field error number its standard error, from the scatter between units
---@field p_loo number the effective number of parameters, host moduli and units' own parameters aside
---@field worst_k number the largest Pareto k; an estimate with k above 0.7 is unreliable
---@field pointwise vela.Table a row a unit: `name`, `elpd`, `p_loo`, `pareto_k`
---@field problems string[]
---@field marks string[]
---@field _keys string[] what each unit holds
local Loo = { __name = "vela.Loo" }
Loo.__index = Loo

function Loo:__tostring()
  return printout.of(self, { headline = ("LOO of %d units: elpd = %s, p_loo = %.1f, largest Pareto k = %.2f"):format(
    #self.pointwise, layout.measure(self.elpd, self.error), self.p_loo, self.worst_k) })
end

---A measurement of a parameter from outside stays in whatever is left out, as a prior does.
---@param model vela.Model
---@return vela.Term[]
local function terms_of_data(model)
  return list.filter(model.terms, function(term) return term.data or term.pointwise end)
end

---@param model vela.Model
---@return string? obstacle why its data cannot be left out one at a time
function Loo._obstacle(model)
  local terms = terms_of_data(model)
  for _, term in ipairs(terms) do
    if term:is_in_lua() then return "a likelihood written in Lua does not give ln L row by row" end
    if not term.pointwise then return ("the rows of the %s likelihood are correlated"):format(term.name) end
  end
  return #terms == 0 and "the model has no rows of data" or nil
end

---What is left out together.
---@class (private) vela.Unit
---@field name string
---@field keys string[] of its observations
---@field parts { of: vela.Expression, element: integer }[] of its ln L

---@param draws vela.Draws
---@return vela.Unit[] units one for each member of a latent vector
---@return table<string, vela.Unit> unit_of each row that has such a member, by name
local function latent_units(draws)
  local integrated, unit_of = draws:integrated() or { names = {} }, {}
  local units = list.map(integrated.names, function(name, member)
    return { name = name, keys = {}, parts = { { of = integrated.by_member, element = member } } }
  end)
  local terms = list.filter(draws.model.terms, function(term) return term.units.latents end)
  for row, observation in ipairs(list.flatten(list.map(terms, observations.of_term))) do
    unit_of[observation.name] = units[integrated.member_of[row]]
  end
  return units, unit_of
end

---Rows of one name go together, whichever terms they are in.
---@param draws vela.Draws
---@return vela.Unit[]
local function units_of(draws)
  local units, of_latents, unit_of = {}, latent_units(draws)
  for _, term in ipairs(terms_of_data(draws.model)) do
    for row, observation in ipairs(observations.of_term(term)) do
      local unit = observation.is_named and unit_of[observation.name]
      if not unit then
        unit = { name = observation.name, keys = {}, parts = {} }
        table.insert(units, unit)
        unit_of[observation.name] = unit
      end
      table.insert(unit.keys, observation.key)
      if not term.units.latents then table.insert(unit.parts, { of = term.pointwise, element = row }) end
    end
  end
  for _, unit in ipairs(list.join(units, of_latents)) do table.sort(unit.keys) end
  return list.join(units, of_latents)
end

---@param units vela.Unit[]
---@return vela.Expression totals ln L of each
local function totals_of(units)
  local vectors, starts, length, places, owners = {}, {}, 0, {}, {}
  for i, unit in ipairs(units) do
    for _, part in ipairs(unit.parts) do
      if not starts[part.of] then
        vectors[#vectors + 1], starts[part.of], length = part.of, length, length + part.of.length
      end
      places[#places + 1], owners[#owners + 1] = starts[part.of] + part.element, i
    end
  end
  return vector.scatter(vector.gather(vector.stack(vectors), places), owners, #units)
end

---@param elpd vela.Column
---@return number error of their sum
function Loo._error(elpd) return #elpd > 1 and math.sqrt(#elpd) * elpd:sd() or math.huge end

---@param draws vela.Draws of a model with no `_obstacle`
---@return vela.Loo? loo
---@return string? obstacle why there is none
function Loo._attempt(draws)
  local most = math.max(FEWEST_DRAWS, MOST_VALUES // draws.model.size)
  if most < draws.count then draws = Draws.of(draws.fit, "LOO", most) end
  local units, doubtful = units_of(draws), {}
  local columns = { name = {}, elpd = {}, p_loo = {}, pareto_k = {} }
  local log_likelihoods, left_in = own_parameters.integrated(draws, totals_of(units))
  for i, log_likelihood in ipairs(log_likelihoods) do
    local weights, k = draws:weights(-log_likelihood)
    if k > Draws.WORST_K and log_likelihood:max() - log_likelihood:min() < LEVEL then k = 0.0 end
    if k > Draws.WORST_K and left_in[i] then
      return nil, ('only %s measures "%s", which cannot be integrated out'):format(units[i].name, left_in[i].name)
    end
    columns.name[i], columns.elpd[i], columns.pareto_k[i] = units[i].name, psis.log_sum(log_likelihood, weights), k
    columns.p_loo[i] = Draws.log_mean(log_likelihood) - columns.elpd[i]
    if k > Draws.WORST_K then doubtful[#doubtful + 1] = units[i].name end
  end
  if #doubtful > math.max(2, MOST_DOUBTFUL * #units) then
    return nil, ("%d of the %d units sway the fit too much to be left out by weights (Pareto k is above %g)"):format(
      #doubtful, #units, Draws.WORST_K)
  end
  local pointwise = Table.new({ "name", "elpd", "p_loo", "pareto_k" }, columns, { marks = draws.marks })
  return setmetatable({
    elpd = pointwise:column("elpd"):sum(), error = Loo._error(pointwise:column "elpd"),
    p_loo = pointwise:column("p_loo"):sum(), worst_k = pointwise:column("pareto_k"):max(),
    pointwise = pointwise, marks = draws.marks,
    _keys = list.map(units, function(unit) return table.concat(unit.keys, "\n") end),
    problems = { doubtful[1] and ("Pareto k is above %g for %s: each sways the fit so much that its elpd is "
      .. "unreliable, and probably too high."):format(Draws.WORST_K, list.some(doubtful)) },
  }, Loo), nil
end

---Leave-one-out cross-validation by Pareto-smoothed importance sampling. A unit is a supernova, or for calibrators a
---host. A parameter that only one unit measures, such as a host's modulus, is integrated out. It is refused where rows
---are correlated, as in the ladder, and where many units sway the fit too much.
---@param self vela.Fit
---@return vela.Loo
function Loo._of(self)
  local draws = Draws.of(self, "LOO")
  local obstacle = Loo._obstacle(draws.model)
  if obstacle then fail("LOO is not possible, as %s; the evidence and BIC still compare such fits", obstacle) end
  local loo, cause = Loo._attempt(draws)
  return loo or fail("LOO is not possible, as %s; the evidence still compares such fits", cause)
end

return Loo
