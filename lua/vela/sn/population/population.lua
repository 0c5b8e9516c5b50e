-- Populations of supernovae: a name and its slots.

local Expression = require "vela.model.expression"
local HostPopulation = require("vela.sn.population.host").HostPopulation
local check = require "vela.base.check"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local floor = require "vela.sn.population.floor"
local functions = require "vela.model.functions"
local kernel = require "vela.sn.population.kernel"
local list = require "vela.base.list"
local parameter = require "vela.model.parameter"
local selection = require "vela.sn.population.selection"
local slotted = require "vela.sn.population.slotted"
local uniform = require("vela.model.families").uniform
local vector = require "vela.model.vector"

---@class vela.Slot
---@field name string
---@field default? number[] the bounds of its uniform prior
---@field value? vela.Value|false the default itself; false if the slot may stay empty
---@field typical? number where a search for the mode may start
---@field least? number
---@field most? number

---@type vela.Slot[]
local SLOTS = {
  { name = "M_B", default = { -21, -18 }, typical = -19.3 },
  { name = "sigma_M_B", default = { 0, 0.3 }, typical = 0.07, least = 0 },
  { name = "X1", default = { -3, 3 } },
  { name = "sigma_X1", default = { 0, 2 }, typical = 0.7, least = 0 },
  { name = "c_int", default = { -0.3, 0.3 }, typical = -0.07 },
  { name = "sigma_c_int", default = { 0, 0.2 }, typical = 0.05, least = 0 },
  { name = "tau", default = { 0, 0.3 }, typical = 0.07, least = 0 },
  { name = "gamma", value = 1, typical = 2, least = 1, most = 20 },
  { name = "R_B", default = { 0, 8 }, typical = 3.5 },
  { name = "sigma_R_B", default = { 0, 2 }, typical = 0.6, least = 0 },
  { name = "R_B_min", value = false, typical = 1 },
  -- One parameter each, so that every population that leaves them out shares them.
  { name = "alpha", value = parameter("alpha", uniform(0, 0.5)), typical = 0.15 },
  { name = "beta", value = parameter("beta", uniform(0, 6)), typical = 2.8 },
}
local NAMES = list.join(list.map(SLOTS, function(slot) return slot.name end), { "host" })
local POSITIONS = list.positions(NAMES)

---Each slot takes a number, an expression, or a prior, which makes a parameter `<population>.<slot>`.
---@class vela.Slots
---@field M_B? any mean absolute magnitude; uniform(-21, -18)
---@field sigma_M_B? any its dispersion; uniform(0, 0.3)
---@field X1? any mean stretch; uniform(-3, 3)
---@field sigma_X1? any its dispersion; uniform(0, 2)
---@field c_int? any mean intrinsic colour; uniform(-0.3, 0.3)
---@field sigma_c_int? any its dispersion; uniform(0, 0.2)
---@field tau? any mean reddening E(B−V), at any `gamma`; uniform(0, 0.3)
---@field gamma? any shape of the reddening's distribution, from 1 to 20; 1, the exponential
---@field R_B? any mean extinction per unit of reddening; uniform(0, 8)
---@field sigma_R_B? any its dispersion; uniform(0, 2)
---@field R_B_min? any the value below which R_B is cut off; R_B and sigma_R_B are those before the cut. None, or false
---@field alpha? any slope of magnitude with stretch; uniform(0, 0.5), one for the whole model
---@field beta? any slope of magnitude with intrinsic colour; uniform(0, 6), one for the whole model
---@field host? vela.HostPopulation|false the galaxies that it lives in. None, or false

---Supernovae that share distributions of magnitude, stretch, colour and dust. `population.tau` is a slot's value.
---@class vela.Population: vela.Slots
---@field name string
local Population = { __name = "vela.Population" }

-- A population that has a host also has its slots, as "host.log_mass".
function Population:__index(key)
  local of_host = type(key) == "string" and rawget(self, "host") and key:match "^host%.(.+)"
  return Population[key] or of_host and self.host[of_host] or key ~= "host" and check.unknown("slot", key, NAMES)
end

Population.__newindex = slotted.refuse_change

---@param name string
---@param given any
---@param base vela.Population?
---@return vela.Population
local function make(name, given, base)
  check.text(name, "a population's name")
  given = given or {}
  if not list.is_plain(given) then fail("slots are given as { name = value }") end
  for key in pairs(given) do
    if not POSITIONS[key] then check.unknown("slot", key, NAMES) end
  end
  local fields = { name = name }
  for _, slot in ipairs(SLOTS) do
    local value = given[slot.name]
    if value == nil then value = base and base[slot.name] or slot.value end
    if value == nil then value = uniform(table.unpack(slot.default)) end
    local is_left_empty = value == false and slot.value == false
    fields[slot.name] = not is_left_empty and slotted.value(name, slot, value)
  end
  local host = given.host == nil and base and base.host or given.host
  fields.host = host and check.instance(host, HostPopulation, "the host of " .. name) or nil
  return setmetatable(fields, Population)
end

---A population under a new name that shares every slot of this one except those given.
---@param name string
---@param slots? vela.Slots
---@return vela.Population
function Population:with(name, slots) return (make(name, slots, self)) end

---@param slots table a population, or its slots bound to a table
---@return vela.Slot[] slots those that are not empty, and its host's
function Population._filled(slots)
  return list.join(list.filter(SLOTS, function(slot) return slots[slot.name] end),
    list.map(slots.host and slots.host._slots or {}, function(slot)
      return list.merged(slot, { name = "host." .. slot.name })
    end))
end

---One colour is taken as a range this far to either side, in mag.
local HAIR = 1e-4

-- The arguments are tau, gamma, c_int and sigma_c_int; the detail is the range of colour, and a colour's error.
Expression.operations.mean_reddening = { arity = 4, lower = function(args, detail)
  local cuts = { c = { check.number(detail[1], "lo of c"), check.number(detail[2], "hi of c") } }
  if cuts.c[1] >= cuts.c[2] then fail("c needs lo < hi") end
  assert(Expression.common_length(args) == 1, "a slot is not a scalar")
  local tau, gamma, measured = args[1], vector.element(args[2], 1), { var_c = check.number(detail[3], "error") ^ 2 }
  local function log_chance(mean, shape)
    local gate = selection.gate(cuts, measured,
      { weight = 1, tau = mean, gamma = shape, c_int = args[3], sigma_c_int = args[4] })
    return kernel.new("selection", {}, { gate }, { 1 }, cuts):total()
  end
  -- E times a gamma density is tau times the gamma density of the next shape and the same rate.
  return tau * functions.exp(log_chance(tau * (gamma + 1) / gamma, gamma + 1) - log_chance(tau, gamma))
end }

---@class vela.ReddeningOptions
---@field c number|number[] one observed colour, or a range `{ lo, hi }`
---@field error? number the measurement error of a colour; 0 unless given

---The mean E(B−V) of this population's supernovae of a given observed colour, as an expression
---for `derived` in `vela.model`.
---@param options vela.ReddeningOptions
---@return vela.Expression
function Population:mean_reddening(options)
  options = check.options(options, { "c", "error" }, "mean_reddening")
  local c = type(options.c) == "table" and options.c or { check.number(options.c, "c") - HAIR, options.c + HAIR }
  local slots = { self.tau, self.gamma, self.c_int, self.sigma_c_int }
  for _, slot in ipairs(slots) do
    if Expression.is(slot) and (slot.unbound or slot.length > 1) then
      fail("the mean reddening of %s differs between supernovae", self.name)
    end
  end
  return Expression.make("mean_reddening", slots, { c[1], c[2], options.error or 0 })
end

Population.mean_R_B = floor.mean_R_B

function Population.__names() return NAMES end

function Population:__tostring() return slotted.show("Population", self, Population._filled(self)) end

---A population of supernovae. A slot that is left out gets its default prior.
---@param name string
---@param slots? vela.Slots
---@return vela.Population
local function population(name, slots) return make(name, slots) end

description.register {
  name = "population", class = Population, is_copied = true,
  open = function(self) return list.merged(self) end,
  make = function(fields)
    local slots = list.merged(fields)
    slots.name = nil
    return make(fields.name, slots)
  end,
}

return { Population = Population, new = population }
