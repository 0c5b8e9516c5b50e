-- Hands populations to the kernels in C.

local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local densities = require "vela.model.densities"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local rowwise = require "vela.core.rowwise"
local vector = require "vela.model.vector"

local kernel = {}

---Stands for no dust at all, in mag: the kernels need a finite rate.
local LEAST_TAU = 1e-9

---@param weight vela.Value
---@param tau vela.Value
---@param gamma vela.Value
---@param least_tau? number
---@return table<string, vela.Value> inputs `amplitude`, `rate` and `shape`
function kernel.dust(weight, tau, gamma, least_tau)
  local rate = gamma / Expression.apply("max", tau, least_tau or LEAST_TAU)
  local constant = gamma == 1 and rate or functions.exp(gamma * functions.log(rate)
    - densities.log_gamma(gamma))
  return { amplitude = weight * constant, rate = rate, shape = gamma }
end

---The inputs of one kernel, ready for any of its outputs.
---@class vela.Kernel
---@field name "density"|"selection"
---@field inputs vela.Expression[]
---@field rows integer
---@field populations integer
---@field cuts table<string, any>
---@field cheaper? vela.Kernel one that a sampler may take in its place
---@field choose fun(own: vela.Expression, cheaper: vela.Expression): vela.Expression which says when
---@field back? vela.Expression where each row stands among the inputs
local Kernel = {}
Kernel.__index = Kernel

---@param input vela.Expression
local function varies_by_row(input) return input.varies and input.length > 1 end

---@param name "density"|"selection"
---@param shared table<string, vela.Value>
---@param populations table<string, vela.Value>[] an input that is left out is 0. One with a `grade`, "exact" or
---"estimate", counts only there
---@param order integer[]|integer the rows, in the order that suits the kernel best; or just their number
---@param cuts? table<string, any>
---@return vela.Kernel
function kernel.new(name, shared, populations, order, cuts)
  local is_ordered = type(order) == "table"
  local function made_for(grade)
    local own = list.filter(populations, function(population) return (population.grade or grade) == grade end)
    local inputs = {}
    local function add(names, values)
      for _, input in ipairs(names) do inputs[#inputs + 1] = Expression.of(values[input] or 0) end
    end
    if name == "density" then add(rowwise.shared_inputs, shared) end
    for _, population in ipairs(own) do add(rowwise[name .. "_inputs"], population) end
    return setmetatable({ name = name, inputs = inputs, rows = is_ordered and #order or order, populations = #own,
      cuts = cuts or {} }, Kernel)
  end
  local self = made_for "exact"
  if self.populations < #populations then
    self.cheaper, self.choose = made_for "estimate", compile.either
  elseif is_ordered and list.find(self.inputs, varies_by_row) then
    -- In a sampler, sorting the inputs at every step would cost more than the order saves.
    self.cheaper, self.choose = made_for "exact", compile.alike
  end
  if is_ordered then
    local sorted = Expression.of(order)
    self.inputs = list.map(self.inputs, function(input) return vector.gather(input, sorted) end)
    self.back = Expression.of(list.positions(order --[[@as integer[] ]]))
  end
  return self
end

---@param values vela.Expression as the kernel gives them
---@return vela.Expression values in the table's order
function Kernel:_unsorted(values) return self.back and vector.gather(values, self.back) or values end

---@param output "total"|"each"|"details"
---@param length integer
---@param way? { finer?: boolean, quick?: boolean }
---@return vela.Expression
function Kernel:_node(output, length, way)
  local cuts = self.cuts
  local node = rowwise.new(self.name, output, self.rows, self.populations,
    list.merged(way, { x1 = cuts.x1, c = cuts.c, magnitude = cuts.magnitude }))
  return Expression.node(node, self.inputs, length)
end

---@return vela.Expression sum over the rows
function Kernel:total()
  local sum = self:_node("total", 1)
  return self.cheaper and self.choose(sum, self.cheaper:total()) or sum
end

---@param finer? boolean
---@return vela.Expression values one a row
function Kernel:each(finer)
  local values = self:_unsorted(self:_node("each", self.rows, { finer = finer }))
  return self.cheaper and self.choose(values, self.cheaper:each()) or values
end

---@return vela.Expression values of a selection, one a row, to a few per cent: rare chances then cost no more
function Kernel:roughly()
  local own = self.cheaper or self
  return own:_unsorted(own:_node("each", self.rows, { quick = true }))
end

---@return table<string|integer, vela.Expression> details by name, and each population's probability by its number;
---they have no gradient
function Kernel:details()
  local keys = list.join(rowwise.details)
  for k = 1, self.populations do keys[#keys + 1] = k end
  local all, details = self:_node("details", #keys * self.rows), {}
  for j, key in ipairs(keys) do
    details[key] = self:_unsorted(vector.slice(all, (j - 1) * self.rows + 1, self.rows))
  end
  return details
end

return kernel
