-- A cosmology turns redshifts into distance moduli, as an expression of its free values.

local Expression = require "vela.model.expression"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local distance = require "vela.core.distance"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local list = require "vela.base.list"

---An expansion history. Each of its values is a number, or an expression if it is free.
---@class vela.Cosmology
---@field name string
---@field slots string[] the names of its values
---@field values table<string, vela.Value>
local Cosmology = { __name = "vela.Cosmology" }
Cosmology.__index = Cosmology

local DEFAULTS = { Omega_m = 0.315, Omega_k = 0, w = -1, w0 = -1, wa = 0, q0 = -0.51, j0 = 1 }
local GREATEST_Z = 10
local GREATEST_KINEMATIC_Z = 1 -- a series in z cannot converge beyond

---@param name string
---@param slots string[]
---@param options table?
---@return vela.Cosmology
function Cosmology.new(name, slots, options)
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
  if given == nil then return Cosmology.new("flat_lcdm", { "Omega_m" }) end
  return check.instance(given, Cosmology, "the cosmology of " .. owner)
end

---@param self vela.Cosmology
---@param names string[]|vela.Column|nil
local function check_redshifts(self, z, z_hel, names)
  if type(z) ~= "table" and type(z) ~= "userdata" or type(z_hel) ~= "table" and type(z_hel) ~= "userdata" then
    fail "z and z_hel must each be a list or a column of redshifts"
  end
  if #z == 0 or #z ~= #z_hel then fail("there are %d values of z and %d of z_hel", #z, #z_hel) end
  local greatest = self.values.q0 and GREATEST_KINEMATIC_Z or GREATEST_Z
  for i = 1, #z do
    local value, heliocentric = z[i], z_hel[i]
    if not (type(value) == "number" and value > 0 and value <= greatest) then
      fail("%s has z = %s, but the %s cosmology needs 0 < z ≤ %g", names and names[i] or "row " .. i,
        check.describe(value), self.name, greatest)
    elseif not (type(heliocentric) == "number" and heliocentric > -1 and heliocentric < math.huge) then
      fail("%s has z_hel = %s, which is no redshift", names and names[i] or "row " .. i, check.describe(heliocentric))
    end
  end
end

---@param self vela.Cosmology
---@return vela.Expression moduli at H0 = 1 km/s/Mpc
local function unit_moduli(self, z, z_hel)
  local values = self.values
  local moduli = Expression.node {
    label = self.name, length = #z,
    node = values.q0 and distance.kinematic(z) or distance.friedmann(z, z_hel),
    inputs = values.q0 and { values.q0, values.j0 }
      or { values.Omega_m, values.Omega_k or 0, values.w or values.w0 or -1, values.wa or 0 },
  }
  if moduli.varies then return moduli end
  local fixed = compile.evaluate(moduli)
  if (#z == 1 and fixed or fixed[1]) == math.huge then fail("%s is no universe that reaches these redshifts", self) end
  return Expression.of(fixed)
end

---@param H0 vela.Value
---@return vela.Expression magnitudes −5 log10 H0, or infinity where H0 is not positive
local function scale(H0)
  H0 = Expression.of(H0, "H0")
  if not H0.varies and not H0.unbound then
    local fixed = compile.evaluate(H0)
    local least = check.number(H0.length == 1 and fixed or fixed:min(), "H0")
    if least <= 0 then fail("H0 must be above 0, not %g", least) end
  end
  return functions.ifelse(H0:gt(0), -5 * functions.log10(H0), math.huge)
end

---The distance moduli of some redshifts, as an expression. Where free values describe no universe that reaches them
---all, the moduli are infinite, so that a likelihood rejects the point.
---@param z vela.Column|number[] the upper limits of the distance integral
---@param z_hel vela.Column|number[] heliocentric redshifts, for the factor 1 + z
---@param H0 vela.Value in km/s/Mpc
---@param names? string[]|vela.Column name the supernovae in errors
---@return vela.Expression
function Cosmology:modulus(z, z_hel, H0, names)
  check_redshifts(self, z, z_hel, names)
  return unit_moduli(self, z, z_hel) + scale(H0)
end

---The distance modulus at one redshift as a number, for a cosmology with no free value.
---@param z number
---@param H0 number in km/s/Mpc
---@return number
function Cosmology:modulus_at(z, H0)
  local modulus = self:modulus({ check.number(z, "z") }, { z }, check.number(H0, "H0"))
  if modulus.varies then fail("%s has free values: use :modulus, and model:evaluate", self) end
  return compile.evaluate(modulus)
end

function Cosmology:__tostring()
  return ("%s { %s }"):format(self.name, table.concat(list.map(self.slots, function(slot)
    return ("%s = %s"):format(slot, Expression.formula(self.values[slot]))
  end), ", "))
end

return Cosmology
