-- Likelihoods that users write themselves: from expressions, with gradients, or as a Lua function.

local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local densities = require "vela.model.densities"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

local likelihoods = {}

---Binds the options of a likelihood that sets a `value` beside a `mean`.
---@param label string
---@param options table
---@param names string[] the options that are values
---@return vela.Factor factor without its ln L; its `state` has each value
local function measurement(label, options, names)
  local data, bound, needs = options.data, {}, {}
  local bind, by_position = Expression.of, {}
  if data then bind, by_position = binding.to(data) end
  for _, name in ipairs(names) do
    local what = ("%s of %s"):format(name, label)
    bound[name] = bind(options[name], what)
    if bound[name].unbound then fail("%s uses a column, so it needs data", what) end
    if name == "sigma" or name == "nu" then
      table.insert(needs, limits.new(bound[name], what, 0))
      if not bound[name].varies and interval(bound[name]) == 0 then fail("%s cannot be zero", what) end
    end
  end
  local size = Expression.common_length(list.map(names, function(name) return bound[name] end))
  if data and size ~= #data then fail("%s has data, but uses none of its columns", label) end
  return { state = bound, limits = needs, size = size, log_likelihood = Expression.of(0),
    by_position = by_position, redrawn = binding.columns_of(options.value),
    observables = data and { formula.of(Expression.of(options.value)) },
    measured = list.filter({ bound.value, bound.mean }, function(side) return not side.varies end)[1] }
end

---@param factor vela.Factor
---@param pointwise vela.Expression
---@return vela.Expression? pointwise none for a measurement of a parameter from outside, which is no data to leave out
local function of_data(factor, pointwise)
  return (factor.observables or not factor.state.value.varies) and pointwise or nil
end

---@param noise fun(random: vela.core.Random, nu: number): number in units of sigma
---@return function mock which redraws the column that a term describes
local function redraw(noise)
  return function(term, evaluate, random, template, rows)
    local name, state = binding.bare_column(term.options.value), term.state
    local mean, sigma, nu = evaluate(state.mean), evaluate(state.sigma), evaluate(state.nu or 0)
    return name and template:with {
      [name] = list.map(rows, function(row) return mean(row) + sigma(row) * noise(random, nu(row)) end),
    }
  end
end

local NORMAL = Term.define {
  name = "normal", options = { "value", "mean", "sigma", "data" },
  build = function(options)
    local factor = measurement("normal", options, { "value", "mean", "sigma" })
    local value, mean, sigma = factor.state.value, factor.state.mean, factor.state.sigma
    -- One sigma for all divides the sum, and not each row.
    factor.chi2 = sigma.length == 1 and functions.sum((value - mean) ^ 2) / sigma ^ 2
      or functions.sum(((value - mean) / sigma) ^ 2)
    factor.log_likelihood = Expression.total { -0.5 * factor.chi2,
      -vector.sum_of(functions.log(sigma) + densities.LOG_SQRT_TWO_PI, factor.size) }
    factor.pointwise = of_data(factor, densities.normal(value, mean, sigma))
    return factor
  end,
  mock = redraw(function(random) return random:normal() end),
}

---@class vela.NormalOptions
---@field value vela.Value what was measured, such as `vela.column "mB"`; or a parameter, for an outside prior
---@field mean vela.Value what the model expects of it
---@field sigma vela.Value the standard deviation
---@field data? vela.Table gives the columns their values, one term of the product a row

---Independent Gaussian measurements, with gradients: a Tripp fit, or an outside prior on a parameter.
---@param options vela.NormalOptions
---@return vela.Term
function likelihoods.normal(options) return Term.new(NORMAL, options) end

local STUDENT_T = Term.define {
  name = "student_t", options = { "value", "mean", "sigma", "nu", "data" },
  build = function(options)
    local factor = measurement("student_t", options, { "value", "mean", "sigma", "nu" })
    local pointwise = densities.student_t(factor.state.value, factor.state.nu, factor.state.mean, factor.state.sigma)
    factor.log_likelihood, factor.pointwise = functions.sum(pointwise), of_data(factor, pointwise)
    return factor
  end,
  mock = redraw(function(random, nu) return random:normal() / math.sqrt(2 * random:gamma(nu / 2) / nu) end),
}

---@class vela.StudentOptions: vela.NormalOptions
---@field nu vela.Value the degrees of freedom; `sigma` is the scale

---Independent Student-t measurements, with gradients: like `normal`, but tolerant of outliers.
---@param options vela.StudentOptions
---@return vela.Term
function likelihoods.student_t(options) return Term.new(STUDENT_T, options) end

local MULTIVARIATE_NORMAL = Term.define {
  name = "multivariate_normal", options = { "value", "mean", "covariance", "data" },
  heeds_covariance = function(options) return options.covariance == nil end,
  build = function(options)
    local factor, data = measurement("multivariate_normal", options, { "value", "mean" }), options.data
    local covariance = options.covariance and Gaussian.covariance_of(options.covariance, factor.size)
      or data and data:covariance() or fail "multivariate_normal needs a covariance, or data that carry one"
    if options.covariance then table.insert(factor.by_position, "the covariance of multivariate_normal") end
    local names = list.map(list.numbers(factor.size), function(i)
      return data and binding.row_name(data, i) or "row " .. i
    end)
    return list.merged(factor, Gaussian.new(covariance, names):factor(factor.state.value, factor.state.mean))
  end,
  mock = function(term, evaluate, random)
    local name = binding.bare_column(term.options.value)
    return name and Gaussian.mock(term, name, evaluate, random)
  end,
}

---@class vela.MultivariateNormalOptions
---@field value vela.Value what was measured, such as `vela.column "mB"`; or a list of parameters, for an outside prior
---@field mean vela.Value what the model expects of it; a list may hold numbers and scalar expressions
---@field covariance? vela.Matrix|number[][] a fixed matrix, where `data` carries none
---@field data? vela.Table gives the columns their values

---Correlated Gaussian measurements with a fixed covariance, with gradients. The term's `ln_det` is the covariance's.
---@param options vela.MultivariateNormalOptions
---@return vela.Term
function likelihoods.multivariate_normal(options) return Term.new(MULTIVARIATE_NORMAL, options) end

local DENSITY = Term.define {
  name = "density", options = { "data", "log_density", "of" },
  build = function(options)
    local data = Term.check_data(options.data, "density")
    local bind, by_position = binding.to(data)
    local pointwise = bind(options.log_density, "log_density")
    if pointwise.length ~= #data then fail("density has data, but uses none of its columns") end
    if type(options.of) ~= "table" or #options.of == 0 then
      fail('density needs the columns that it is of: of = { "x1" }')
    end
    for _, name in ipairs(options.of) do data:column(name) end
    return { pointwise = pointwise, log_likelihood = functions.sum(pointwise), observables = options.of,
      by_position = by_position }
  end,
}

---@class vela.DensityOptions
---@field data vela.Table
---@field log_density vela.Expression ln of each row's density, normalised if the evidence is wanted
---@field of string[] the columns whose distribution that is

---Any density of independent rows that an expression can state, with gradients.
---@param options vela.DensityOptions
---@return vela.Term
function likelihoods.density(options) return Term.new(DENSITY, options) end

-- A program takes a call for zero; the model adds what its function gives.
Expression._operations.call = { internal = true, lower = function() return 0 end }

local CUSTOM = Term.define {
  name = "custom", options = { "parameters", "log_likelihood", "data" },
  heeds_covariance = function() return true end, heeds_systematics = true, -- the function reads what it likes
  build = function(options)
    if type(options.log_likelihood) ~= "function" then
      fail("log_likelihood of custom must be a function, not %s", check.describe(options.log_likelihood))
    end
    local parameters = type(options.parameters) == "table" and options.parameters or {}
    if #parameters == 0 or list.filter(parameters, function(p) return not (Expression.is(p) and p.prior) end)[1] then
      fail("parameters of custom must be a list of what vela.parameter makes")
    end
    return { log_likelihood = Expression.make("call", parameters, options.log_likelihood) }
  end,
}

---@class vela.CustomOptions
---@field parameters vela.Parameter[] those that the function uses
---@field log_likelihood fun(values: table<string, any>): number gives ln L; `-math.huge` rejects the point. A vector is
---in `values` as a list, and as its members by name
---@field data? vela.Table the table that it describes, for the provenance and the marks

---Any likelihood, as a plain Lua function of the parameters' values. It has no gradient, so a model
---that holds one is sampled by the ensemble sampler.
---@param options vela.CustomOptions
---@return vela.Term
function likelihoods.custom(options) return Term.new(CUSTOM, options) end

return likelihoods
