-- Any table of supernovae as the points of a Hubble diagram.

local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local columns = require "vela.sn.diagram.columns"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local text = require "vela.plot.text"
local tripp_variance = require "vela.sn.tripp_variance"

local standardised = {}

local NAMES = { "z", "z_hel", "m", "error", "calibrator" }

---@param data vela.Table
---@param names table<string, string>
---@return vela.Table points with its covariance, unless a column gives the errors
local function renamed(data, names)
  local own = { calibrator = data:has "IS_CALIBRATOR" and data:column "IS_CALIBRATOR" or list.filled(#data, 0) }
  for new, old in pairs(names) do own[new] = data:column(old) end
  local covariance = not own.error and data:covariance()
  if covariance then own.error = covariance:_errors() end
  local points = Table.new(NAMES, own, { marks = data.marks })
  return covariance and points:with_covariance(covariance) or points
end

---@param data vela.Table
---@param options { alpha: number?, beta: number? }
---@param found? vela.DiagramColumns those that a likelihood used
---@return vela.Table points `z z_hel m error calibrator`
---@return vela.Text? formula of m; none if it is a distance modulus
function standardised.of(data, options, found)
  if data:has "var_mB" and not found then
    local a, b = check.number(options.alpha or 0.14, "alpha"), check.number(options.beta or 3, "beta")
    return data:without_covariance():with {
      m = function(sn) return sn.mB + a * sn.x1 - b * sn.c end,
      error = function(sn) return math.sqrt(tripp_variance(sn, a, b)) end,
    }, text.symbol "mB" .. (" + %.3g "):format(a) .. text.symbol "x1" .. (" − %.3g "):format(b) .. text.symbol "c"
  elseif not (found or columns.are_in(data)) then
    fail "plot.hubble needs a table from :supernovae(), or one with a column mu or m_b_corr"
  elseif options.alpha or options.beta then
    fail "this table is standardised already, so alpha and beta do not apply"
  elseif data:has "m_b_corr_err_DIAG" and not (found or data.meta.diagram) then
    return renamed(data, { z = "zHD", z_hel = "zHEL", m = "m_b_corr", error = "m_b_corr_err_DIAG" }), "m_b_corr"
  end
  found = found or columns.of(data, {}, "plot.hubble")
  if found.sigma and type(found.sigma) ~= "string" then fail "plot.hubble needs a diagram's errors in a column" end
  return renamed(data, { z = found.z, z_hel = found.z_hel, m = found.value, error = found.sigma }),
    found.value:lower() ~= "mu" and found.value or nil
end

---@param points vela.Table
---@return vela.Column weights of the offset that centres the residuals, which sum to 1
function standardised.weights(points)
  local weights = 1 / points:column "error" ^ 2
  return weights / weights:sum()
end

---@param points vela.Table
---@param weights vela.Column
---@return vela.Column covariances of each point with that weighted sum of them all
local function covariances_with(points, weights)
  local covariance = points:covariance()
  return covariance and linalg.times(covariance, weights) or weights * points:column "error" ^ 2
end

---@param variances vela.Column
---@return vela.Column
local function roots(variances) return variances:map(function(variance) return math.max(variance, 0) ^ 0.5 end) end

---@param points vela.Table
---@param centring vela.Column the weights of an offset
---@return vela.Column errors of the residuals, which lose with it what all the points share
function standardised.errors(points, centring)
  local shared = covariances_with(points, centring)
  return roots(points:column "error" ^ 2 - 2 * shared + (centring * shared):sum())
end

---Weighted means in bins that are even in ln z.
---@param points vela.Table with `residual`
---@param count integer
---@param centring vela.Column the weights of the offset that the residuals have lost
---@return vela.Table bins `z residual error`
function standardised.binned(points, count, centring)
  local z, bins = points:column "z", { z = {}, residual = {}, error = {} }
  local places = (z / z:min()):map(math.log) * (count * (1 - 1e-12) / math.log(z:max() / z:min() + 1e-12))
  for bin = 0, count - 1 do
    local weights = places:map(function(place) return place // 1 == bin and 1 or 0 end) * standardised.weights(points)
    if weights:sum() > 0 then
      weights = weights / weights:sum()
      table.insert(bins.z, (weights * z):sum())
      table.insert(bins.residual, (weights * points:column "residual"):sum())
      table.insert(bins.error, ((weights - centring) * covariances_with(points, weights - centring)):sum())
    end
  end
  bins.error = roots(column.new(bins.error))
  return Table.new({ "z", "residual", "error" }, bins)
end

return standardised
