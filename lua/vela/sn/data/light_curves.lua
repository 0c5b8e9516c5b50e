-- Each row's (mB, x1, c) and their covariance, whatever form the file gives them in.

local Fields = require "vela.sn.data.fields"
local column = require "vela.core.column"
local core = require "vela.core.catalogue"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local light_curves = { COLUMNS = { "mB", "x1", "c", "var_mB", "var_x1", "var_c", "cov_mB_x1", "cov_mB_c", "cov_x1_c" } }

local PANTHEON_ZERO_POINT = 10.635
local ROUNDING = 0.005 -- mag, of an mB written with two decimals
local MAGNITUDES_PER_LOG = 2.5 / math.log(10)

---@param fields vela.data.Fields
---@return number? zero_point the median of mB + 2.5 log10 x0, to a millimagnitude
local function measure_zero_point(fields)
  if not fields.sources.x0 then return nil end
  local mB, x0, found = fields:numbers "mB", fields:numbers "x0", {}
  for i = 1, #fields.rows do
    if mB[i] and (x0[i] or 0) > 0 then found[#found + 1] = mB[i] + MAGNITUDES_PER_LOG * math.log(x0[i]) end
  end
  return found[1] and math.floor(column.new(found):quantile(0.5) * 1000 + 0.5) / 1000
end

---@param fields vela.data.Fields
---@return boolean
local function is_jla(fields) return tostring(fields.sources.mB_err):lower() == "dmb" end

---@param fields vela.data.Fields
---@return string name that differs from file to file, so that a model does not take two unknowns to be equal
local function unknown_zero_point(fields)
  if is_jla(fields) then return "JLA's" end
  local source = (fields.rows.meta.sources or {})[1]
  return source and "that of " .. source.path or "not stated"
end

---Supernovae whose file lost its facts still show their zero point, if they have x0 or are JLA's.
---@param t vela.Table
---@return number|string? zero_point
function light_curves.zero_point_of(t)
  if t.meta.zero_point or not t:has "var_mB" then return t.meta.zero_point end
  local fields = Fields.new(t)
  return measure_zero_point(fields) or is_jla(fields) and unknown_zero_point(fields) or nil
end

---@param fields vela.data.Fields
---@param stated? number the user's zero point
---@param say fun(message: string, ...: any)
---@return vela.Column mB
---@return number|string zero_point
local function magnitudes(fields, stated, say)
  if fields:require("mB", "x0") == "mB" then
    local mB, measured = fields:complete("mB", true), measure_zero_point(fields)
    if stated and measured and math.abs(stated - measured) > ROUNDING then
      fail('zero_point is %g, but the file\'s mB and x0 differ by %g; add x0 = "%s" to derive mB anew', stated,
        measured, fields.sources.x0)
    end
    return mB, stated or measured or fields.rows.meta.zero_point or unknown_zero_point(fields)
  end
  local zero_point = stated or PANTHEON_ZERO_POINT
  if not stated then say("mB = %g − 2.5 log10 x0, with the zero point of Pantheon+ (see zero_point)", zero_point) end
  return fields:as_column(list.map(fields:complete("x0", true), function(x0)
    return zero_point - MAGNITUDES_PER_LOG * math.log(x0)
  end)), zero_point
end

---@param fields vela.data.Fields
---@param field string
---@param positive? boolean
---@return vela.Column values in magnitudes, if the field is one of x0
local function in_magnitudes(fields, field, positive)
  local values = fields:complete(field, positive)
  if not field:find "x0" or fields.sources[field] == 0 then return values end
  return values * -MAGNITUDES_PER_LOG / fields:complete("x0", true)
end

---@param fields vela.data.Fields
---@param ... string the variance's field or those of errors
---@return vela.Column
local function variance(fields, ...)
  local field = fields:require(...)
  local values = in_magnitudes(fields, field, true)
  return field:match "^var_" and values or values * values
end

---@param fields vela.data.Fields
---@param say fun(message: string, ...: any)
---@param ... string
---@return vela.Column
local function covariance(fields, say, ...)
  local field = fields:require(...)
  local values, source = in_magnitudes(fields, field), fields.sources[field]
  local zeros = #values - (values / values):count() -- 0 / 0 is missing
  if source == 0 then
    say("%s is taken to be zero, as asked", field)
  elseif zeros > 0 then
    say("%s is exactly zero in %d of %d rows, as if rounded to zero: their errors lack that correlation", source, zeros,
      #values)
  end
  return values
end

---@param fields vela.data.Fields
---@param zero_point? number
---@param say fun(message: string, ...: any) takes what the user must know
---@return vela.Column[] columns in the order of COLUMNS, every covariance positive definite
---@return integer[] repaired the rows whose covariance was not
---@return number|string zero_point
function light_curves.read(fields, zero_point, say)
  local mB, convention = magnitudes(fields, zero_point, say)
  if is_jla(fields) then say "JLA's dmb already holds intrinsic scatter, lensing and peculiar velocities" end
  local columns, repaired = core.repair(mB, fields:complete "x1", fields:complete "c",
    variance(fields, "var_mB", "mB_err", "x0_err"), variance(fields, "var_x1", "x1_err"),
    variance(fields, "var_c", "c_err"), covariance(fields, say, "cov_mB_x1", "cov_x0_x1"),
    covariance(fields, say, "cov_mB_c", "cov_x0_c"), (covariance(fields, say, "cov_x1_c")))
  return columns, repaired, convention
end

return light_curves
