-- A Gaussian with a fixed covariance, inverted once; and the refusal of a matrix that is no covariance.

local Expression = require "vela.model.expression"
local Term = require "vela.model.term"
local check = require "vela.base.check"
local digest = require "vela.core.digest"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local rows = require "vela.sn.ladder.rows"

---@class (private) vela.Gaussian
---@field covariance vela.Matrix
---@field precision vela.Matrix its inverse
---@field ln_det number of the covariance; of its absolute value, if that is indefinite
---@field marks string[]
local Gaussian = {}
Gaussian.__index = Gaussian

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
local function refuse(covariance, names, allowed, advice)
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

---@param covariance vela.Matrix
---@param names string[] of the rows
---@param allow_indefinite boolean?
---@param advice string? what to do about an indefinite matrix
---@return vela.Gaussian
function Gaussian.new(covariance, names, allow_indefinite, advice)
  local gaussian = setmetatable({ covariance = covariance, marks = {} }, Gaussian)
  local precision, ln_det = linalg.invert(covariance)
  if not precision then
    refuse(covariance, names, allow_indefinite, advice)
    gaussian.marks, precision, ln_det = { marks.INVALID }, linalg.invert_indefinite(covariance)
  end
  gaussian.precision, gaussian.ln_det = precision, ln_det
  return gaussian
end

---@param ladder vela.Table
---@param indefinite any the user's option
---@return vela.Gaussian
function Gaussian.of_ladder(ladder, indefinite)
  if indefinite ~= nil and indefinite ~= "allow" and indefinite ~= "refuse" then
    fail('indefinite must be "refuse" or "allow", not %s', check.describe(indefinite))
  end
  local advice = ladder.meta.siblings_repaired and "It is so even after :repair_siblings()"
    or "The release counts the Cepheid variance of siblings twice: call :repair_siblings() on the ladder"
  return Gaussian.new(ladder:covariance() --[[@as vela.Matrix]], rows.names(ladder), indefinite == "allow", advice)
end

---@generic T
---@param chi2 T a number or an expression
---@return T
function Gaussian:log_likelihood(chi2)
  return -0.5 * (chi2 + (self.ln_det + self.precision:size() * math.log(2 * math.pi)))
end

---Lets `model:simulate` redraw the column that a term describes.
---@param gaussian vela.Gaussian
---@param data vela.Table
---@param name string that column
---@param mean vela.Expression
local function simulator(gaussian, data, name, mean)
  return function(evaluate, random, size)
    if size then fail "a term with a covariance is simulated at its own rows: leave out `size`" end
    local factor = linalg.cholesky(gaussian.covariance)
    if not factor then return fail "an indefinite covariance cannot be simulated" end
    local normals, mean_of = {}, evaluate(mean)
    for i = 1, #data do normals[i] = random:normal() end
    local values = list.map(linalg.times(factor, normals), function(noise, i) return mean_of(i) + noise end)
    return data:with { [name] = values }
  end
end

---@param value vela.Expression what was measured
---@param mean vela.Expression what is expected of it; one of the two has a value a row
---@param fields table the term's other fields
---@param column string? the column of its data that `value` is
---@return vela.Term
function Gaussian:term(value, mean, fields, column)
  -- A model's checksum sees a node's label, but not its matrix.
  local label = fields.data and fields.data:covariance() == self.covariance and "chi2"
    or "chi2 " .. digest.sha256(self.covariance:pack())
  fields.chi2 = Expression.node {
    label = label, node = linalg.quadratic_node(self.precision), inputs = { value - mean },
  }
  fields.log_likelihood, fields.ln_det = self:log_likelihood(fields.chi2), self.ln_det
  fields.size, fields.marks = self.precision:size(), marks.union(fields.marks, self.marks)
  fields.simulate = column and simulator(self, fields.data, column, mean)
  return Term.new(fields)
end

return Gaussian
