-- Limits that a likelihood or prior sets on its arguments: a dispersion cannot be negative.
-- A number or a parameter that could break one is refused; for any other expression the density
-- is zero wherever it does.

local Expression = require "vela.model.expression"
local fail = require "vela.base.fail"
local interval = require "vela.model.interval"

---@class (private) vela.Limit
---@field value vela.Expression
---@field what string
---@field least number
---@field most? number

local limits = {}

---@param limit vela.Limit
---@return string
function limits.rule(limit)
  if limit.least == -math.huge then return ("cannot be above %g"):format(limit.most) end
  if limit.most then return ("must be between %g and %g"):format(limit.least, limit.most) end
  return limit.least == 0 and "cannot be negative" or ("cannot be below %g"):format(limit.least)
end

---@param limit vela.Limit
---@param value vela.Value
function limits.check_value(limit, value)
  local least, most = interval(value)
  local is_low, is_high = least < limit.least, most > (limit.most or math.huge)
  if is_low or is_high then fail("%s %s, but is %g", limit.what, limits.rule(limit), is_low and least or most) end
end

---@param value vela.Value
---@param what string
---@param least number
---@param most? number
---@return vela.Limit
function limits.new(value, what, least, most)
  local limit = { value = Expression.of(value, what), what = what, least = least, most = most }
  local part = limit.value --[[@as vela.Parameter]]
  if not part.varies and not part.unbound then
    limits.check_value(limit, part)
  elseif part.prior and #limits.barriers(limit) > 0 then
    fail("%s %s, but the prior of %s allows that", what, limits.rule(limit), part)
  end
  return limit
end

---Parts of ln L that are minus infinity where the limit is broken; none if it never can be.
---@param limit vela.Limit
---@return vela.Expression[]
function limits.barriers(limit)
  local least, most = interval(limit.value)
  local barriers = {}
  if least < limit.least then barriers[1] = Expression.apply("barrier", limit.value - limit.least) end
  if limit.most and most > limit.most then
    barriers[#barriers + 1] = Expression.apply("barrier", limit.most - limit.value)
  end
  return barriers
end

local SUMS = { add = true, subtract = true }
local FACTORS = { multiply = true, divide = true, sqrt = true, choose = true, stack = true, slice = true,
  gather = true }

---Notes for each parameter whether it is a dispersion or a fraction in all its places, and not a coefficient such as
---the slope of a sigmoid. In a sum only a square is a dispersion, but anything may be a fraction.
---@param part vela.Expression
---@param is_fraction boolean
---@param direct boolean? whether the part itself is one; nil within a sum
---@param found table<vela.Expression, boolean>
local function find_roles(part, is_fraction, direct, found)
  if part.op == "parameter" then
    found[part] = direct == true and found[part] ~= false
  elseif direct ~= false and part.op == "square" then
    direct = true
  elseif direct ~= false and SUMS[part.op] then
    direct = is_fraction or nil
  elseif not FACTORS[part.op] then
    direct = false
  end
  for _, argument in ipairs(part.args) do find_roles(argument, is_fraction, direct, found) end
end

---Whether a parameter's bound is one that nature sets, as zero is for a dispersion.
---@param all vela.Limit[]
---@return fun(parameter: vela.Parameter, bound: number): boolean
function limits.natural(all)
  local bounds = {}
  for _, limit in ipairs(all) do
    local found = {}
    find_roles(limit.value, limit.most == 1, true, found)
    for parameter, is_natural in pairs(found) do
      bounds[parameter] = bounds[parameter] or {}
      if is_natural then bounds[parameter][limit.least], bounds[parameter][limit.most or limit.least] = true, true end
    end
  end
  return function(parameter, bound) return (bounds[parameter.whole] or {})[bound] or false end
end

return limits
