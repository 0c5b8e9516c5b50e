-- Likelihoods that users write themselves: from expressions, with gradients, or as a Lua function.

local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local densities = require "vela.model.densities"
local fail = require "vela.base.fail"
local fitted = require "vela.model.fitted_gaussian"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

local likelihoods = {}

---Binds the options of a likelihood that sets a `value` beside a `mean`.
---@param options table
---@param binder vela.Binder
---@param ... string its other options that are values, and positive
---@return table state each value, and the `column` if the first is no more than one
---@return vela.Units units
local function measurement(options, binder, ...)
  local label = binder.owner
  local state = { column = binding.bare_column(options.value) } ---@type table<string, any>
  state.value = binder:bind(options.value, "value of " .. label)
  state.mean = binder:bind(options.mean, "mean of " .. label)
  for _, name in ipairs { ... } do state[name] = binder:width(options[name], ("%s of %s"):format(name, label)) end
  local count = Expression.common_length { state.value, state.mean, state.sigma, state.nu }
  if binder.data and count ~= #binder.data then fail("%s has data, but uses none of its columns", label) end
  local fixed_side = list.find({ state.value, state.mean }, function(side) return not side.varies end)
  return state, { count = count, observed = { binder.data and Expression.of(options.value) or fixed_side } }
end

---A measurement of a parameter from outside is no data to leave out.
---@param binder vela.Binder
---@param state table
---@return boolean
local function is_of_data(binder, state) return binder.data ~= nil or not state.value.varies end

local NORMAL = Term.define {
  name = "normal", options = { "value", "mean", "sigma", "data" },
  build = function(options, binder)
    local state, units = measurement(options, binder, "sigma")
    local value, mean, sigma = state.value, state.mean, state.sigma
    -- One sigma for all divides the sum, and not each row.
    units.chi2 = sigma.length == 1 and functions.sum((value - mean) ^ 2) / sigma ^ 2
      or functions.sum(((value - mean) / sigma) ^ 2)
    if not sigma.varies then units.scores = function() return (value - mean) / sigma end end
    if is_of_data(binder, state) then units.pointwise = densities.normal(value, mean, sigma) end
    local log_widths = vector.sum_of(functions.log(sigma) + densities.LOG_SQRT_TWO_PI, units.count)
    return Expression.total { -0.5 * units.chi2, -log_widths }, units, state
  end,
  mock = Gaussian.mock,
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
  build = function(options, binder)
    local state, units = measurement(options, binder, "sigma", "nu")
    local pointwise = densities.student_t(state.value, state.nu, state.mean, state.sigma)
    if is_of_data(binder, state) then units.pointwise = pointwise end
    return functions.sum(pointwise), units, state
  end,
  mock = Gaussian.mock,
}

---@class vela.StudentOptions: vela.NormalOptions
---@field nu vela.Value the degrees of freedom; `sigma` is the scale

---Independent Student-t measurements, with gradients: like `normal`, but tolerant of outliers.
---@param options vela.StudentOptions
---@return vela.Term
function likelihoods.student_t(options) return Term.new(STUDENT_T, options) end

local MULTIVARIATE_NORMAL = Term.define {
  name = "multivariate_normal", options = { "value", "mean", "covariance", "data" },
  build = function(options, binder)
    local state, units = measurement(options, binder)
    local covariance = options.data and options.data:covariance()
    if options.covariance then
      state.gaussian = fitted.gaussian(options.covariance, units.count, binder)
      table.insert(binder.by_position, "the covariance of multivariate_normal")
    else
      binder.uses.covariance = covariance or fail "multivariate_normal needs a covariance, or data that carry one"
      state.gaussian = Gaussian.new(covariance, binder:row_names(units.count))
    end
    local log_likelihood, whole = state.gaussian:term(state.value - state.mean, units.observed[1])
    return log_likelihood, whole, state
  end,
  mock = Gaussian.mock,
}

---@class vela.MultivariateNormalOptions
---@field value vela.Value what was measured, such as `vela.column "mB"`; or a list of parameters, for an outside prior
---@field mean vela.Value what the model expects of it; a list may hold numbers and scalar expressions
---@field covariance? vela.Matrix|vela.MatrixSum|number[][] where `data` carries none: a matrix, or a sum of them with
---parameters, such as `C + A ^ 2 * V`
---@field data? vela.Table gives the columns their values

---Correlated Gaussian measurements, with gradients. The term's `ln_det` is the covariance's.
---@param options vela.MultivariateNormalOptions
---@return vela.Term
function likelihoods.multivariate_normal(options) return Term.new(MULTIVARIATE_NORMAL, options) end

local DENSITY = Term.define {
  name = "density", options = { "data", "log_density", "of" },
  build = function(options, binder)
    local data, pointwise = binder:rows(), binder:bind(options.log_density, "log_density")
    if pointwise.length ~= #data then fail("density has data, but uses none of its columns") end
    if type(options.of) ~= "table" or #options.of == 0 then
      fail('density needs the columns that it is of: of = { "y" }')
    end
    for _, name in ipairs(options.of) do data:column(name) end
    return functions.sum(pointwise), { observed = list.map(options.of, functions.column), pointwise = pointwise }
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
Expression.operations.call = { internal = true, lower = function() return 0 end }

local CUSTOM = Term.define {
  name = "custom", options = { "parameters", "log_likelihood", "data" },
  build = function(options, binder)
    binder.uses = { covariance = true, weights = true, systematics = true } -- the function reads what it likes
    if type(options.log_likelihood) ~= "function" then
      fail("log_likelihood of custom must be a function, not %s", check.describe(options.log_likelihood))
    end
    local parameters = type(options.parameters) == "table" and options.parameters or {}
    if #parameters == 0 or list.find(parameters, function(p) return not (Expression.is(p) and p.prior) end) then
      fail("parameters of custom must be a list of what vela.parameter makes")
    end
    return Expression.make("call", parameters, options.log_likelihood), { observed = {} }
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
