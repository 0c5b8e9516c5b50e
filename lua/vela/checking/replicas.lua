-- A term's table beside its mocks, each with a column of residuals. Those are measured from a few more mocks that count
-- for nothing else, so that the data are one more mock if the model is true, and no mock need be kept.

local column = require "vela.core.column"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"

---@class (private) vela.Replicas
---@field label string
---@field observed vela.Table
---@field mocks vela.Table[] the first of them, for the plot
---@field columns string[] those whose distributions are checked
---@field covariates string[] the observables besides the one that the residuals are of
---@field observables string[]
---@field means vela.Column[] of each of those, row by row
---@field slopes number[]|vela.Column of the first on each covariate
local Replicas = {}
Replicas.__index = Replicas

local MOST_KEPT_ROWS, FEWEST_KEPT = 500000, 40

---@param values vela.Column
---@param means vela.Column
---@return vela.Column deviations zero where a value is missing
local function deviations_of(values, means)
  local deviations = values - means
  if deviations:count() == #deviations then return deviations end
  return column.new(list.map(deviations, function(deviation) return deviation or 0 end))
end

---The straight lines in the covariates that all the tables share are taken out, as the Tripp formula does.
---@param pooled vela.Column[] the deviations of each observable, in all the tables
---@return vela.Column slopes
local function slopes_of(pooled)
  local covariates = list.slice(pooled, 2)
  local function moments(values) return list.map(covariates, function(other) return (values * other):sum() end) end
  return linalg.solve(matrix.from(list.map(covariates, moments)), moments(pooled[1]))
end

---@param label string
---@param term vela.Term
---@param references vela.Table[] mocks
---@return vela.Replicas
function Replicas.new(label, term, references)
  local observables = list.filter(term:observables(), function(name) return references[1]:column(name):count() > 0 end)
  local self = setmetatable({ label = label, observables = observables, mocks = {}, slopes = {},
    covariates = list.slice(observables, 2) }, Replicas)
  self.columns = list.join(self.covariates, { "residual" })
  self.means = list.map(observables, function(name)
    return list.sum(references, function(rows) return rows:column(name) end) / #references
  end)
  if self.covariates[1] and #term.data > 1 then
    self.slopes = slopes_of(list.map(observables, function(name, k)
      return column.concat(list.map(references, function(rows)
        local deviations = deviations_of(rows:column(name), self.means[k])
        return deviations - deviations:mean()
      end))
    end))
  end
  self.observed = self:with_residuals(term.data --[[@as vela.Table]])
  return self
end

---@param rows vela.Table
---@return vela.Table
function Replicas:with_residuals(rows)
  local residuals = rows:column(self.observables[1]) - self.means[1]
  for k = 1, #self.slopes do
    residuals = residuals - self.slopes[k] * deviations_of(rows:column(self.covariates[k]), self.means[k + 1])
  end
  return rows:with { residual = residuals }
end

---@param mock vela.Table
---@return vela.Table mock with its residuals
function Replicas:add(mock)
  mock = self:with_residuals(mock)
  if #self.mocks < math.max(FEWEST_KEPT, MOST_KEPT_ROWS / #mock) then
    table.insert(self.mocks, mock:select(self.columns))
  end
  return mock
end

return Replicas
