-- A cosmology turns redshifts into distances, as expressions of its free values.

local Expression = require "vela.model.expression"
local background = require "vela.cosmology.background"
local binding = require "vela.model.binding"
local blinding = require "vela.cosmology.blinding"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local constants = require "vela.cosmology.constants"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local recombination = require "vela.cosmology.recombination"

---An expansion history. Each of its values is a number, or an expression if it is free. So is what it gives.
---@class vela.Cosmology
---@field name string
---@field slots string[] the names of its values
---@field values table<string, vela.Value>
---@field r_d vela.Value the sound horizon at the drag epoch, in Mpc; it needs `H0` and `omega_b`
---@field theta_star vela.Value the angle of the sound horizon at last scattering, in radians; likewise
local Cosmology = { __name = "vela.Cosmology" }

-- The values that set the shape of the Hubble diagram.
local SLOTS = { kinematic = { "q0", "j0" }, flat_lcdm = { "Omega_m" }, lcdm = { "Omega_m", "Omega_k" },
  wcdm = { "Omega_m", "w", "Omega_k" }, w0wacdm = { "Omega_m", "w0", "wa", "Omega_k" }, custom = { "E", "Omega_k" } }
local DEFAULTS = { Omega_m = 0.315, Omega_k = 0, w = -1, w0 = -1, wa = 0, q0 = -0.51, j0 = 1 }
-- Where a search starts: inside the range of vela's recombination, which the middle of wide priors may not be.
local TYPICAL = { H0 = 68, Omega_m = 0.31, Omega_k = 0, omega_b = 0.0223, w = -1, w0 = -1, wa = 0 }
local GREATEST_Z, GREATEST_Z_WITH_RADIATION = 10, 1200
local GREATEST_KINEMATIC_Z = 1 -- a series in z cannot converge beyond

---@param name string
---@return string[] slots all that it may have
local function slots_of(name)
  return list.join(SLOTS[name], { "H0", list.contains(SLOTS[name], "Omega_m") and "omega_b" or nil })
end

---@param value vela.Value
---@param what string
local function check_positive(value, what)
  local least, most = interval(value)
  if not Expression.of(value).unbound and (Expression.of(value).varies and most or least) <= 0 then
    fail("%s must be above 0, not %s", what, formula.of(value))
  end
end

---@param name string
---@param options table?
---@return vela.Cosmology
function Cosmology.new(name, options)
  options = check.options(options, slots_of(name), name)
  if options[1] ~= nil then fail("%s takes its values by name, such as { %s = ... }", name, SLOTS[name][1]) end
  local given, values = list.merged(DEFAULTS, options), {}
  local slots = list.filter(slots_of(name), function(slot) return given[slot] ~= nil end)
  for _, slot in ipairs(slots) do
    local value, what = given[slot], ("%s of %s"):format(slot, name)
    if type(value) == "number" then check.number(value, what) end
    local expression = Expression.of(value, what)
    if expression.unbound or expression.length > 1 then fail("%s must be one value for all supernovae", what) end
    if not DEFAULTS[slot] then check_positive(value, what) end
    values[slot] = value
  end
  if values.omega_b and not values.H0 then fail("%s needs H0 beside omega_b, to know its radiation", name) end
  return setmetatable({ name = name, slots = slots, values = values }, Cosmology)
end

---@param given any a likelihood's option
---@param owner string
---@return vela.Cosmology cosmology flat ΛCDM with Ω_m = 0.315 for nil
function Cosmology.of(given, owner)
  if given == nil then return Cosmology.new "flat_lcdm" end
  return check.instance(given, Cosmology, "the cosmology of " .. owner)
end

---@return boolean whether a parameter changes the shape of its Hubble diagram, or did before `model:fix`
function Cosmology:_is_free()
  local shape = list.map(SLOTS[self.name], function(slot) return self.values[slot] end)
  return (Expression.find(shape, "parameter")[1] or Expression.find(shape, "fixed")[1]) ~= nil
end

---@return table<vela.Expression, vela.Hint>
function Cosmology:_hints()
  local hints = {}
  for name, value in pairs(self.values) do hints[Expression.of(value)] = { typical = TYPICAL[name] } end
  return hints
end

---@param z vela.Expression constant
---@return number|vela.Column shifts that blinding takes from its moduli, which is the same as adding them to the data
function Cosmology:_shifts(z) return self:_is_free() and blinding.shifts(z) or 0 end

---@param z any[]|vela.Column
---@param z_hel any[]|vela.Column|nil given for a modulus, which z = 0 does not have
---@param name_of fun(row: integer): string
function Cosmology:_check_redshifts(z, z_hel, name_of)
  if #z == 0 or #z ~= #(z_hel or z) then fail("there are %d values of z and %d of z_hel", #z, #(z_hel or z)) end
  local values = self.values
  local greatest = (values.omega_b or values.E) and GREATEST_Z_WITH_RADIATION or GREATEST_Z
  if values.q0 then greatest = GREATEST_KINEMATIC_Z end
  for i = 1, #z do
    local value, heliocentric = z[i], (z_hel or z)[i]
    local is_above_least = type(value) == "number" and (value > 0 or value == 0 and not z_hel)
    if not (is_above_least and value <= greatest) then
      fail("%s has z = %s, but the %s cosmology needs 0 %s z ≤ %g%s", name_of(i), check.describe(value), self.name,
        z_hel and "<" or "≤", greatest, greatest == GREATEST_Z and " unless it has H0 and omega_b" or "")
    elseif not (type(heliocentric) == "number" and heliocentric > -1 and heliocentric < math.huge) then
      fail("%s has z_hel = %s, which is no redshift", name_of(i), check.describe(heliocentric))
    end
  end
end

---@param redshifts vela.Expression
---@return vela.Column
local function fixed(redshifts)
  if redshifts.varies then fail "the redshifts of a distance cannot depend on a parameter" end
  return compile.column(redshifts)
end

---@class (private) vela.CosmologyDetail
---@field name string
---@field edition? integer of r_d and θ*; the first for a bare name
---@field is_blindable? boolean whether blinding shifts this D_M or D_H

---@param args vela.Expression[] z, z_hel, and a cosmology's values
---@param detail string|vela.CosmologyDetail the cosmology's name, alone or with more
---@return vela.Cosmology
local function among(args, detail)
  local name = type(detail) == "table" and detail.name or detail --[[@as string]]
  local values = {}
  for i, slot in ipairs(slots_of(name)) do values[slot] = args[i + 2] end
  return Cosmology.new(name, values)
end

---@param part vela.Expression
---@return table<vela.Expression, vela.Hint>
local function hints_of(part) return among(part.args, part.detail):_hints() end

---Defines an operation whose arguments are z, z_hel and a cosmology's values.
---@param op "modulus"|"D_M"|"D_H"
---@param of fun(cosmology: vela.Cosmology, z: vela.Expression, z_hel: vela.Expression, shifted: any): vela.Expression
local function define(op, of)
  local function is_shifted(args, detail)
    local is_blindable = op == "modulus" or type(detail) == "table" and detail.is_blindable
    return is_blindable and blinding.is_on() and among(args, detail):_is_free()
  end
  Expression.operations[op] = { hints = hints_of,
    is_free = function(part) return among(part.args, part.detail):_is_free() end,
    mark = function(part) return is_shifted(part.args, part.detail) and marks.BLINDED or nil end,
    lower = function(args, detail, data)
      local self = among(args, detail)
      self:_check_redshifts(fixed(args[1]), op == "modulus" and fixed(args[2]) or nil,
        function(row) return data and binding.row_name(data, row) or "row " .. row end)
      local distances = of(self, args[1], args[2], is_shifted(args, detail))
      if distances.varies then return distances end
      local numbers = compile.column(distances)
      return numbers[1] < math.huge and numbers or fail("%s is no universe that reaches these redshifts%s", self,
        self.values.E and ": is E(z) above 0 at all of them?" or "")
    end }
end

-- These are at H0 = 1 km/s/Mpc.
define("modulus", function(self, z, z_hel) return background.moduli(self.values, z, z_hel) - self:_shifts(z) end)

for _, kind in ipairs { "D_M", "D_H" } do
  define(kind, function(self, z, _, is_shifted)
    local distances = constants.LIGHT_SPEED * background.distances(self.values, kind, fixed(z))
    return is_shifted and distances / blinding.ratios(kind, z) or distances
  end)
end

---@param op string
---@param z vela.Value
---@param z_hel vela.Value
---@param more? table for its detail
---@return vela.Expression
function Cosmology:_make(op, z, z_hel, more)
  local detail = more and list.merged(more, { name = self.name }) or self.name
  local slots = self.values.omega_b and self.slots or SLOTS[self.name]
  return Expression.make(op, list.join({ Expression.of(z, "z"), Expression.of(z_hel, "z_hel") },
    list.map(slots, function(slot) return self.values[slot] end)), detail)
end

---@param what string
---@return vela.Value H0 its own
function Cosmology:_H0(what)
  return self.values.H0 or fail("%s needs H0: give it to the cosmology, as in %s { H0 = 70 }", what, self.name)
end

---@param value vela.Expression
---@return vela.Value value a number or a column, unless it waits for a parameter or a table
local function settled(value) return (value.varies or value.unbound) and value or compile.evaluate(value) end

---@param kind "D_M"|"D_H"
---@param z vela.Value
---@param what string
---@param is_blindable? boolean
---@return vela.Expression distances in Mpc; infinite where there is no such universe
function Cosmology:_distances(kind, z, what, is_blindable)
  if self.values.q0 then fail("%s needs a model of the universe's contents, and kinematic is only a series", what) end
  local distances = self:_make(kind, z, 0, is_blindable and { is_blindable = true } or nil)
  return distances / Expression.apply("max", self:_H0(what), 0)
end

---Distances at a table's redshifts are to meet its data, so blinding shifts them. Any others are results, which a shift
---would make true again.
---@param z vela.Value
---@return boolean
local function is_of_table(z) return Expression.is(z) and z.unbound end

---The expansion rate in km/s/Mpc. It is a number or a column if nothing is free, and else an expression.
---@param z vela.Value a number, a list, a column or `vela.column "z"`
---@return vela.Value
function Cosmology:H(z) return settled(constants.LIGHT_SPEED / self:_distances("D_H", z, "H(z)", is_of_table(z))) end

---The transverse comoving distance in Mpc, given as `:H` gives the rate.
---@param z vela.Value
---@return vela.Value
function Cosmology:D_M(z) return settled(self:_distances("D_M", z, "D_M", is_of_table(z))) end

---The distance moduli of some redshifts, given as `:H` gives the rate; with an `H0` here, always as an expression.
---Where free values describe no universe that reaches them all, they are infinite, and a likelihood rejects the point.
---@param z vela.Value the upper limits of the distance integral: `vela.column "z"`, a column, a list or a number
---@param z_hel? vela.Value heliocentric redshifts, for the factor 1 + z; `z` unless given
---@param H0? vela.Value in km/s/Mpc; the cosmology's own unless given
---@param names? string[]|vela.Column name the supernovae of a list or a column in errors
---@return vela.Value
function Cosmology:modulus(z, z_hel, H0, names)
  if H0 == nil then return settled(self:modulus(z, z_hel, self:_H0 "the modulus", names)) end
  z_hel, H0 = z_hel or z, Expression.of(H0, "H0")
  local function is_list(value) return type(value) == "userdata" or type(value) == "table" and not value.op end
  if is_list(z) and is_list(z_hel) then
    self:_check_redshifts(z, z_hel, function(row) return names and names[row] or "row " .. row end)
  end
  check_positive(H0, "H0")
  return self:_make("modulus", z, z_hel) - 5 * functions.log10(Expression.apply("max", H0, 0))
end

---The distance modulus at one redshift as a number, for a cosmology with no free value.
---@param z number
---@param H0? number in km/s/Mpc; the cosmology's own unless given
---@return number
function Cosmology:modulus_at(z, H0)
  local modulus = Expression.of(self:modulus(check.number(z, "z"), z, H0 ~= nil and check.number(H0, "H0") or nil))
  if modulus.varies then fail("%s has free values: use :modulus, and model:evaluate", self) end
  return compile.evaluate(modulus)
end

---@param what string
---@param binder? vela.Binder of a likelihood, which is held to its limits
---@param edition? integer the binder's, or today's, unless given
---@return vela.Recombination
function Cosmology:_recombination(what, binder, edition)
  if not self.values.omega_b then
    fail("%s needs a cosmology with H0 and omega_b, as in flat_lcdm { H0 = 68, omega_b = 0.0223 }, not %s", what, self)
  end
  local early = recombination.of(self.values, edition or binder and binder.edition or description.EDITION)
  if binder then binder.limits = list.join(binder.limits, early.limits) end
  return early
end

function Cosmology:__index(key)
  if key ~= "r_d" and key ~= "theta_star" then return Cosmology[key] end
  return settled(self:_make(key, 0, 0, { edition = description.EDITION }))
end

for _, name in ipairs { "r_d", "theta_star" } do
  Expression.operations[name] = { hints = hints_of, lower = function(args, detail)
    local edition = type(detail) == "table" and detail.edition or 1
    assert(edition <= description.EDITION, "a sound horizon is of a later release of vela")
    return among(args, detail):_recombination(name, nil, edition)[name]
  end }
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
