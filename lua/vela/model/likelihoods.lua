-- Likelihoods that users write themselves: from expressions, with gradients, or as a Lua function.

local Expression = require "vela.model.expression"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local normal_density = require("vela.model.prior").normal_density
local simulate = require "vela.model.simulate"

local log = functions.log

local likelihoods = {}

---@class vela.NormalOptions
---@field value vela.Value what was measured, such as `vela.column "mB"`; or a parameter, for an outside prior
---@field mean vela.Value what the model expects of it
---@field sigma vela.Value the standard deviation
---@field data? vela.Table gives the columns their values, one term of the product a row

---@class vela.StudentOptions: vela.NormalOptions
---@field nu vela.Value the degrees of freedom; `sigma` is the scale

---@param label string
---@param options vela.StudentOptions
---@param names string[] the options that are values
---@return table parts each value, bound, and the fields that these terms share
local function begin(label, options, names)
  options = check.options(options, list.join(names, { "data" }), label)
  local data = options.data and Term.check_data(options.data, label)
  local bind = data and binding.to(data) or Expression.of
  local parts = { label = label, data = data, limits = {} } ---@type table<string, any>
  for _, name in ipairs(names) do
    local what = ("%s of %s"):format(name, label)
    parts[name] = bind(options[name], what)
    if parts[name].unbound then fail("%s uses a column, so it needs data", what) end
    if name == "sigma" or name == "nu" then
      table.insert(parts.limits, limits.new(parts[name], what, 0))
      if not parts[name].varies and interval(parts[name]) == 0 then fail("%s cannot be zero", what) end
    end
  end
  parts.size = Expression.common_length(list.map(names, function(name) return parts[name] end))
  if data and parts.size ~= #data then fail("%s has data, but uses none of its columns", label) end
  parts.with_data = data and simulate.rebuilder(likelihoods[label], options)
  parts.observables = data and { Expression.bare_column(options.value) or Expression.formula(options.value) }
  return parts
end

---Lets `model:simulate` redraw the column that the term describes.
---@param parts table
---@param name string? that column
---@param noise fun(random: vela.core.Random, nu: number): number in units of sigma
---@return function?
local function simulator(parts, name, noise)
  return name and function(evaluate, random, size)
    local mean, sigma, nu = evaluate(parts.mean), evaluate(parts.sigma), evaluate(parts.nu or 0)
    local rows = simulate.rows(parts.data, size, random)
    local values = list.map(rows, function(row) return mean(row) + sigma(row) * noise(random, nu(row)) end)
    return parts.data:take(rows):with { [name] = values }
  end
end

---Independent Gaussian measurements, with gradients: a Tripp fit, or an outside prior on a parameter.
---@param options vela.NormalOptions
---@return vela.Term
function likelihoods.normal(options)
  local parts = begin("normal", options --[[@as vela.StudentOptions]], { "value", "mean", "sigma" })
  parts.pointwise = normal_density(parts.value, parts.mean, parts.sigma)
  parts.log_likelihood = Expression.sum(parts.pointwise)
  parts.chi2 = Expression.sum(((parts.value - parts.mean) / parts.sigma) ^ 2)
  parts.simulate = simulator(parts, Expression.bare_column(options.value), function(random) return random:normal() end)
  return Term.new(parts)
end

---Independent Student-t measurements, with gradients: like `normal`, but tolerant of outliers.
---@param options vela.StudentOptions
---@return vela.Term
function likelihoods.student_t(options)
  local parts = begin("student_t", options, { "value", "mean", "sigma", "nu" })
  local nu, score = parts.nu, (parts.value - parts.mean) / parts.sigma
  local log_height = Expression.apply("log_gamma", (nu + 1) / 2) - Expression.apply("log_gamma", nu / 2)
    - log(math.pi * nu) / 2
  parts.pointwise = log_height - log(parts.sigma) - (nu + 1) / 2 * Expression.apply("log1p", score ^ 2 / nu)
  parts.log_likelihood = Expression.sum(parts.pointwise)
  parts.simulate = simulator(parts, Expression.bare_column(options.value), function(random, degrees)
    return random:normal() / math.sqrt(2 * random:gamma(degrees / 2) / degrees)
  end)
  return Term.new(parts)
end

---@class vela.DensityOptions
---@field data vela.Table
---@field log_density vela.Expression ln of each row's density, normalised if the evidence is wanted
---@field of string[] the columns whose distribution that is

---Any density of independent rows that an expression can state, with gradients.
---@param options vela.DensityOptions
---@return vela.Term
function likelihoods.density(options)
  options = check.options(options, { "data", "log_density", "of" }, "density")
  local data = Term.check_data(options.data, "density")
  local pointwise = binding.to(data)(options.log_density, "log_density")
  if pointwise.length ~= #data then fail("density has data, but uses none of its columns") end
  if type(options.of) ~= "table" or #options.of == 0 then
    fail('density needs the columns that it is of: of = { "x1" }')
  end
  for _, name in ipairs(options.of) do data:column(name) end
  return Term.new { label = "density", data = data, pointwise = pointwise, log_likelihood = Expression.sum(pointwise),
    observables = list.join(options.of), with_data = simulate.rebuilder(likelihoods.density, options) }
end

---@class vela.CustomOptions
---@field parameters vela.Parameter[] those that the function uses
---@field log_likelihood fun(values: table<string, number>): number gives ln L; `-math.huge` rejects the point
---@field data? vela.Table the table that it describes, for the provenance and the marks

---Any likelihood, as a plain Lua function of the parameters' values. It has no gradient, so a model
---that holds one is sampled by the ensemble sampler.
---@param options vela.CustomOptions
---@return vela.Term
function likelihoods.custom(options)
  options = check.options(options, { "parameters", "log_likelihood", "data" }, "custom")
  if type(options.log_likelihood) ~= "function" then
    fail("log_likelihood of custom must be a function, not %s", check.describe(options.log_likelihood))
  end
  local parameters = type(options.parameters) == "table" and options.parameters or {}
  if #parameters == 0 or #list.filter(parameters,
    function(p) return Expression.is(p) and p.prior end) < #parameters then
    fail("parameters of custom must be a list of what vela.parameter makes")
  end
  return Term.new { label = "custom", log_likelihood = 0, call = options.log_likelihood,
    parameters = list.join(parameters), data = options.data and Term.check_data(options.data, "custom") }
end

return likelihoods
