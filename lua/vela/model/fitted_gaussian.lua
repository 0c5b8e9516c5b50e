-- A Gaussian whose covariance holds parameters. With one free term it is decomposed once, and a gradient then costs no
-- more than a product with the matrix. With more, each gradient factorises it.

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
    local scaled = column.new(list.generate(#noise, evaluate(spectrum))) ^ 0.5 * noise
    return linalg.times(own.base, linalg.times(own.transposed, scaled))
  end
  return setmetatable(self, Gaussian) --[[@as vela.FittedGaussian]]
end

---@param parts vela.ScaledMatrix[]
---@param diagonal vela.Value is added to theirs
---@param binder vela.Binder
---@return vela.FittedGaussian
local function factorising(parts, diagonal, binder)
  local n = parts[1].matrix:size()
  local places = list.generate(n, function(i) return (i - 1) * n + i end)
  local entries = vector.scatter(vector.filled(diagonal, n), places, n * n) + list.sum(parts, function(part)
    return part.scale * Expression.of(list.generate(n * n, function(k)
      return part.matrix:get((k - 1) // n + 1, (k - 1) % n + 1)
    end))
  end)
  local self = { covariance = parts[1].matrix, errors = functions.sqrt(vector.gather(entries, places)), marks = {} }
  function self.product(a, b)
    local solved = Expression.node(linalg.solver_node(), { a, entries }, n + 1)
    self.ln_det = vector.slice(solved, n + 1) -- any solution gives it, and so it needs none of its own
    return functions.sum(vector.slice(solved, 1, n) * b)
  end
  function self.chi2(_, residuals)
    local squares = self.product(residuals, residuals)
    binder:limit(Expression.apply("min", Expression.finite_margin(self.ln_det), 0),
      "the covariance is not positive definite: its determinant's logarithm", 0)
    return projection.guarded(squares, residuals)
  end
  function self.correlated(_, noise, evaluate)
    local entry = evaluate(entries)
    local sum = Matrix._tabulate(n, function(i, j) return entry((i - 1) * n + j) end)
    return linalg.times_lower(assert(linalg.cholesky(sum)), noise)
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
  local parts = list.map(given.parts, function(part) return { scale = part.scale, matrix = checked(part.matrix) } end)
  return parts[3] and factorising(parts, 0, binder) or new(parts[1].matrix, parts[2].scale, parts[2].matrix, binder)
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
    return factorising({ { scale = 1, matrix = covariance } }, each ^ 2, binder)
  end
  return new(covariance, values:at(1) ^ 2, Matrix._diagonal(squares(1)), binder)
end

return fitted
