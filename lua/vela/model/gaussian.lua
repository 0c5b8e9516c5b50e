-- A Gaussian with a fixed covariance, factorised once; and the refusal of a matrix that is no covariance.

local Expression = require "vela.model.expression"
local Matrix = require "vela.table.matrix"
local Table = require "vela.table.table"
local check = require "vela.base.check"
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
---@field ln_det number of the covariance; of its absolute value, if that is indefinite
---@field marks string[]
local Gaussian = {}
Gaussian.__index = Gaussian

---@param given any a matrix or its rows
---@param size integer? that it must have
---@return vela.Matrix covariance a copy, checked as a table's is
function Gaussian.covariance_of(given, size)
  if type(given) == "table" and not getmetatable(given) then given = matrices.from(given) end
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
    for name, share in pairs(shares) do found[name] = found[name] or share >= largest / 10 or nil end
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
    self.marks, self._precision, self.ln_det = { marks.INVALID }, linalg.invert_indefinite(covariance)
    return self
  end
  for i = 1, covariance:size() do self.ln_det = self.ln_det + 2 * math.log(self.lower:get(i, i)) end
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

Expression._operations.chi2 = { internal = true, lower = function(args, self)
  return self.lower and projection(args[1], self.lower)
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

---@param value vela.Expression what was measured
---@param mean vela.Expression what is expected of it; one of the two has a value a row
---@return vela.Factor
function Gaussian:factor(value, mean)
  local chi2 = self:chi2(value - mean)
  return { chi2 = chi2, log_likelihood = self:log_likelihood(chi2), ln_det = self.ln_det, marks = self.marks,
    state = { gaussian = self, mean = mean } }
end

---Redraws the column that such a factor describes.
---@param term vela.Term
---@param name string that column
---@param evaluate vela.Evaluate
---@param random vela.core.Random
---@return vela.Table
function Gaussian.mock(term, name, evaluate, random)
  local state = term.state
  local lower = state.gaussian.lower or fail "an indefinite covariance cannot be simulated"
  local normals, mean = list.map(list.numbers(term.size), function() return random:normal() end), evaluate(state.mean)
  return term.data:with {
    [name] = list.map(linalg.times(lower, normals), function(noise, i) return mean(i) + noise end),
  }
end

return Gaussian
