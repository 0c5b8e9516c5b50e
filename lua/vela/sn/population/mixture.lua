-- What `hubble_flow` and `calibrators` share: a mixture of populations at given distances. It is their terms' state.

local Expression = require "vela.model.expression"
local Population = require("vela.sn.population.population").Population
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local floor = require "vela.sn.population.floor"
local functions = require "vela.model.functions"
local hints_of = require "vela.sn.population.hints"
local kernel = require "vela.sn.population.kernel"
local known = require "vela.sn.population.known"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local measurements = require "vela.sn.population.measurements"
local nuisances = require "vela.sn.population.nuisances"
local selection = require "vela.sn.population.selection"

local OBSERVABLES = { "mB", "x1", "c" }

---@class vela.Distances where the supernovae are
---@field modulus vela.Expression
---@field variance vela.Value of the modulus, independent between supernovae
---@field shift vela.Value added to every modulus; kept apart because it is usually a scalar

---A term's populations and selection, bound to its table.
---@class vela.Mixture
---@field data vela.Table
---@field bind fun(value: vela.Value, what: string): vela.Expression
---@field columns table<string, boolean> those that its expressions read
---@field by_position string[] the options that are paired with the rows by their order
---@field nature vela.Nature what it uses of all that the table knows
---@field included vela.Value the part of the table's var_mB that the model supplies for itself
---@field sn table<string, vela.Expression> the measurements, less that
---@field shifts table<string, vela.Value> what the systematics add to mB, x1 and c
---@field nuisances table<string, vela.Nuisance> by the names of their vectors
---@field shared table<string, vela.Parameter> the vectors that other terms have made for it
---@field components table<string, any>[] `name`, `weight` and each slot
---@field outliers? { fraction: vela.Expression, mixture: vela.Mixture } a share of the sample, and its own population
---@field cuts? vela.Selection|false
---@field limits vela.Limit[]
---@field distances vela.Distances
---@field scale vela.Scale
---@field factor_of_errors? function as `measurements.cholesky` gives it, once a mock needs it
---@field order integer[]|integer for the density, by colour: neighbours then need about as many nodes as each other
local Mixture = {}
Mixture.__index = Mixture

---@param options table
---@param label string
---@return { [1]: vela.Value, [2]: vela.Population }[]
local function parts_of(options, label)
  if (options.population == nil) == (options.mixture == nil) then
    fail("%s takes either a population or a mixture", label)
  end
  local parts = options.mixture or { { 1, options.population } }
  local function is_list(value) return type(value) == "table" and not getmetatable(value) and #value > 0 end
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
  local component = { name = population.name, weight = self.bind(weight, "the weight of " .. population.name) }
  table.insert(self.limits, limits.new(component.weight, "the weight of " .. population.name, 0, 1))
  for _, slot in ipairs(Population._filled(population)) do
    local label, given = population.name .. "." .. slot.name, population[slot.name]
    local value = self.bind(given, label)
    component[slot.name] = type(given) == "number" and given or value
    if slot.least then table.insert(self.limits, limits.new(value, label, slot.least, slot.most)) end
  end
  table.insert(self.components, component)
end

---@param options table with `data`, `population` or `mixture`, `selection`, `systematics` and `plain`
---@param label string
---@param shared? table<string, vela.Parameter>
---@param are_calibrators? boolean
---@return vela.Mixture
function Mixture.new(options, label, shared, are_calibrators)
  local data = measurements.check(options.data, label)
  local bind, by_position = binding.to(data)
  local self = setmetatable({ data = data, columns = {}, by_position = by_position, nature = known.nature(options),
    sn = {}, components = {}, nuisances = {}, shared = shared or {} }, Mixture)
  for _, name in ipairs(measurements.COLUMNS) do self.sn[name] = bind(functions.column(name)) end
  function self.bind(value, what)
    for _, name in ipairs(binding.columns_of(Expression.of(value, what))) do
      if list.positions(OBSERVABLES)[name] then
        fail('%s cannot depend on column "%s", whose distribution %s describes', what, name, label)
      end
      self.columns[name] = true
    end
    return bind(value, what)
  end
  self.included = self.bind(known.included_variance(self.nature, data), "what var_mB holds")
  measurements.check_covariances(data, self.included)
  if self.nature.included then self.sn.var_mB = self.sn.var_mB - self.included end
  local own_cuts = known.cuts(self.nature, are_calibrators and data or nil)
  self.shifts = known.uses_systematics(options) and nuisances.shifts(self) or { mB = 0, x1 = 0, c = 0 }
  if type(options.selection) ~= "table" or options.selection.magnitude == nil then
    own_cuts.magnitude = nuisances.limit(self)
  end
  self.cuts, self.limits = selection.bind(options.selection, own_cuts, data, self.bind)
  for _, part in ipairs(parts_of(options, label)) do self:_add(part[1], part[2]) end

  local colours, order = data:column("c"):list(), list.numbers(#data)
  table.sort(order, function(i, j) return colours[i] < colours[j] or colours[i] == colours[j] and i < j end)
  self.order = order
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
  self.outliers = { fraction = self.bind(fraction, "the fraction of outliers"), mixture = own }
  table.insert(self.limits, limits.new(self.outliers.fraction, "the fraction of outliers", 0, 1))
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
  local ordinary = self:_selected(function(part) return part:each(finer) end,
    function(parts) return parts[1] + parts[2] + parts[3] end, finer)
  if not self.outliers then return ordinary end
  local fraction = self.outliers.fraction
  local outlying = functions.log(fraction) + self.outliers.mixture:pointwise(finer)
  return functions.log_sum_exp(Expression.apply("log1p", -fraction) + ordinary, outlying), outlying
end

---@param distances vela.Distances
---@param H0? vela.Expression given when the term measures only M_B − 5 log10 H0
---@return vela.Factor
function Mixture:factor(distances, H0)
  self.distances = distances
  self.scale = { H0 = H0, standards = list.map(self.components, function(component) return component.M_B end) }
  local pointwise = self:pointwise()
  return { log_likelihood = self.outliers and functions.sum(pointwise)
      or self:_selected(function(part) return part:total() end, Expression.total),
    pointwise = pointwise, observables = OBSERVABLES, limits = self.limits, hints = hints_of(self.components),
    by_position = self.by_position, state = self }
end

return Mixture
