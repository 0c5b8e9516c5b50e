-- What `hubble_flow` and `calibrators` share: a mixture of populations at given distances.

local Expression = require "vela.model.expression"
local Population = require("vela.sn.population.population").Population
local Term = require "vela.model.term"
local bends = require "vela.sn.population.bends"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local kernel = require "vela.sn.population.kernel"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local measurements = require "vela.sn.population.measurements"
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
---@field columns table<string, boolean> those that the user's expressions read
---@field sn table<string, vela.Expression> the measurements
---@field components table<string, any>[] `name`, `weight` and each slot
---@field cuts? vela.Selection
---@field limits vela.Limit[]
---@field hints table<vela.Expression, number>
---@field distances vela.Distances
---@field order integer[] by colour: neighbours then need about as many nodes as each other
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
  for _, slot in ipairs(Population._slots) do
    local label, given = population.name .. "." .. slot.name, population[slot.name]
    local value = self.bind(given, label)
    component[slot.name] = type(given) == "number" and given or value
    self.hints[value] = self.hints[value] or slot.typical
    if slot.least then table.insert(self.limits, limits.new(value, label, slot.least, slot.most)) end
  end
  table.insert(self.components, component)
end

---@param options table with `data`, `population` or `mixture`, and `selection`
---@param label string
---@return vela.Mixture
function Mixture.new(options, label)
  local data = measurements.check(options.data, label)
  local bind = binding.to(data)
  local self = setmetatable({ data = data, columns = {}, sn = {}, components = {}, hints = {}, order = {} }, Mixture)
  for _, name in ipairs(measurements.COLUMNS) do self.sn[name] = bind(functions.column(name)) end
  measurements.check_covariances(data)
  function self.bind(value, what)
    for _, used in ipairs(Expression.find({ Expression.of(value, what) }, "column")) do
      if list.positions(OBSERVABLES)[used.name] then
        fail('%s cannot depend on column "%s", whose distribution %s describes', what, used.name, label)
      end
      self.columns[used.name] = true
    end
    return bind(value, what)
  end
  self.cuts, self.limits = selection.bind(options.selection, data, self.bind)
  for _, part in ipairs(parts_of(options, label)) do self:_add(part[1], part[2]) end

  local colours = data:column("c"):list()
  for i = 1, #data do self.order[i] = i end
  table.sort(self.order, function(i, j) return colours[i] < colours[j] or colours[i] == colours[j] and i < j end)
  return self
end

---@param extra_variance vela.Value added to that of every modulus
---@return vela.Kernel
function Mixture:density(extra_variance)
  local sn, distances = self.sn, self.distances
  local shared = setmetatable({ magnitude = sn.mB - distances.modulus,
    var_magnitude = sn.var_mB + distances.variance + extra_variance }, { __index = sn })
  return kernel.new("density", shared, list.map(self.components, function(p)
    local inputs = setmetatable(kernel.dust(p.weight, p.tau, p.gamma), { __index = p })
    inputs.M_B, inputs.var_M_B, inputs.var_X1 = p.M_B + distances.shift, p.sigma_M_B ^ 2, p.sigma_X1 ^ 2
    inputs.var_c_int, inputs.var_R_B = p.sigma_c_int ^ 2, p.sigma_R_B ^ 2
    return inputs
  end), self.order)
end

---@return vela.Kernel
function Mixture:selection()
  local distances = self.distances
  local sn = setmetatable({ modulus = distances.modulus, var_magnitude = self.sn.var_mB + distances.variance },
    { __index = self.sn })
  return kernel.new("selection", {}, list.map(self.components, function(p)
    return selection.gate(self.cuts, sn, setmetatable({ M_B = p.M_B + distances.shift }, { __index = p }))
  end), self.order, self.cuts)
end

---@param distances vela.Distances
---@param fields table the rest of the term
---@return vela.Term
function Mixture:term(distances, fields)
  self.distances = distances
  local density = self:density(0)
  local total, pointwise, finer = density:total(), density:each(), density:each(true)
  if self.cuts then
    local chance = self:selection()
    local kept = self.cuts.magnitude and selection.log_chance(self.cuts.magnitude, self.sn) or 0
    total = Expression.total { total, -chance:total(), kept }
    pointwise, finer = pointwise - chance:each() + kept, finer - chance:each(true) + kept
  end
  fields.log_likelihood, fields.pointwise, fields.finer = total, pointwise, finer
  fields.data, fields.observables, fields.mixture = self.data, OBSERVABLES, self
  fields.limits, fields.hints, fields.weights = self.limits, self.hints, 0
  for _, component in ipairs(self.components) do fields.weights = fields.weights + component.weight end
  fields.bends = bends(self.components)
  fields.M_B = list.map(self.components, function(component) return Expression.of(component.M_B) end)
  return Term.new(fields)
end

return Mixture
