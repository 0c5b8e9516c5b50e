-- What populations of supernovae and of hosts share: a name, and slots that each take a value or a prior.

local Expression = require "vela.model.expression"
local Prior = require "vela.model.prior"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local parameter = require "vela.model.parameter"

local slotted = {}

---The parameter that each prior has already become.
---@type table<vela.Prior, string>
local claimed = setmetatable({}, { __mode = "k" })

---@param name string of the population
---@param slot vela.Slot
---@param given any
---@return vela.Value value a prior becomes the parameter "<population>.<slot>"
function slotted.value(name, slot, given)
  local label = name .. "." .. slot.name
  if getmetatable(given) == Prior then
    if (claimed[given] or label) ~= label then
      fail("one prior, %s, is in both %s and %s: to tie them use vela.parameter, and to keep them apart write it twice",
        given, claimed[given], label)
    end
    claimed[given], given = label, parameter(label, given)
  end
  local value = type(given) == "number" and check.number(given, label) or Expression.of(given, label)
  if slot.least then limits.new(value, label, slot.least, slot.most) end
  return value
end

---@param population { name: string }
---@param key any
function slotted.refuse_change(population, key)
  fail("a population cannot be changed: make another with %s:with(name, { %s = ... })", population.name, tostring(key))
end

---@param title string
---@param population table
---@param slots vela.Slot[]
---@return string
function slotted.show(title, population, slots)
  local rows = list.map(slots, function(slot)
    local value = population[slot.name]
    return { slot.name, type(value) == "number" and ("%g"):format(value) or tostring(value) }
  end)
  return ("%s %s\n%s"):format(title, population.name, layout.grid(rows, { header = { "slot", "value" }, align = "ll" }))
end

return slotted
