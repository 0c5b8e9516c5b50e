-- A Gaussian with a fixed covariance, factorised once; and the refusal of a matrix that is no covariance.

local Expression = require "vela.model.expression"
local Matrix = require "vela.table.matrix"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local matrices = require "vela.core.matrix"
local projection = require "vela.model.projection"

---@class (private) vela.Gaussian
---@field covariance vela.Matrix
---@field lower vela.Matrix? its Cholesky factor, unless it is indefinite
---@field _precision vela.Matrix?
---@field errors? vela.Expression of the rows, if they are fitted
---@field ln_det vela.Value of the covariance; of its absolute value, if that is indefinite
---@field marks string[]
local Gaussian = {}
Gaussian.__index = Gaussian

---@param given any a matrix or its rows
---@param size integer? that it must have
---@return vela.Matrix covariance a copy, checked as a table's is
function Gaussian.covariance_of(given, size)
  if list.is_plain(given) then given = matrices.from(given) end
  local height, width = check.instance(given, Matrix, "the covariance"):size()
  size = size or math.max(height, 1)
  if height ~= size or width ~= size then
    fail("the covariance is %d × %d, but there are %d values", height, width, size)
  end
  return Table.new({ "row" }, { row = list.numbers(size) }):with_covariance(given):covariance() --[[@as vela.Matrix]]
end

---@param defects { direction: vela.Column }[]
---@param names string[] of the rows
---@return string[] names those that carry at least a tenth as much of some direction as its largest part
local function culprits(defects, names)
  local found = {}
  for _, defect in ipairs(defects) do
    local shares, largest = {}, 0
    for i, name in ipairs(names) do
      shares[name] = (shares[name] or 0) + defect.direction[i] ^ 2
      largest = math.max(largest, shares[name])
    end
    for name, share in pairs(shares) do
      if share >= largest / 10 then found[name] = true end
    end
  end
  return list.keys(found)
end

---Returns only if the covariance, which is not positive definite, is to be used all the same.
---@param covariance vela.Matrix
---@param names string[] of the rows
---@param allowed boolean?
---@param advice string?
function Gaussian.refuse(covariance, names, allowed, advice)
  local defects = linalg.defects(covariance)
  local singular = list.filter(defects, function(defect) return defect.singular end)
  if #singular > 0 then
    fail("the covariance is singular: a combination of %s has no variance; is a row there twice?",
      list.some(culprits(singular, names)))
  elseif not allowed then
    fail("the covariance is not positive definite: it gives a negative variance to %s of %s%s",
      #defects == 1 and "a combination" or #defects .. " combinations", list.some(culprits(defects, names)),
      advice and ". " .. advice or "")
  end
end

-- Mocks and cuts of columns share their table's covariance, which never changes.
local factorised = setmetatable({}, { __mode = "k" }) ---@type table<vela.Matrix, vela.Gaussian>

---@param covariance vela.Matrix a table's
---@param names string[] of the rows
---@param allow_indefinite boolean?
---@param advice string? what to do about an indefinite matrix
---@return vela.Gaussian
function Gaussian.new(covariance, names, allow_indefinite, advice)
  if factorised[covariance] then return factorised[covariance] end
  local self = setmetatable({ covariance = covariance, lower = linalg.cholesky(covariance), ln_det = 0, marks = {} },
    Gaussian)
  if not self.lower then
    Gaussian.refuse(covariance, names, allow_indefinite, advice)
    self.marks = { marks.INVALID }
    self._precision, self.ln_det = linalg.invert_indefinite(covariance)
    return self
  end
  self.ln_det = 2 * Matrix._ln_det(self.lower)
  factorised[covariance] = self
  return self
end

---@return vela.Matrix inverse of the covariance
function Gaussian:precision()
  self._precision = self._precision or linalg.invert(self.covariance)
  return self._precision
end

---@param values vela.Column|number[]
---@return vela.Column weighted by the inverse of the covariance
function Gaussian:weigh(values)
  return self.lower and linalg.solve_factored(self.lower, values) or linalg.times(self:precision(), values)
end

Expression.operations.chi2 = { internal = true, lower = function(args, self)
  return self.lower and projection.chi2(args[1], self.lower)
    or Expression.node(linalg.quadratic_node(self:precision()), args)
end }

---@param residuals vela.Expression
---@return vela.Expression
function Gaussian:chi2(residuals) return Expression.make("chi2", { residuals }, self) end

---@generic T
---@param chi2 T a number or an expression
---@return T
function Gaussian:log_likelihood(chi2)
  return -0.5 * (chi2 + (self.ln_det + self.covariance:size() * math.log(2 * math.pi)))
end

---@param residuals vela.Expression one a row
---@param observed vela.Expression what was measured, unbound
---@return vela.Expression log_likelihood
---@return vela.Units
function Gaussian:term(residuals, observed)
  local chi2 = self:chi2(residuals)
  local function scores() return residuals / Expression.of(self.errors or self.covariance:_errors()) end
  return self:log_likelihood(chi2),
    { observed = { observed }, count = self.covariance:size(), chi2 = chi2, scores = scores, ln_det = self.ln_det }
end

---@param noise vela.Column independent, and standard normal
---@param _ function gives the true value of an expression, for a fitted covariance
---@return vela.Column noise with this covariance
function Gaussian:correlated(noise, _)
  return linalg.times_lower(self.lower or fail "an indefinite covariance cannot be simulated", noise)
end

---Generalised least squares.
---@param design vela.Column[] what each coefficient multiplies
---@param values vela.Column
---@return vela.Column? coefficients nil if χ² has no minimum
---@return vela.Matrix covariance of those
---@return vela.Column parts of χ², row by row
function Gaussian:fit(design, values)
  local weighted = list.map(design, function(term) return self:weigh(term) end)
  local covariance = linalg.invert(linalg.cross(matrices.from(weighted), matrices.from(design)))
  if not covariance then return nil, self.covariance, values end
  local coefficients = linalg.times(covariance, list.map(weighted, function(term) return (term * values):sum() end))
  local residuals = values - list.sum(design, function(term, k) return term * coefficients[k] end)
  return coefficients, covariance, residuals * self:weigh(residuals)
end

---The `mock` of a kind whose state has a `mean`, the `column` that is measured, and a `gaussian` or a `sigma`.
---@param state { mean: vela.Value, column: string?, gaussian: vela.Gaussian?, sigma: vela.Value?, nu: vela.Value? }
---@param mock vela.Mock
---@return vela.Table? table none if what is measured is no plain column
function Gaussian.mock(state, mock)
  if not state.column then return nil end
  local random, nu = mock.random, state.nu and mock.evaluate(state.nu)
  local noise = nu and column.new(list.map(mock.rows, function(row)
    return random:normal() / math.sqrt(2 * random:gamma(nu(row) / 2) / nu(row))
  end)) or random:normals(#mock.rows)
  if state.gaussian then noise = state.gaussian:correlated(noise, mock.evaluate) end
  return mock.template:with { [state.column] = mock.at_rows(state.mean) + mock.at_rows(state.sigma or 1) * noise }
end

return Gaussian
