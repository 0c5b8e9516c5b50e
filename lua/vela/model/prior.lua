-- A prior is a family and its arguments. The families are in families.lua.

local Expression = require "vela.model.expression"
local description = require "vela.model.description"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local interval = require "vela.model.interval"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

local HUGE = math.huge

---Each function takes the arguments last. All but those of a family with a `factor` work member by member.
---@class (private) vela.Family
---@field arguments string[] "lo" and "hi" are its bounds, and may be infinite; a name that ends in "+" is positive
---@field describe fun(prior: vela.Prior, ...: vela.Value) checks them, and sets the prior's optional fields
---@field log_density? fun(x: vela.Expression, ...: vela.Value): vela.Value inside the bounds
---@field of_logs? fun(x: vela.Expression, log_x: vela.Value, log_rest: vela.Value, ...: vela.Value): vela.Value in its
---place, given ln x and ln (1 − x) too: for a density that may be infinite where x rounds to 0 or 1
---@field draw? fun(random: vela.core.Random, ...: number): number none if it is not normalised

---A prior distribution, for `vela.parameter` or a population's slot.
---@class vela.Prior
---Internal:
---@field family string
---@field arguments vela.Value[]
---@field length integer that of its vector arguments, else 1
---@field keys? any[] of those
---@field lower vela.Value
---@field upper vela.Value
---@field positive vela.Value[] arguments that must stay above zero
---@field centre? vela.Value a typical value; the middle of the bounds unless given
---@field spread? vela.Value a typical distance from it
---@field location? vela.Value with `scale` or `factor`, where the value is `location` plus so many of those
---@field scale? vela.Value
---@field factor? vela.Matrix the lower Cholesky factor of correlated members
---@field logarithmic? boolean whether it is simplest in the logarithm, to which `location` and `scale` then refer
---@field heavy? boolean whether its tails fall as a power
---@field vague? boolean whether it only says where to look, so that its bounds are arbitrary
local Prior = { __name = "vela.Prior" }
Prior.__index = Prior

---@type table<string, vela.Family>
Prior._families = {}

function Prior:__tostring()
  local count = #self.arguments
  while self.heavy and (self.arguments[count] == HUGE or self.arguments[count] == -HUGE) do count = count - 1 end
  return ("%s(%s)"):format(self.family, table.concat(list.map(self.arguments, formula.of), ", ", 1, count))
end

---@param prior vela.Prior
---@param signature string
---@param value vela.Value
local function check_argument(prior, signature, value)
  local name, least, most = signature:match "%a+", interval(value)
  local is_bound, is_fixed = name == "lo" or name == "hi", not Expression.of(value).varies
  if is_fixed and math.max(-least, most) == HUGE and not (is_bound and type(value) == "number") then
    fail("%s of %s must be finite", name, prior)
  elseif is_bound then
    prior[name == "lo" and "lower" or "upper"] = value
  elseif signature:sub(-1) == "+" then
    if (is_fixed and least or most) <= 0 then fail("%s of %s must be positive", name, prior) end
    table.insert(prior.positive, value)
  end
end

---@param name string of a family
---@param ... any its arguments
---@return vela.Prior
function Prior._named(name, ...)
  local family, values = Prior._families[name], {}
  local prior = setmetatable({ family = name, arguments = { ... }, lower = -HUGE, upper = HUGE, positive = {} }, Prior)
  for i, signature in ipairs(family.arguments) do
    local what = ("%s of %s"):format(signature:match "%a+", name)
    values[i] = Expression.of(prior.arguments[i], what)
    if values[i].unbound then fail("%s cannot depend on a column", what) end
    prior.arguments[i] = values[i].length == 1 and vector.element(values[i], 1) or values[i]
  end
  prior.length, prior.keys = Expression.common_length(values)
  for i, signature in ipairs(family.arguments) do check_argument(prior, signature, prior.arguments[i]) end
  if interval(prior.lower) >= select(2, interval(prior.upper)) then fail("%s needs lo < hi", prior) end
  family.describe(prior, table.unpack(prior.arguments))
  return prior
end

---@param self vela.Prior
---@param index integer
---@return vela.Prior prior of that member of a vector; for correlated members, whatever the others are
function Prior.of_member(self, index)
  if self.factor then
    return Prior._named("normal", vector.element(self.centre, index), vector.element(self.spread, index))
  end
  return self.length == 1 and self or Prior._named(self.family,
    table.unpack(list.map(self.arguments, function(argument) return vector.element(argument, index) end)))
end

---@param self vela.Prior
---@param x vela.Expression inside the bounds
---@param log_x? vela.Expression where it is known better than from x
---@param log_rest? vela.Expression ln (1 − x), likewise
---@return vela.Value log_densities of its elements; of all together, if they are correlated
function Prior._log_densities(self, x, log_x, log_rest)
  local family = Prior._families[self.family]
  return family.log_density and family.log_density(x, table.unpack(self.arguments))
    or family.of_logs(x, log_x or Expression.apply("log", x), log_rest or Expression.apply("log1p", -x),
      table.unpack(self.arguments))
end

---@param self vela.Prior
---@param x vela.Expression inside the bounds
---@param ... vela.Expression? ln x and ln (1 − x), where they are known better than from x
---@return vela.Expression log_density of all its elements together
function Prior.log_density_inside(self, x, ...)
  local density = self:_log_densities(x, ...)
  return self.factor and Expression.of(density) or vector.sum_of(density, x.length)
end

---@param self vela.Prior of independent members
---@param x vela.Expression
---@return vela.Expression log_densities of each element; minus infinity outside the bounds
function Prior.log_density_of_each(self, x)
  return functions.ifelse(x:gt(self.lower) * x:lt(self.upper), self:_log_densities(x), -HUGE)
end

---@param self vela.Prior
---@param x vela.Expression
---@return vela.Expression log_density of all its elements together; minus infinity outside the bounds
function Prior.log_density(self, x)
  return Expression.total { self:log_density_inside(x), Expression.apply("barrier", x - self.lower),
    Expression.apply("barrier", self.upper - x) }
end

---@param self vela.Prior
---@return boolean whether it has both bounds
function Prior.is_bounded(self) return self.lower ~= -HUGE and self.upper ~= HUGE end

---@param self vela.Prior
---@return boolean
function Prior.is_normalised(self) return (Prior._families[self.family].draw or self.factor) ~= nil end

description.register {
  name = "prior", class = Prior,
  open = function(prior) return { family = prior.family, arguments = prior.arguments } end,
  make = function(fields) return Prior._named(fields.family, table.unpack(fields.arguments)) end,
}

return Prior
