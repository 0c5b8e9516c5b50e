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
---@field has_light_curves boolean

---@param tables vela.Table[]
---@param name string
---@return vela.Column[] deviations of each table from the mean of all, row by row
local function deviations(tables, name)
  local sum = tables[1]:column(name) * 0
  for _, rows in ipairs(tables) do sum = sum + rows:column(name) end
  return list.map(tables, function(rows) return rows:column(name) - sum / #tables end)
end

---Takes out the straight lines in stretch and colour that all the tables share, as the Tripp formula does.
---@param tables vela.Table[]
---@return vela.Column[]
local function standardised(tables)
  local mB, x1, c = deviations(tables, "mB"), deviations(tables, "x1"), deviations(tables, "c")
  local function pooled(parts) return column.concat(list.map(parts, function(part) return part - part:mean() end)) end
  local all_x1, all_c = pooled(x1), pooled(c)
  local function moments(values) return { (values * all_x1):sum(), (values * all_c):sum() } end
  local slopes = #tables[1] == 1 and { 0, 0 }
    or linalg.solve(matrix.from { moments(all_x1), moments(all_c) }, moments(pooled(mB)))
  return list.map(tables, function(_, i) return mB[i] - slopes[1] * x1[i] - slopes[2] * c[i] end)
end

---@param label string
---@param term vela.Term
---@param mocks vela.Table[]
---@return vela.Replicas
local function replicas(label, term, mocks)
  local tables = list.join({ term.data }, mocks)
  local residuals = term.mixture and standardised(tables) or deviations(tables, term.observables[1])
  tables = list.map(tables, function(rows, i) return rows:with { residual = residuals[i] } end)
  return { label = label, observed = table.remove(tables, 1), mocks = tables, has_light_curves = term.mixture ~= nil,
    columns = term.mixture and { "x1", "c", "residual" } or { "residual" } }
end

return replicas
