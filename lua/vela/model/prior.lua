-- Priors. Each family says where it lives, what its density is and how to draw from it.

local Expression = require "vela.model.expression"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local list = require "vela.base.list"

local log, HUGE = functions.log, math.huge
local LOG_SQRT_TWO_PI = math.log(2 * math.pi) / 2

---A prior distribution, for `vela.parameter` or a population's slot.
---@class vela.Prior
---Internal:
---@field family string
---@field arguments vela.Value[] as given
---@field lower vela.Value
---@field upper vela.Value
---@field log_density fun(x: vela.Expression): vela.Value inside the bounds
---@field centre? vela.Value a typical value; the middle of the bounds unless given
---@field spread? vela.Value a typical distance from it
---@field positive? vela.Value[] arguments that must stay above zero
---@field vague? boolean whether it only says where to look, so that its bounds are arbitrary
---@field draw? fun(random: vela.core.Random, ...: number): number given the arguments' values
---@field joint? table for a host's modulus: what it shares with the others
local Prior = { __name = "vela.Prior" }

function Prior:__tostring()
  return ("%s(%s)"):format(self.family, table.concat(list.map(self.arguments, Expression.formula), ", "))
end

---Checks the arguments before anything is computed from them.
---@param family string
---@param names string[] "lo" and "hi" may be infinite; a name that ends in "+" must be positive
---@param ... vela.Value
---@return vela.Prior prior with only these fields
local function begin(family, names, ...)
  local made = setmetatable({ family = family, arguments = { ... }, lower = -HUGE, upper = HUGE, positive = {} }, Prior)
  for i, signature in ipairs(names) do
    local name, value = signature:match "%a+", made.arguments[i]
    local argument = Expression.of(value, ("%s of %s"):format(name, family))
    local least, most = interval(argument)
    if argument.unbound or argument.length > 1 then fail("%s of %s cannot depend on a column", name, family) end
    if name == "lo" then
      made.lower = value
    elseif name == "hi" then
      made.upper = value
    elseif least == most and math.abs(most) == HUGE then
      fail("%s of %s must be finite", name, made)
    elseif signature:sub(-1) == "+" then
      if most <= 0 then fail("%s of %s must be positive", name, made) end
      table.insert(made.positive, value)
    end
  end
  if interval(made.lower) >= select(2, interval(made.upper)) then fail("%s needs lo < hi", made) end
  return made
end

---@param x vela.Value
---@return vela.Expression
local function log_gamma(x) return Expression.apply("log_gamma", x) end

---@param x vela.Value
---@param mean vela.Value
---@param sd vela.Value
---@return vela.Value
local function normal_density(x, mean, sd) return -0.5 * ((x - mean) / sd) ^ 2 - (log(sd) + LOG_SQRT_TWO_PI) end

local prior = {}

---Equal density between two finite bounds, normalised.
---@param lo vela.Value
---@param hi vela.Value
---@return vela.Prior
function prior.uniform(lo, hi)
  local made = begin("uniform", { "lo", "hi" }, lo, hi)
  if lo == -HUGE or hi == HUGE then fail("%s needs finite bounds; vela.prior.flat does not", made) end
  made.vague = true
  made.log_density = function() return -log(hi - lo) end
  made.draw = function(random, a, b) return a + (b - a) * random:uniform() end
  return made
end

---Bounds and nothing else: it is not normalised, so `flat(0, other)` is flat over the triangle,
---where `uniform(0, other)` would favour small values of `other`. A bound left out is infinite.
---@param lo? vela.Value
---@param hi? vela.Value
---@return vela.Prior
function prior.flat(lo, hi)
  local made = begin("flat", { "lo", "hi" }, lo or -HUGE, hi or HUGE)
  made.vague = true
  made.log_density = function() return 0 end
  return made
end

---Equal density in the logarithm between two positive bounds.
---@param lo vela.Value
---@param hi vela.Value
---@return vela.Prior
function prior.log_uniform(lo, hi)
  local made = begin("log_uniform", { "lo", "hi" }, lo, hi)
  if interval(lo) <= 0 or hi == HUGE then fail("%s needs positive, finite bounds", made) end
  made.vague, made.centre = true, functions.sqrt(lo * hi)
  made.log_density = function(x) return -log(x) - log(log(hi / lo)) end
  made.draw = function(random, a, b) return a * (b / a) ^ random:uniform() end
  return made
end

---A Gaussian.
---@param mean vela.Value
---@param sd vela.Value
---@return vela.Prior
function prior.normal(mean, sd, ...)
  if ... then fail("normal takes 2 arguments; for bounds use vela.prior.truncated_normal") end
  local made = begin("normal", { "mean", "sd+" }, mean, sd)
  made.centre, made.spread = mean, sd
  made.log_density = function(x) return normal_density(x, mean, sd) end
  made.draw = function(random, m, s) return m + s * random:normal() end
  return made
end

---A Gaussian cut to an interval and normalised there. A bound left out is infinite.
---@param mean vela.Value before the cut
---@param sd vela.Value before the cut
---@param lo? vela.Value
---@param hi? vela.Value
---@return vela.Prior
function prior.truncated_normal(mean, sd, lo, hi)
  lo, hi = lo or -HUGE, hi or HUGE
  local made = begin("truncated_normal", { "mean", "sd+", "lo", "hi" }, mean, sd, lo, hi)
  local function log_below(x) return Expression.apply("log_normal_cdf", x / sd) end
  local log_mass = hi == HUGE and (lo == -HUGE and 0 or log_below(mean - lo)) or log_below(hi - mean)
  if lo ~= -HUGE and hi ~= HUGE then
    log_mass = log_mass + log(-Expression.apply("expm1", log_below(lo - mean) - log_mass))
  end
  made.centre, made.spread = mean, sd
  made.log_density = function(x) return normal_density(x, mean, sd) - log_mass end
  made.draw = function(random, m, s, a, b) return m + s * random:normal_between((a - m) / s, (b - m) / s) end
  return made
end

---A gamma distribution on the positive numbers, with mean `shape * scale`.
---@param shape vela.Value
---@param scale vela.Value
---@return vela.Prior
function prior.gamma(shape, scale)
  local made = begin("gamma", { "shape+", "scale+" }, shape, scale)
  made.lower, made.centre, made.spread = 0, shape * scale, functions.sqrt(shape) * scale
  made.log_density = function(x) return (shape - 1) * log(x) - x / scale - (log_gamma(shape) + shape * log(scale)) end
  made.draw = function(random, k, theta) return theta * random:gamma(k) end
  return made
end

---An exponential distribution on the positive numbers, given by its mean and not its rate.
---@param mean vela.Value
---@return vela.Prior
function prior.exponential(mean)
  local made = begin("exponential", { "mean+" }, mean)
  made.lower, made.centre, made.spread = 0, mean, mean
  made.log_density = function(x) return -x / mean - log(mean) end
  made.draw = function(random, m) return m * random:gamma(1) end
  return made
end

---A beta distribution between 0 and 1, with mean `a / (a + b)`.
---@param a vela.Value
---@param b vela.Value
---@return vela.Prior
function prior.beta(a, b)
  local made = begin("beta", { "a+", "b+" }, a, b)
  made.lower, made.upper, made.centre = 0, 1, a / (a + b)
  made.log_density = function(x)
    return (a - 1) * log(x) + (b - 1) * Expression.apply("log1p", -x)
      + (log_gamma(a + b) - log_gamma(a) - log_gamma(b))
  end
  made.draw = function(random, p, q)
    local part = random:gamma(p)
    return part / (part + random:gamma(q))
  end
  return made
end

return { Prior = Prior, families = prior, normal_density = normal_density }
