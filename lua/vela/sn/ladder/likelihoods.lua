-- Gaussian likelihoods with a full covariance.

local Expression = require "vela.model.expression"
local Gaussian = require "vela.sn.ladder.gaussian"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local distances = require "vela.sn.ladder.distances"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local note = require "vela.base.note"
local rows = require "vela.sn.ladder.rows"
local simulate = require "vela.model.simulate"

local likelihoods = {}

---@class vela.LadderLikelihoodOptions
---@field data vela.Table a ladder: calibrators, the Hubble flow or both, with their covariance
---@field M_B vela.Value the absolute magnitude; it may depend on columns, as a mass step does
---@field H0? vela.Value in km/s/Mpc; needed with rows in the flow
---@field cosmology? vela.Cosmology flat ΛCDM with Ω_m = 0.315 unless given
---@field indefinite? "refuse"|"allow" "allow" evaluates an indefinite covariance, and marks all results as not valid

---The distance ladder with its full covariance: `m_b_corr` is Gaussian about M_B plus the Cepheid distance of a
---calibrator, or plus the cosmology's distance in the flow. The term's `ln_det` is that of the covariance.
---@param options vela.LadderLikelihoodOptions
---@return vela.Term
function likelihoods.ladder(options)
  options = check.options(options, { "data", "M_B", "H0", "cosmology", "indefinite" }, "ladder")
  local data = rows.check(options.data, "ladder")
  local bind = binding.to(data)
  local M_B, H0 = bind(options.M_B, "M_B of ladder"), options.H0 ~= nil and bind(options.H0, "H0 of ladder") or nil
  local rungs = distances(data, options.cosmology, H0, "ladder")
  if #rungs.flow == 0 and H0 and H0.varies then note "this ladder has only calibrators, so it does not measure H0" end
  return Gaussian.of_ladder(data, options.indefinite):term(Expression.of(rows.magnitudes(data)), M_B + rungs.moduli, {
    label = "ladder", data = data, observables = { "m_b_corr" }, marks = rungs.marks,
    M_B = { M_B }, H0 = #rungs.calibrators == 0 and H0 or nil,
    with_data = simulate.rebuilder(likelihoods.ladder, options),
  }, "m_b_corr")
end

---@class vela.MultivariateNormalOptions
---@field value vela.Value what was measured, such as `vela.column "mB"`; or a list of parameters, for an outside prior
---@field mean vela.Value what the model expects of it; a list may hold numbers and scalar expressions
---@field covariance? vela.Matrix|number[][] a fixed matrix; that of `data` unless given
---@field data? vela.Table gives the columns their values

---@param value any
---@param data vela.Table?
---@param what string
---@return vela.Expression
local function vector_of(value, data, what)
  if type(value) == "table" and not getmetatable(value) and #value > 0 then
    value = Expression.stack(list.map(value, function(item)
      item = Expression.of(item, "an item in the " .. what)
      if item.unbound or item.length > 1 then fail("each item in the %s must be a single value", what) end
      return item
    end))
  end
  local vector = data and binding.to(data)(value, what) or Expression.of(value, what)
  if vector.unbound then fail("%s uses a column, so it needs data", what) end
  return vector
end

---@param given any
---@param size integer
---@return vela.Matrix covariance a copy, checked as a table's is
local function own_covariance(given, size)
  if type(given) == "table" and not getmetatable(given) then given = require("vela.core.matrix").from(given) end
  local height, width = check.instance(given, require "vela.table.matrix", "the covariance"):size()
  if height ~= size or width ~= size then
    fail("the covariance is %d × %d, but there are %d values", height, width, size)
  end
  local numbers = {}
  for i = 1, size do numbers[i] = i end
  local carrier = require("vela.table.table").new({ "row" }, { row = numbers })
  return carrier:with_covariance(given):covariance() --[[@as vela.Matrix]]
end

---Correlated Gaussian measurements with a fixed covariance, with gradients. The term's `ln_det` is the covariance's.
---@param options vela.MultivariateNormalOptions
---@return vela.Term
function likelihoods.multivariate_normal(options)
  local label = "multivariate_normal"
  options = check.options(options, { "value", "mean", "covariance", "data" }, label)
  local data = options.data and Term.check_data(options.data, label)
  local value = vector_of(options.value, data, "value of " .. label)
  local mean = vector_of(options.mean, data, "mean of " .. label)
  local size = Expression.common_length { value, mean }
  if data and size ~= #data then fail("%s has data, but uses none of its columns", label) end
  local covariance = options.covariance and own_covariance(options.covariance, size) or data and data:covariance()
    or fail("%s needs a covariance, or data that carry one", label)
  local names = {}
  for i = 1, size do names[i] = data and binding.row_name(data, i) or "row " .. i end
  local given = options.value
  local column = Expression.bare_column(given)
  local observable = data and (column or Expression.formula(Expression.is(given) and given or value))
  return Gaussian.new(covariance, names):term(value, mean, {
    label = label, data = data, observables = data and { observable },
    with_data = data and simulate.rebuilder(likelihoods.multivariate_normal, options),
  }, column)
end

return likelihoods
