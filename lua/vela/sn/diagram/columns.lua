-- The columns of a Hubble diagram: a table of redshifts, and of distance moduli or standardised magnitudes.

local fail = require "vela.base.fail"
local list = require "vela.base.list"

local columns = {}

-- In lower case. mB is not among the values, as most tables do not standardise it.
local SPELLINGS = {
  z = { "z", "zhd", "z_hd" }, z_cmb = { "z", "zcmb", "z_cmb", "redshift" }, z_hel = { "z_hel", "zhel" },
  value = { "mu", "m_b_corr" }, sigma = { "mu_err", "muerr", "muerr_final", "dmu", "sigma_mu", "sigma" },
}

---@param data vela.Table
---@param role string
---@return string[] names
local function spelt_as(data, role)
  local is_spelling = list.positions(SPELLINGS[role])
  return list.filter(data:names(), function(name) return is_spelling[name:lower()] end)
end

---@param data vela.Table
---@param option string
---@param names string[]
---@return string? name
local function only(data, option, names)
  for _, other in ipairs(names) do
    if not list.equal(data:column(other), data:column(names[1])) then
      fail('the columns "%s" and "%s" could each be the %s of this Hubble diagram: choose, as in %s = "%s"', names[1],
        other, option, option, other)
    end
  end
  return names[1]
end

---CosmoMC's lcparam files hold standardised magnitudes in `mb`, and say so by a stretch and a colour of zero.
---@param data vela.Table
---@return boolean
local function is_standardised(data)
  local function is_zero(name)
    return data:has(name) and data:column(name):min() == 0 and data:column(name):max() == 0
  end
  return data:has "mb" and data:has "dmb" and is_zero "x1" and is_zero "color"
end

---@param data vela.Table
---@param role "value"|"sigma"
---@return string[] names
local function measured_as(data, role)
  local names = spelt_as(data, role)
  if names[1] or not is_standardised(data) then return names end
  return { role == "value" and "mb" or "dmb" }
end

---@param data vela.Table
---@return boolean whether it has a column of distances that vela knows by name
function columns.are_in(data) return measured_as(data, "value")[1] ~= nil end

---@class (private) vela.DiagramColumns
---@field z string
---@field z_hel string
---@field value string
---@field sigma? any a column's name or a value; none for a table with a covariance

---@param data vela.Table
---@param options table may name each of them
---@param owner string
---@return vela.DiagramColumns
function columns.of(data, options, owner)
  local function find(option, names, what)
    local given = options[option]
    if type(given) == "table" and given.op == "column" then given = given.detail end
    if given ~= nil and type(given) ~= "string" and option ~= "sigma" then
      fail("%s of %s must be the name of a column", option, owner)
    end
    local found = given or only(data, option, names)
    if found or not what then return found end
    fail('%s finds no column of %s in its table: name it, as in %s = "%s"', owner, what, option, SPELLINGS[option][1])
  end
  local redshifts = spelt_as(data, "z")
  local is_corrected = list.find(redshifts, function(name) return name:lower() ~= "z" end)
  local z = find("z", is_corrected and redshifts or spelt_as(data, "z_cmb"), "redshifts")
  local found = { z = z, z_hel = find("z_hel", spelt_as(data, "z_hel")) or z,
    value = find("value", measured_as(data, "value"), "distance moduli or standardised magnitudes") }
  if not data:covariance() then
    found.sigma = find("sigma", measured_as(data, "sigma"), "errors, and no covariance,")
  elseif options.sigma then
    fail("the table of %s carries a covariance, so it takes no sigma; :without_covariance() drops that", owner)
  end
  return found
end

return columns
