-- The families of priors: where each lives, what its density is and how to draw from it.

local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Prior = require "vela.model.prior"
local densities = require "vela.model.densities"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local linalg = require "vela.core.linalg"
local vector = require "vela.model.vector"

local log, HUGE = functions.log, math.huge

local prior, families = {}, Prior._families

families.uniform = {
  arguments = { "lo", "hi" },
  describe = function(self, lo, hi)
    if lo == -HUGE or hi == HUGE then fail("%s needs finite bounds; vela.prior.flat does not", self) end
    self.vague = true
  end,
  log_density = function(_, lo, hi) return -log(hi - lo) end,
  draw = function(random, lo, hi) return lo + (hi - lo) * random:uniform() end,
}

---Equal density between two finite bounds, normalised.
---@param lo vela.Value
---@param hi vela.Value
---@return vela.Prior
function prior.uniform(lo, hi) return Prior._named("uniform", lo, hi) end

families.flat = {
  arguments = { "lo", "hi" },
  describe = function(self) self.vague = true end,
  log_density = function() return 0 end,
}

---Bounds and nothing else: it is not normalised, so `flat(0, other)` is flat over the triangle,
---where `uniform(0, other)` would favour small values of `other`. A bound left out is infinite.
---@param lo? vela.Value
---@param hi? vela.Value
---@return vela.Prior
function prior.flat(lo, hi) return Prior._named("flat", lo or -HUGE, hi or HUGE) end

families.log_uniform = {
  arguments = { "lo", "hi" },
  describe = function(self, lo, hi)
    if interval(lo) <= 0 or hi == HUGE then fail("%s needs positive, finite bounds", self) end
    self.vague, self.logarithmic, self.centre = true, true, functions.sqrt(lo * hi)
  end,
  log_density = function(x, lo, hi) return -log(x) - log(log(hi / lo)) end,
  draw = function(random, lo, hi) return lo * (hi / lo) ^ random:uniform() end,
}

---Equal density in the logarithm between two positive bounds.
---@param lo vela.Value
---@param hi vela.Value
---@return vela.Prior
function prior.log_uniform(lo, hi) return Prior._named("log_uniform", lo, hi) end

---@param self vela.Prior
---@param location vela.Value
---@param scale vela.Value
local function locate(self, location, scale)
  self.centre, self.spread, self.location, self.scale = location, scale, location, scale
end

families.normal = {
  arguments = { "mean", "sd+" },
  describe = locate,
  log_density = densities.normal,
  draw = function(random, mean, sd) return mean + sd * random:normal() end,
}

---A Gaussian.
---@param mean vela.Value
---@param sd vela.Value
---@return vela.Prior
function prior.normal(mean, sd, ...)
  if ... then fail("normal takes 2 arguments; for bounds use vela.prior.truncated_normal") end
  return Prior._named("normal", mean, sd)
end

---@param log_below fun(score: vela.Value): vela.Expression ln of the distribution function, which is symmetric
---@return vela.Value log_mass between the bounds
local function log_mass(log_below, location, scale, lo, hi)
  if hi == HUGE then return lo == -HUGE and 0 or log_below((location - lo) / scale) end
  local below_hi = log_below((hi - location) / scale)
  if lo == -HUGE then return below_hi end
  return below_hi + log(-Expression.apply("expm1", log_below((lo - location) / scale) - below_hi))
end

---@return number
local function draw_between(random, nu, location, scale, lo, hi)
  return location + scale * random:between((lo - location) / scale, (hi - location) / scale, nu)
end

families.truncated_normal = {
  arguments = { "mean", "sd+", "lo", "hi" },
  describe = locate,
  log_density = function(x, mean, sd, lo, hi)
    local function log_below(score) return Expression.apply("log_normal_cdf", score) end
    return densities.normal(x, mean, sd) - log_mass(log_below, mean, sd, lo, hi)
  end,
  draw = function(random, ...) return draw_between(random, HUGE, ...) end,
}

---A Gaussian cut to an interval and normalised there. A bound left out is infinite.
---@param mean vela.Value before the cut
---@param sd vela.Value before the cut
---@param lo? vela.Value
---@param hi? vela.Value
---@return vela.Prior
function prior.truncated_normal(mean, sd, lo, hi)
  return Prior._named("truncated_normal", mean, sd, lo or -HUGE, hi or HUGE)
end

families.log_normal = {
  arguments = { "mean", "sd+" },
  describe = function(self, mean, sd)
    self.lower, self.logarithmic, self.location, self.scale = 0, true, mean, sd
    self.centre, self.spread = functions.exp(mean), functions.exp(mean) * sd
  end,
  log_density = function(x, mean, sd) return densities.normal(log(x), mean, sd) - log(x) end,
  draw = function(random, mean, sd) return math.exp(mean + sd * random:normal()) end,
}

---A distribution on the positive numbers whose natural logarithm is Gaussian.
---@param mean vela.Value of the logarithm
---@param sd vela.Value of the logarithm
---@return vela.Prior
function prior.log_normal(mean, sd) return Prior._named("log_normal", mean, sd) end

families.student_t = {
  arguments = { "nu+", "centre", "scale+", "lo", "hi" },
  describe = function(self, _, centre, scale)
    self.heavy = true
    locate(self, centre, scale)
  end,
  log_density = function(x, nu, centre, scale, lo, hi)
    local function log_below(score) return log(Expression.apply("student_cdf", score, nu)) end
    return densities.student_t(x, nu, centre, scale) - log_mass(log_below, centre, scale, lo, hi)
  end,
  draw = draw_between,
}

---Student's t: like a Gaussian, with heavier tails the smaller `nu` is. With bounds it is normalised between them.
---@param nu vela.Value the degrees of freedom
---@param centre vela.Value
---@param scale vela.Value
---@param lo? vela.Value
---@param hi? vela.Value
---@return vela.Prior
function prior.student_t(nu, centre, scale, lo, hi)
  return Prior._named("student_t", nu, centre, scale, lo or -HUGE, hi or HUGE)
end

families.cauchy = {
  arguments = { "centre", "scale+", "lo", "hi" },
  describe = function(self, ...) families.student_t.describe(self, 1, ...) end,
  log_density = function(x, ...) return families.student_t.log_density(x, 1, ...) end,
  draw = function(random, ...) return draw_between(random, 1, ...) end,
}

---A Cauchy distribution, which is Student's t of one degree of freedom. `cauchy(0, 5, 0)` is the half-Cauchy that is
---usual for a dispersion.
---@param centre vela.Value
---@param scale vela.Value the half-width at half the height
---@param lo? vela.Value
---@param hi? vela.Value
---@return vela.Prior
function prior.cauchy(centre, scale, lo, hi) return Prior._named("cauchy", centre, scale, lo or -HUGE, hi or HUGE) end

families.gamma = {
  arguments = { "shape+", "scale+" },
  describe = function(self, shape, scale)
    self.lower, self.centre, self.spread = 0, shape * scale, functions.sqrt(shape) * scale
  end,
  of_logs = function(x, log_x, _, shape, scale)
    return (shape - 1) * log_x - x / scale - (densities.log_gamma(shape) + shape * log(scale))
  end,
  draw = function(random, shape, scale) return scale * random:gamma(shape) end,
}

---A gamma distribution on the positive numbers, with mean `shape * scale`.
---@param shape vela.Value
---@param scale vela.Value
---@return vela.Prior
function prior.gamma(shape, scale) return Prior._named("gamma", shape, scale) end

families.exponential = {
  arguments = { "mean+" },
  describe = function(self, mean) self.lower, self.centre, self.spread = 0, mean, mean end,
  log_density = function(x, mean) return -x / mean - log(mean) end,
  draw = function(random, mean) return mean * random:gamma(1) end,
}

---An exponential distribution on the positive numbers, given by its mean and not its rate.
---@param mean vela.Value
---@return vela.Prior
function prior.exponential(mean) return Prior._named("exponential", mean) end

families.beta = {
  arguments = { "a+", "b+" },
  describe = function(self, a, b) self.lower, self.upper, self.centre = 0, 1, a / (a + b) end,
  of_logs = function(_, log_x, log_rest, a, b)
    local log_gamma = densities.log_gamma
    return (a - 1) * log_x + (b - 1) * log_rest + (log_gamma(a + b) - log_gamma(a) - log_gamma(b))
  end,
  draw = function(random, a, b)
    local part = random:gamma(a)
    return part / (part + random:gamma(b))
  end,
}

---A beta distribution between 0 and 1, with mean `a / (a + b)`.
---@param a vela.Value
---@param b vela.Value
---@return vela.Prior
function prior.beta(a, b) return Prior._named("beta", a, b) end

families.multivariate_normal = {
  arguments = { "mean" },
  describe = function(self, mean, given)
    local covariance = Gaussian.covariance_of(given, self.length > 1 and self.length or nil)
    self.arguments[2], self.length = covariance, covariance:size()
    self.factor = linalg.cholesky(covariance)
      or Gaussian.refuse(covariance, vector.names("member", self --[[@as any]]))
    self.centre, self.location = mean, mean
    self.spread = Expression.of(covariance:_errors())
  end,
  log_density = function(x, mean, covariance)
    local gaussian = Gaussian.new(covariance, {})
    return gaussian:log_likelihood(gaussian:chi2(x - mean))
  end,
}

---Correlated Gaussians, for a vector.
---@param mean vela.Value one for all the members, or one for each
---@param covariance vela.Matrix|number[][] a fixed matrix, or its rows
---@return vela.Prior
function prior.multivariate_normal(mean, covariance) return Prior._named("multivariate_normal", mean, covariance) end

return prior
