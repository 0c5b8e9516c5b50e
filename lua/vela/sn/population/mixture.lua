-- What `hubble_flow` and `calibrators` share: a mixture of populations at given distances. It is their terms' state.

local Expression = require "vela.model.expression"
local Population = require("vela.sn.population.population").Population
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local floor = require "vela.sn.population.floor"
local functions = require "vela.model.functions"
local kernel = require "vela.sn.population.kernel"
local known = require "vela.sn.population.known"
local light_curves = require "vela.sn.data.light_curves"
local list = require "vela.base.list"
local measurements = require "vela.sn.population.measurements"
local nuisances = require "vela.sn.population.nuisances"
local selection = require "vela.sn.population.selection"
local subject = require "vela.base.subject"

---@class vela.Distances where the supernovae are
---@field modulus vela.Expression
---@field variance vela.Value of the modulus, independent between supernovae
---@field shift vela.Value added to every modulus; kept apart because it is usually a scalar

---A term's populations and selection, bound to its table.
---@class vela.Mixture
---@field data vela.Table
---@field binder vela.Binder
---@field nature vela.Nature what it uses of all that the table knows
---@field included vela.Value the part of the table's var_mB that the model supplies for itself
---@field sn table<string, vela.Expression> the measurements, less that
---@field shifts table<string, vela.Value> what the systematics add to mB, x1 and c
---@field nuisances table<string, vela.Nuisance> by the names of their vectors
---@field shared table<string, vela.Parameter> the vectors that other terms have made for it
---@field components table<string, any>[] `name`, `weight` and each slot
---@field outliers? { fraction: vela.Expression, mixture: vela.Mixture } a share of the sample, and its own population
---@field cuts? vela.Selection|false
---@field distances vela.Distances
---@field H0? vela.Expression of a Hubble flow, which measures only M_B − 5 log10 H0
---@field hosts? { table: vela.Table, rows: integer[], moduli: vela.Parameter } of calibrators, and each one's row there
---@field factor_of_errors? function as `measurements.cholesky` gives it, once a mock needs it
---@field order integer[]|integer for the density, by colour: neighbours then need about as many nodes as each other
local Mixture = {}
Mixture.__index = Mixture

---@param terms vela.Term[]
---@return vela.Mixture[] mixtures
---@return vela.Term[] terms those that have one
function Mixture.among(terms) return Term.states(terms, "hubble_flow", "calibrators") end

---@param value vela.Value
---@param what string
---@return vela.Expression
function Mixture:bind(value, what)
  local name = list.find(binding.columns_of(Expression.of(value, what)), function(own)
    return list.contains(subject.MEASURED, own)
  end)
  if name then
    fail('%s cannot depend on column "%s", whose distribution %s describes', what, name, self.binder.owner)
  end
  return self.binder:bind(value, what)
end

---@param options table
---@param label string
---@return { [1]: vela.Value, [2]: vela.Population }[]
local function parts_of(options, label)
  if (options.population == nil) == (options.mixture == nil) then
    fail("%s takes either a population or a mixture", label)
  end
  local parts = options.mixture or { { 1, options.population } }
  local function is_list(value) return list.is_plain(value) and #value > 0 end
  if not is_list(parts) or #list.filter(parts, is_list) < #parts then
    fail("a mixture is given as { { weight, population }, ... }")
  end
  for _, part in ipairs(parts) do check.instance(part[2], Population, "each population of " .. label) end
  return parts
end

---@param weight vela.Value
---@param population vela.Population
function Mixture:_add(weight, population)
  ---@type table<string, any>
  local component = { name = population.name, weight = self:bind(weight, "the weight of " .. population.name) }
  self.binder:limit(component.weight, "the weight of " .. population.name, 0, 1)
  for _, slot in ipairs(Population._filled(population)) do
    local label, given = population.name .. "." .. slot.name, population[slot.name]
    local value = self:bind(given, label)
    component[slot.name] = type(given) == "number" and given or value
    if slot.least then self.binder:limit(value, label, slot.least, slot.most) end
  end
  table.insert(self.components, component)
end

---@param options table with `data`, `population` or `mixture`, `selection`, `systematics` and `plain`
---@param binder vela.Binder
---@param shared table<string, vela.Parameter>
---@param are_calibrators? boolean
---@return vela.Mixture
function Mixture.new(options, binder, shared, are_calibrators)
  local data = measurements.check(binder:rows(), binder.owner)
  local self = setmetatable({ data = data, binder = binder, nature = known.nature(options, binder.edition),
    sn = {}, components = {}, nuisances = {}, shared = shared }, Mixture)
  binder.uses.systematics = true -- or else it is told to leave them out
  binder.uses.covariance = options.plain -- which states that the rows are independent
  for _, name in ipairs(light_curves.COLUMNS) do self.sn[name] = binder:column(name) end
  self.included = self:bind(known.included_variance(self.nature, data), "what var_mB holds")
  measurements.check_covariances(data, self.included)
  if self.nature.included then self.sn.var_mB = self.sn.var_mB - self.included end
  local own_cuts = known.cuts(self.nature, are_calibrators and data or nil)
  self.shifts = known.uses_systematics(options) and nuisances.shifts(self, are_calibrators) or { mB = 0, x1 = 0, c = 0 }
  if type(options.selection) ~= "table" or options.selection.magnitude == nil then
    own_cuts.magnitude = nuisances.limit(self)
  end
  self.cuts = selection.bind(options.selection, own_cuts, self)
  for _, part in ipairs(parts_of(options, binder.owner)) do self:_add(part[1], part[2]) end
  self.order = data:column "c":_order():list()
  return self
end

---Outliers share the rows, the systematics and the cuts, which they too have passed. No magnitude limit shapes them.
---@param fraction vela.Value of the selected sample
---@param population vela.Population
function Mixture:add_outliers(fraction, population)
  local own = setmetatable({ components = {}, outliers = false, order = #self.data }, { __index = self })
  local cuts = self.cuts or {}
  own.cuts = (cuts.c or cuts.x1) and { c = cuts.c, x1 = cuts.x1 } or false
  own:_add(1, population)
  self.outliers = { fraction = self:bind(fraction, "the fraction of outliers"), mixture = own }
  self.binder:limit(self.outliers.fraction, "the fraction of outliers", 0, 1)
end

---@param extra_variance vela.Value added to that of every modulus
---@return vela.Kernel
function Mixture:density(extra_variance)
  local sn, shifts, distances = self.sn, self.shifts, self.distances
  local shared = setmetatable({ magnitude = sn.mB + shifts.mB - distances.modulus, x1 = sn.x1 + shifts.x1,
    c = sn.c + shifts.c, var_magnitude = sn.var_mB + distances.variance + extra_variance }, { __index = sn })
  return kernel.new("density", shared, list.map(list.map(self.components, floor.for_density), function(p)
    local inputs = setmetatable(kernel.dust(p.weight, p.tau, p.gamma), { __index = p })
    inputs.M_B, inputs.var_M_B, inputs.var_X1 = p.M_B + distances.shift, p.sigma_M_B ^ 2, p.sigma_X1 ^ 2
    inputs.var_c_int, inputs.var_R_B = p.sigma_c_int ^ 2, p.sigma_R_B ^ 2
    return inputs
  end), self.order)
end

---@param cuts? vela.Selection its own unless given
---@param finer? boolean
---@return vela.Kernel
function Mixture:selection(cuts, finer)
  local distances = self.distances
  cuts = selection.shifted(cuts or self.cuts or {}, self.shifts)
  local sn = setmetatable({ modulus = distances.modulus, var_magnitude = self.sn.var_mB + distances.variance },
    { __index = self.sn })
  local parts = list.flatten(list.map(self.components, function(p)
    return cuts.magnitude and floor.slices(p, finer) or { p }
  end))
  return kernel.new("selection", {}, list.map(parts, function(p)
    return selection.gate(cuts, sn, list.merged(p, { M_B = p.M_B + distances.shift }))
  end), #self.data, cuts)
end

---@param of fun(kernel: vela.Kernel): vela.Expression takes an output of a kernel
---@param add fun(parts: vela.Value[]): vela.Expression
---@param finer? boolean
---@return vela.Expression log_likelihood with the selection
function Mixture:_selected(of, add, finer)
  local density = of(self:density(0))
  if not self.cuts then return density end
  return add { density, -of(self:selection(nil, finer)),
    self.cuts.magnitude and selection.log_chance(self.cuts.magnitude, self.sn) or 0 }
end

---@param finer? boolean under a finer quadrature
---@return vela.Expression log_likelihood of each supernova
---@return vela.Expression? log_outlier the part of that which the outliers give
function Mixture:pointwise(finer)
  local ordinary = self:_selected(function(part) return part:each(finer) end, list.sum, finer)
  if not self.outliers then return ordinary end
  local fraction = self.outliers.fraction
  local outlying = functions.log(fraction) + self.outliers.mixture:pointwise(finer)
  return functions.log_sum_exp(Expression.apply("log1p", -fraction) + ordinary, outlying), outlying
end

---Puts the supernovae at their distances.
---@param distances vela.Distances
---@return vela.Expression log_likelihood
---@return vela.Units
function Mixture:place(distances)
  self.distances = distances
  local units = { observed = list.map(subject.MEASURED, functions.column), pointwise = self:pointwise(),
    selected = self.cuts and self:selection():each() or nil }
  if self.outliers then return functions.sum(units.pointwise), units end
  return self:_selected(function(part) return part:total() end, Expression.total), units
end

return Mixture
