-- A term's table beside its mocks, each with a column of residuals.
-- Every step treats the data and the mocks alike, so that the data are one more mock if the model is true.

local column = require "vela.core.column"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"

---@class (private) vela.Replicas
---@field label string
---@field observed vela.Table
---@field mocks vela.Table[]
---@field columns string[] those whose distributions are checked
---@field covariates string[] the observables besides the one that the residuals are of

---@param tables vela.Table[]
---@param name string
---@return vela.Column[] deviations of each table from the mean of all, row by row
local function deviations(tables, name)
  local sum = tables[1]:column(name) * 0
  for _, rows in ipairs(tables) do sum = sum + rows:column(name) end
  return list.map(tables, function(rows) return rows:column(name) - sum / #tables end)
end

---Takes out the straight lines in the covariates that all the tables share, as the Tripp formula does.
---@param tables vela.Table[]
---@param name string
---@param covariates string[]
---@return vela.Column[]
local function residuals_of(tables, name, covariates)
  local residuals = deviations(tables, name)
  if #covariates == 0 or #tables[1] == 1 then return residuals end
  local function pooled(parts) return column.concat(list.map(parts, function(part) return part - part:mean() end)) end
  local each = list.map(covariates, function(covariate) return deviations(tables, covariate) end)
  local all = list.map(each, pooled)
  local function moments(values) return list.map(all, function(other) return (values * other):sum() end) end
  local slopes = linalg.solve(matrix.from(list.map(all, moments)), moments(pooled(residuals)))
  return list.map(residuals, function(residual, i)
    for k, parts in ipairs(each) do residual = residual - slopes[k] * parts[i] end
    return residual
  end)
end

---@param label string
---@param term vela.Term
---@param mocks vela.Table[]
---@return vela.Replicas
local function replicas(label, term, mocks)
  local tables, covariates = list.join({ term.data }, mocks), list.join(term.observables)
  local residuals = residuals_of(tables, table.remove(covariates, 1), covariates)
  tables = list.map(tables, function(rows, i) return rows:with { residual = residuals[i] } end)
  return { label = label, observed = table.remove(tables, 1), mocks = tables, covariates = covariates,
    columns = list.join(covariates, { "residual" }) }
end

return replicas
