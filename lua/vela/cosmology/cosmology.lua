-- A cosmology turns redshifts into distance moduli, as an expression of its free values.

local Expression = require "vela.model.expression"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local description = require "vela.model.description"
local distance = require "vela.core.distance"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local list = require "vela.base.list"

---An expansion history. Each of its values is a number, or an expression if it is free.
---@class vela.Cosmology
---@field name string
---@field slots string[] the names of its values
---@field values table<string, vela.Value>
local Cosmology = { __name = "vela.Cosmology" }
Cosmology.__index = Cosmology

local SLOTS = { kinematic = { "q0", "j0" }, flat_lcdm = { "Omega_m" }, lcdm = { "Omega_m", "Omega_k" },
  wcdm = { "Omega_m", "w", "Omega_k" }, w0wacdm = { "Omega_m", "w0", "wa", "Omega_k" } }
local DEFAULTS = { Omega_m = 0.315, Omega_k = 0, w = -1, w0 = -1, wa = 0, q0 = -0.51, j0 = 1 }
local GREATEST_Z = 10
local GREATEST_KINEMATIC_Z = 1 -- a series in z cannot converge beyond

---@param name string
---@param options table?
---@return vela.Cosmology
function Cosmology.new(name, options)
  local slots = SLOTS[name]
  options = check.options(options, slots, name)
  if options[1] ~= nil then fail("%s takes its values by name, such as { %s = ... }", name, slots[1]) end
  local values = {}
  for _, slot in ipairs(slots) do
    local value, what = options[slot], ("%s of %s"):format(slot, name)
    if value == nil then value = DEFAULTS[slot] end
    if type(value) == "number" then check.number(value, what) end
    local expression = Expression.of(value, what)
    if expression.unbound or expression.length > 1 then fail("%s must be one value for all supernovae", what) end
    values[slot] = value
  end
  return setmetatable({ name = name, slots = slots, values = values }, Cosmology)
end

---@param given any a likelihood's option
---@param owner string
---@return vela.Cosmology cosmology flat ΛCDM with Ω_m = 0.315 for nil
function Cosmology.of(given, owner)
  if given == nil then return Cosmology.new "flat_lcdm" end
  return check.instance(given, Cosmology, "the cosmology of " .. owner)
end

---@param self vela.Cosmology
---@param z any[]|vela.Column
---@param z_hel any[]|vela.Column
---@param name_of fun(row: integer): string
local function check_redshifts(self, z, z_hel, name_of)
  if #z == 0 or #z ~= #z_hel then fail("there are %d values of z and %d of z_hel", #z, #z_hel) end
  local greatest = self.values.q0 and GREATEST_KINEMATIC_Z or GREATEST_Z
  for i = 1, #z do
    local value, heliocentric = z[i], z_hel[i]
    if not (type(value) == "number" and value > 0 and value <= greatest) then
      fail("%s has z = %s, but the %s cosmology needs 0 < z ≤ %g", name_of(i), check.describe(value), self.name,
        greatest)
    elseif not (type(heliocentric) == "number" and heliocentric > -1 and heliocentric < math.huge) then
      fail("%s has z_hel = %s, which is no redshift", name_of(i), check.describe(heliocentric))
    end
  end
end

---@param redshifts vela.Expression
---@return number[]|vela.Column
local function fixed(redshifts)
  if redshifts.varies then fail "the redshifts of a distance modulus cannot depend on a parameter" end
  local values = compile.evaluate(redshifts)
  return redshifts.length == 1 and { values } or values
end

-- Distance moduli at H0 = 1 km/s/Mpc. The arguments are z, z_hel and the cosmology's values; the detail is its name.
Expression._operations.modulus = { lower = function(args, name, data)
  local values, z, z_hel = {}, fixed(args[1]), fixed(args[2])
  for i, slot in ipairs(SLOTS[name]) do values[slot] = args[i + 2] end
  local self = Cosmology.new(name, values)
  check_redshifts(self, z, z_hel, function(row) return data and binding.row_name(data, row) or "row " .. row end)
  local moduli = values.q0 and Expression.node(distance.kinematic(z), { values.q0, values.j0 }, #z)
    or Expression.node(distance.friedmann(z, z_hel),
      { values.Omega_m, values.Omega_k or 0, values.w or values.w0 or -1, values.wa or 0 }, #z)
  if moduli.varies then return moduli end
  local numbers = compile.evaluate(moduli)
  return compile.by_row(numbers)(1) < math.huge and numbers
    or fail("%s is no universe that reaches these redshifts", self)
end }

---@param H0 vela.Value
---@return vela.Expression magnitudes −5 log10 H0, or infinity where H0 is not positive
local function scale(H0)
  H0 = Expression.of(H0, "H0")
  if not H0.varies and not H0.unbound then
    local least = check.number((interval(H0)), "H0")
    if least <= 0 then fail("H0 must be above 0, not %g", least) end
  end
  return -5 * functions.log10(Expression.apply("max", H0, 0))
end

---The distance moduli of some redshifts, as an expression. Where free values describe no universe that reaches them
---all, the moduli are infinite, so that a likelihood rejects the point.
---@param z vela.Value the upper limits of the distance integral: `vela.column "z"`, a column, a list or a number
---@param z_hel vela.Value heliocentric redshifts, for the factor 1 + z
---@param H0 vela.Value in km/s/Mpc
---@param names? string[]|vela.Column name the supernovae of a list or a column in errors
---@return vela.Expression
function Cosmology:modulus(z, z_hel, H0, names)
  local function is_list(value) return type(value) == "userdata" or type(value) == "table" and not value.op end
  if is_list(z) and is_list(z_hel) then
    check_redshifts(self, z, z_hel, function(row) return names and names[row] or "row " .. row end)
  end
  local values = list.map(self.slots, function(slot) return self.values[slot] end)
  return Expression.make("modulus", list.join({ Expression.of(z, "z"), Expression.of(z_hel, "z_hel") }, values),
    self.name) + scale(H0)
end

---The distance modulus at one redshift as a number, for a cosmology with no free value.
---@param z number
---@param H0 number in km/s/Mpc
---@return number
function Cosmology:modulus_at(z, H0)
  local modulus = self:modulus(check.number(z, "z"), z, check.number(H0, "H0"))
  if modulus.varies then fail("%s has free values: use :modulus, and model:evaluate", self) end
  return compile.evaluate(modulus)
end

function Cosmology:__tostring()
  return ("%s { %s }"):format(self.name, table.concat(list.map(self.slots, function(slot)
    return ("%s = %s"):format(slot, formula.of(self.values[slot]))
  end), ", "))
end

description.register {
  name = "cosmology", class = Cosmology, is_copied = true,
  open = function(self) return { name = self.name, values = self.values } end,
  make = function(fields) return Cosmology.new(fields.name, fields.values) end,
}

return Cosmology
