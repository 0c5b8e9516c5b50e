-- A Gaussian whose covariance is a fixed matrix plus a free multiple of another. The two are decomposed once, and a
-- gradient then costs no more than a product with the matrix.

local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Matrix = require "vela.table.matrix"
local MatrixSum = require "vela.model.matrix_sum"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local digest = require "vela.core.digest"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local projection = require "vela.model.projection"
local vector = require "vela.model.vector"

---@class (private) vela.FittedGaussian: vela.Gaussian whose `covariance` is only the fixed part
---@field product fun(a: vela.Value, b: vela.Value): vela.Expression a′ C⁻¹ b

local fitted = {}

-- Mocks and profiles make a term again and again with the same matrices. Terms keep their entries alive.
local decompositions = setmetatable({}, { __mode = "v" })

---@param matrix vela.Matrix
---@param base vela.Matrix
---@return table? decomposition W makes the base 1 and the matrix diagonal; nil unless the base is positive definite
local function decomposed(matrix, base)
  local key = digest.sha256(matrix:pack()) .. digest.sha256(base:pack())
  local found = decompositions[key]
  local lower = not found and linalg.cholesky(base)
  if not lower then return found end
  local values, W = linalg.joint_spectrum(matrix, base)
  found = { values = values, W = W, transposed = linalg.transpose(W), base = base, ln_det = 2 * Matrix._ln_det(lower) }
  decompositions[key] = found
  return found
end

Expression.operations.whitened = { internal = true, lower = function(args, W)
  local slopes, values = projection.linear_form(args[1])
  return Expression.make("product", { values }, slopes and linalg.cross(W, slopes) or W)
end }

---@param fixed vela.Matrix
---@param scale vela.Expression
---@param matrix vela.Matrix that it multiplies
---@param binder vela.Binder which holds the sum positive definite
---@return vela.FittedGaussian
local function new(fixed, scale, matrix, binder)
  local about_fixed = decomposed(matrix, fixed)
  local own = about_fixed or decomposed(fixed, matrix) or fail "neither term of the covariance is positive definite"
  local spectrum = about_fixed and 1 + scale * own.values or scale + own.values
  binder:limit(spectrum, "the covariance is not positive definite: an eigenvalue", 0)
  local self = { covariance = fixed, ln_det = own.ln_det + functions.sum(functions.log(spectrum)), marks = {},
    errors = functions.sqrt(fixed:_errors() ^ 2 + scale * matrix:_errors() ^ 2) }
  local function whitened(values) return Expression.make("whitened", { values }, own.W) end
  function self.product(a, b)
    return functions.sum((a == b and whitened(a) ^ 2 or whitened(a) * whitened(b)) / spectrum)
  end
  function self.chi2(_, residuals) return projection.guarded(self.product(residuals, residuals), residuals) end
  function self.correlated(_, noise, evaluate)
    local scaled = column.new(list.generate(#noise, evaluate(spectrum))) ^ 0.5 * column.new(noise)
    return linalg.times(own.base, linalg.times(own.transposed, scaled))
  end
  return setmetatable(self, Gaussian) --[[@as vela.FittedGaussian]]
end

---@param given any a matrix, its rows, or a sum with parameters
---@param size integer
---@param binder vela.Binder
---@return vela.Gaussian
function fitted.gaussian(given, size, binder)
  local function checked(matrix) return Gaussian.covariance_of(matrix, size) end
  if getmetatable(given) ~= MatrixSum then return Gaussian.new(checked(given), binder:row_names(size)) end
  local fixed, free, another = table.unpack(given.parts)
  if another then fail "only one term of a covariance may hold parameters, as in C + A ^ 2 * V" end
  return new(checked(fixed.matrix), free.scale, checked(free.matrix), binder)
end

---@param covariance vela.Matrix of the binder's table
---@param scatter vela.Expression whose square is added to the diagonal
---@param binder vela.Binder
---@return vela.Gaussian
function fitted.with_scatter(covariance, scatter, binder)
  local n, each = #binder.data, vector.filled(scatter, #binder.data)
  if not each.varies then return fitted.gaussian(covariance + Matrix._diagonal(compile.column(each ^ 2)), n, binder) end
  local slopes, values = projection.linear_form(each)
  local function squares(k) return list.generate(n, function(i) return slopes and slopes:get(k, i) ^ 2 end) end
  if not slopes or values.length > 2 or list.sum(squares(2)) > 0 then
    fail "beside a covariance, a scatter must be one free value, or that times columns"
  end
  return new(covariance, values:at(1) ^ 2, Matrix._diagonal(squares(1)), binder)
end

return fitted
