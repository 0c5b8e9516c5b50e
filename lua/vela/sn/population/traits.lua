-- The density of the hosts' measured traits under a mixture, and what they say of each supernova's population.

local Binder = require "vela.model.binder"
local Expression = require "vela.model.expression"
local HostPopulation = require("vela.sn.population.host").HostPopulation
local binding = require "vela.model.binding"
local column = require "vela.core.column"
local densities = require "vela.model.densities"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local list = require "vela.base.list"

local traits = {}

---One population's Gaussian in the measured traits. Its covariance is L diag(variances) L′, with ones on L's diagonal.
---@class (private) vela.TraitGaussian
---@field means vela.Value[]
---@field lower vela.Value[][] the rows of L, before its diagonal
---@field variances vela.Value[]

---@class (private) vela.Traits
---@field names string[]
---@field gaussians vela.TraitGaussian[] by component
---@field shares vela.Expression[] the components' weights before selection, given each row's host
---@field log_density vela.Expression of each row's host

---@param populations vela.Population[]
---@return string[] names of the traits that the hosts of them all have
function traits.names(populations)
  local function names_of(population) return population.host and population.host._traits or {} end
  local function said(population) return population.host and table.concat(names_of(population), ", ") or "none" end
  local first = populations[1]
  local odd = list.find(populations, function(other) return not list.equal(names_of(first), names_of(other)) end)
  if odd then
    fail("the populations of a mixture need hosts with the same traits, but %s has %s, and %s has %s", first.name,
      said(first), odd.name, said(odd))
  end
  return names_of(first)
end

---A trait that is missing is made a standard normal, found at zero and apart from the others. That integrates it out.
---@param name string
---@param binder vela.Binder
---@return { value: vela.Expression, is_known: vela.Value, noise: vela.Expression } trait noise is a variance
local function measured(name, binder)
  local data, error_name = binder:rows(), name .. "_err"
  local values = data:column(name)
  if not data:has(error_name) then
    fail('the table has no column "%s" with the errors of %s: add it with :with, as 0 if they are exact',
      error_name, name)
  end
  local errors, filler = data:column(error_name), values:kind() == "text" and "" or 1
  local noises = column.new(list.map(values, function(value, row)
    local error = value == nil and 1 or errors[row]
    if type(error) == "number" and error >= 0 and error < math.huge then return error ^ 2 end
    return fail("%s has a value of %s, but its %s is %s: give it an error, or make the trait missing too",
      binding.row_name(data, row), name, error_name, error or "missing")
  end))
  binder.columns[name], binder.columns[error_name] = true, true
  local filled = data:with { [name] = list.map(values, function(value) return value == nil and filler or value end) }
    :with_meta { placeholders = data.meta.placeholders }
  return { value = Binder.new(binder.owner, filled):column(name), noise = Expression.of(noises),
    is_known = values:count() == #data and 1
      or Expression.of(list.map(values, function(value) return value == nil and 0 or 1 end)) }
end

---@param size integer
---@param entry fun(i: integer, j: integer): vela.Value of a symmetric matrix, for j up to i
---@return vela.Value[][] lower as in a `vela.TraitGaussian`
---@return vela.Value[] variances
local function factorised(size, entry)
  local lower, variances = {}, {}
  for i = 1, size do
    lower[i] = {}
    for j = 1, i do
      local rest = entry(i, j) - list.sum(lower[i], function(own, k) return own * lower[j][k] * variances[k] end)
      if j < i then lower[i][j] = rest / variances[j] else variances[i] = rest end
    end
  end
  return lower, variances
end

---@param component table<string, any> with the bound slots of its host
---@param names string[]
---@param seen table[] as `measured` gives them
---@param binder vela.Binder
---@return vela.TraitGaussian
local function gaussian_of(component, names, seen, binder)
  local function slot(name) return component["host." .. name] end
  local function correlation(i, j) return i == j and 1 or slot(HostPopulation._rho(names, i, j)) end
  local _, pivots = factorised(#names, correlation)
  for i = 3, #names do binder:limit(pivots[i], "the determinant of the correlations of " .. component.host.name, 0) end
  local sigmas = list.map(names, function(name, i) return seen[i].is_known * slot("sigma_" .. name) end)
  local lower, variances = factorised(#names, function(i, j)
    if i ~= j then return correlation(i, j) * sigmas[i] * sigmas[j] end
    local what = ("sigma_%s and %s_err together"):format(names[i], names[i])
    return binder:check_width(sigmas[i] ^ 2 + seen[i].noise, what)
  end)
  return { means = list.map(names, slot), lower = lower, variances = variances }
end

---@param gaussian vela.TraitGaussian
---@param seen table[] as `measured` gives them
---@return vela.Expression chi2
---@return vela.Expression determinant
local function misfit(gaussian, seen)
  local residuals, chi2, determinant = {}, 0, 1 ---@type any[], any, any
  for i, trait in ipairs(seen) do
    residuals[i] = trait.is_known * (trait.value - gaussian.means[i])
      - list.sum(gaussian.lower[i], function(slope, j) return slope * residuals[j] end)
    chi2, determinant = chi2 + residuals[i] ^ 2 / gaussian.variances[i], determinant * gaussian.variances[i]
  end
  return chi2, determinant
end

---@param names string[]
---@param components table<string, any>[]
---@param binder vela.Binder
---@return vela.Traits
function traits.bind(names, components, binder)
  local seen = list.map(names, function(name) return measured(name, binder) end)
  local gaussians, chi2, determinants, least = {}, {}, {}, nil -- relative to the least χ², not all underflow
  for k, component in ipairs(components) do
    gaussians[k] = gaussian_of(component, names, seen, binder)
    chi2[k], determinants[k] = misfit(gaussians[k], seen)
    least = least and Expression.apply("min", least, chi2[k]) or chi2[k]
  end
  local parts = list.map(components, function(component, k)
    return component.weight * (functions.exp(0.5 * (least - chi2[k])) / functions.sqrt(determinants[k]))
  end)
  local total, count = list.sum(parts), list.sum(seen, function(trait) return trait.is_known end)
  return { names = names, gaussians = gaussians, shares = list.map(parts, function(part) return part / total end),
    log_density = functions.log(total) - 0.5 * least - count * densities.LOG_SQRT_TWO_PI }
end

---@param bound vela.Traits
---@param populations vela.Column the component of each mock supernova
---@param mock vela.Mock
---@return table<string, vela.Column> columns of their hosts' traits, missing where those of their rows are
function traits.draw(bound, populations, mock)
  local members = list.map(bound.gaussians, function(_, k) -- 1 where a supernova is of that population, else 0
    return column.new(list.generate(#bound.gaussians, function(other) return other == k and 1 or 0 end))
      :take(populations)
  end)
  local function own(value_in)
    return list.sum(bound.gaussians, function(gaussian, k) return members[k] * mock.at_rows(value_in(gaussian)) end)
  end
  local columns, residuals = {}, {}
  for i, name in ipairs(bound.names) do
    residuals[i] = own(function(gaussian) return gaussian.variances[i] end) ^ 0.5 * mock.random:normals(#populations)
    local values = own(function(gaussian) return gaussian.means[i] end) + residuals[i]
    for j = 1, i - 1 do values = values + own(function(gaussian) return gaussian.lower[i][j] end) * residuals[j] end
    columns[name] = values + 0 * mock.template:column(name)
  end
  return columns
end

return traits
