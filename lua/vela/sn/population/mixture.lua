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
local traits = require "vela.sn.population.traits"
local vector = require "vela.model.vector"

local ERRORS = list.slice(light_curves.COLUMNS, #subject.MEASURED + 1)

---@class vela.Distances where the supernovae are
---@field modulus vela.Expression
---@field variance vela.Value of the modulus, independent between supernovae
---@field shift vela.Value added to every modulus; kept apart because it is usually a scalar

---A term's populations and selection, bound to its table.
---@class vela.Mixture
---@field data vela.Table
---@field size integer its rows
---@field binder vela.Binder
---@field described string[] the columns whose distribution it gives
---@field nature vela.Nature what it uses of all that the table knows
---@field included vela.Value the part of the table's var_mB that the model supplies for itself
---@field sn table<string, vela.Expression> the measurements, less that
---@field error_scale vela.Value by which their errors are multiplied
---@field shifts table<string, vela.Value> what the systematics add to mB, x1 and c
---@field nuisances table<string, vela.Nuisance> by the names of their vectors
---@field shared table<string, vela.Parameter> the vectors that other terms have made for it
---@field components table<string, any>[] `name`, `weight` and each slot
---@field traits? vela.Traits|false of the hosts
---@field log_hosts vela.Value ln density of those traits, unless they are taken as given
---@field are_calibrators? boolean
---@field outliers? { fraction: vela.Expression, mixture: vela.Mixture } a share of the sample, and its own population
---@field cuts? vela.Selection|false
---@field distances vela.Distances
---@field H0? vela.Expression of a Hubble flow, which measures only M_B − 5 log10 H0
---@field hosts? { table: vela.Table, rows: integer[], moduli: vela.Parameter }|false of calibrators, and each one's row
---there; false for those at the user's own moduli
---@field recipes table<boolean, vela.Recipe> the simulator's, once a mock needs them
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
    return list.contains(self.described, own)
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
  local component = { name = population.name, host = population.host,
    weight = self:bind(weight, "the weight of " .. population.name) }
  self.binder:limit(component.weight, "the weight of " .. population.name, 0, 1)
  for _, slot in ipairs(Population._filled(population)) do
    local label, given = population.name .. "." .. slot.name, population[slot.name]
    local value = self:bind(given, label)
    component[slot.name] = type(given) == "number" and given or value
    if slot.least then self.binder:limit(value, label, slot.least, slot.most) end
  end
  table.insert(self.components, component)
end

---@param options table with `data`, `population` or `mixture`, `selection`, `systematics`, `error_scale` and `plain`
---@param binder vela.Binder
---@param shared table<string, vela.Parameter>
---@param are_calibrators? boolean
---@return vela.Mixture
function Mixture.new(options, binder, shared, are_calibrators)
  local data, parts = measurements.check(binder:rows(), binder.owner), parts_of(options, binder.owner)
  local of_hosts = traits.names(list.map(parts, function(part) return part[2] end))
  local self = setmetatable({ data = data, size = #data, binder = binder, are_calibrators = are_calibrators,
    nature = known.nature(options, binder.edition), described = list.join({ "mB" }, of_hosts, { "x1", "c" }),
    sn = {}, components = {}, nuisances = {}, shared = shared, recipes = {} }, Mixture)
  binder.uses.systematics = true -- or else it is told to leave them out
  binder.uses.covariance = options.plain -- which states that the rows are independent
  for _, name in ipairs(light_curves.COLUMNS) do self.sn[name] = binder:column(name) end
  self.included = self:bind(known.included_variance(self.nature, data), "what var_mB holds")
  measurements.check_covariances(data, self.sn, self.included)
  if self.nature.included then self.sn.var_mB = self.sn.var_mB - self.included end
  self.error_scale = options.error_scale == nil and 1
    or binder:check_width(self:bind(options.error_scale, "error_scale"), "error_scale")
  local own_cuts = known.cuts(self.nature, are_calibrators and data or nil)
  self.shifts = known.uses_systematics(options) and nuisances.shifts(self, are_calibrators) or { mB = 0, x1 = 0, c = 0 }
  if type(options.selection) ~= "table" or options.selection.magnitude == nil then
    own_cuts.magnitude = nuisances.limit(self)
  end
  self.cuts = selection.bind(options.selection, own_cuts, self)
  for _, part in ipairs(parts) do self:_add(part[1], part[2]) end
  self.traits = of_hosts[1] and traits.bind(of_hosts, self.components, binder)
  self.log_hosts = self.traits and not are_calibrators and self.traits.log_density or 0
  self.order = data:column "c":_order():list()
  return self
end

---Outliers share the rows, the systematics, the hosts and the cuts, which they too have passed. No magnitude limit
---shapes them.
---@param fraction vela.Value of the selected sample
---@param population vela.Population
function Mixture:add_outliers(fraction, population)
  if population.host then fail("outliers have the hosts of the whole sample: give %s host = false", population.name) end
  local own = setmetatable({ components = {}, outliers = false, traits = false, order = self.size }, { __index = self })
  local cuts = self.cuts or {}
  own.cuts = (cuts.c or cuts.x1) and { c = cuts.c, x1 = cuts.x1 } or false
  own:_add(1, population)
  self.outliers = { fraction = self:bind(fraction, "the fraction of outliers"), mixture = own }
  self.binder:limit(self.outliers.fraction, "the fraction of outliers", 0, 1)
end

---@param is_given_hosts? boolean
---@return table<string, any>[] components with their weights before selection: in all, or in each row's host
function Mixture:weighted(is_given_hosts)
  if not (self.traits and is_given_hosts) then return self.components end
  return list.map(self.components, function(p, k) return list.merged(p, { weight = self.traits.shares[k] }) end)
end

---The kernel has no slopes in the errors. So it works in units of their scale, in which they are fixed.
---@param extra_variance vela.Value added to that of every modulus
---@return vela.Kernel density given each row's host
function Mixture:density(extra_variance)
  local sn, shifts, distances, unit = self.sn, self.shifts, self.distances, self.error_scale
  local area = unit ^ 2
  local shared = setmetatable({ magnitude = (sn.mB + shifts.mB - distances.modulus) / unit,
    x1 = (sn.x1 + shifts.x1) / unit, c = (sn.c + shifts.c) / unit,
    var_magnitude = sn.var_mB + (distances.variance + extra_variance) / area }, { __index = sn })
  return kernel.new("density", shared, list.map(list.map(self:weighted(true), floor.for_density), function(p)
    local tau = p.tau == 0 and 0 or p.tau / unit -- the kernel skips the integral only for a scalar 0
    local inputs = setmetatable(kernel.dust(p.weight / (area * unit), tau, p.gamma), { __index = p })
    inputs.M_B, inputs.X1, inputs.c_int = (p.M_B + distances.shift) / unit, p.X1 / unit, p.c_int / unit
    inputs.var_M_B, inputs.var_X1 = p.sigma_M_B ^ 2 / area, p.sigma_X1 ^ 2 / area
    inputs.var_c_int, inputs.var_R_B = p.sigma_c_int ^ 2 / area, p.sigma_R_B ^ 2
    return inputs
  end), self.order)
end

local POWERS_OF_UNIT = { E = 1, E_squared = 2, c_int = 1, c_int_squared = 2, by_modulus = -1, by_modulus_twice = -2 }

---@param extra_variance vela.Value added to that of every modulus
---@return table<string|integer, vela.Expression> details of the density, in mag; and `bend`, the second derivative of
---its logarithm in the modulus
function Mixture:details(extra_variance)
  local details = self:density(extra_variance):details()
  for name, power in pairs(POWERS_OF_UNIT) do details[name] = details[name] * self.error_scale ^ power end
  details.bend = details.by_modulus_twice - details.by_modulus ^ 2
  return details
end

---@param cuts? vela.Selection its own unless given
---@param finer? boolean
---@return vela.Kernel
function Mixture:selection(cuts, finer)
  local distances, sn = self.distances, { modulus = self.distances.modulus }
  cuts = selection.shifted(cuts or self.cuts or {}, self.shifts)
  for _, name in ipairs(ERRORS) do sn[name] = self.sn[name] * self.error_scale ^ 2 end
  sn.var_magnitude = sn.var_mB + distances.variance
  local parts = list.flatten(list.map(self:weighted(self.are_calibrators), function(p)
    return cuts.magnitude and floor.slices(p, finer) or { p }
  end))
  return kernel.new("selection", {}, list.map(parts, function(p)
    return selection.gate(cuts, sn, list.merged(p, { M_B = p.M_B + distances.shift }))
  end), self.size, cuts)
end

---@param of fun(kernel: vela.Kernel): vela.Expression takes an output of a kernel
---@param add fun(parts: vela.Value[]): vela.Expression
---@param finer? boolean
---@return vela.Expression log_likelihood with the hosts and the selection
function Mixture:_selected(of, add, finer)
  local limit = self.cuts and self.cuts.magnitude
  return add { of(self:density(0)), self.cuts and -of(self:selection(nil, finer)) or 0,
    limit and selection.log_chance(limit, self.sn) or 0, self.log_hosts }
end

---@param rows integer[] which may repeat
---@param distances vela.Distances of those
---@return vela.Mixture calibrators in those rows, at other distances
function Mixture:moved(rows, distances)
  local positions = Expression.of(rows)
  local function taken(value)
    if not list.is_plain(value) then return Expression.is(value) and vector.gather(value, positions) or value end
    local parts = {}
    for key, part in pairs(value) do parts[key] = taken(part) end
    return parts
  end
  local own = taken { sn = self.sn, error_scale = self.error_scale, shifts = self.shifts, cuts = self.cuts,
    components = self.components, traits = self.traits and { shares = self.traits.shares } }
  local order = self.data:column "c":take(rows):_order():list()
  return setmetatable(list.merged(own, { distances = distances, size = #rows, order = order }), { __index = self })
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
  local units = { observed = list.map(self.are_calibrators and subject.MEASURED or self.described, functions.column),
    pointwise = self:pointwise(), selected = self.cuts and self:selection():each() or nil }
  if self.outliers then return functions.sum(units.pointwise), units end
  return self:_selected(function(part) return part:total() end, Expression.total), units
end

return Mixture
