-- Populations of host galaxies: a Gaussian in any number of traits.

local check = require "vela.base.check"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local slotted = require "vela.sn.population.slotted"
local uniform = require("vela.model.families").uniform

---Galaxies whose true traits, such as mass and colour, follow one Gaussian. `host.log_mass` is a slot's value.
---@class vela.HostPopulation
---@field name string
---Internal:
---@field _traits string[] in alphabetical order
---@field _slots vela.Slot[]
local HostPopulation = { __name = "vela.HostPopulation", __newindex = slotted.refuse_change }

function HostPopulation:__names() return list.map(self._slots, function(slot) return slot.name end) end

function HostPopulation:__index(key) return HostPopulation[key] or check.unknown("slot", key, self:__names()) end

function HostPopulation:__tostring() return slotted.show("Host population", self, self._slots) end

---@param traits string[]
---@param i integer
---@param j integer
---@return string slot that holds the correlation of those two
function HostPopulation._rho(traits, i, j)
  return #traits == 2 and "rho" or ("rho_%s_%s"):format(traits[math.min(i, j)], traits[math.max(i, j)])
end

---@param traits string[]
---@return vela.Slot[]
local function slots_of(traits)
  local slots = {}
  for i, trait in ipairs(traits) do
    table.insert(slots, { name = trait })
    table.insert(slots, { name = "sigma_" .. trait, least = 0 })
    for j = 1, i - 1 do table.insert(slots, { name = HostPopulation._rho(traits, i, j), least = -1, most = 1 }) end
  end
  return slots
end

---A population of host galaxies, for the slot `host` of a population. A slot named for a column is the mean of that
---trait, and `sigma_<column>` its dispersion; its errors are in the column `<column>_err`. Two traits have a
---correlation `rho`, and more have `rho_<a>_<b>` for each pair in alphabetical order: uniform(-1, 1) unless given.
---@param name string
---@param slots table<string, any> each a number, an expression, or a prior, which makes a parameter `<name>.<slot>`
---@return vela.HostPopulation
local function host_population(name, slots)
  check.text(name, "a host population's name")
  if not list.is_plain(slots) or slots[1] or not next(slots) then
    fail "a host population needs traits, as in { log_mass = ..., sigma_log_mass = ... }"
  end
  local traits = list.filter(list.keys(slots), function(key) return slots["sigma_" .. key] and key ~= "name" end)
  local self = setmetatable({ name = name, _traits = traits, _slots = slots_of(traits) }, HostPopulation)
  local stray = list.find(list.keys(slots), function(key) return not list.contains(self:__names(), key) end)
  if stray then
    fail('host population %s cannot take the slot "%s": each trait needs both <column> and sigma_<column>%s', name,
      stray, traits[1] and ", and these traits have the slots " .. table.concat(self:__names(), ", ") or "")
  end
  for _, slot in ipairs(self._slots) do
    local given = slots[slot.name]
    rawset(self, slot.name, slotted.value(name, slot, given == nil and uniform(-1, 1) or given))
  end
  return self
end

---@param self vela.HostPopulation
---@return table<string, vela.Value>
local function values_of(self)
  local values = {}
  for _, name in ipairs(self:__names()) do values[name] = self[name] end
  return values
end

---A host population under a new name that shares every slot of this one except those given.
---@param name string
---@param slots? table<string, any>
---@return vela.HostPopulation
function HostPopulation:with(name, slots) return (host_population(name, list.merged(values_of(self), slots))) end

description.register {
  name = "host population", class = HostPopulation, is_copied = true,
  open = function(self) return { name = self.name, slots = values_of(self) } end,
  make = function(fields) return host_population(fields.name, fields.slots) end,
}

return { HostPopulation = HostPopulation, new = host_population }
