-- Reading the rows of a ladder, which are in the columns of the Pantheon+ release.

local Gaussian = require "vela.model.gaussian"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local rows = {}

---@param data any
---@param owner string the function that takes it
---@return vela.Table ladder with rows and a covariance
function rows.check(data, owner)
  check.instance(data, Table, "the data of " .. owner)
  if #data == 0 then fail("the data of %s have no rows", owner) end
  if not data:covariance() then
    fail("%s needs a table with a covariance, such as vela.data.pantheon_plus():ladder()", owner)
  end
  return data
end

---@param data vela.Table
---@return string[] names of each row's supernova
function rows.names(data) return data:column(data:has "name" and "name" or "CID"):list() end

---@param ladder vela.Table
---@param indefinite any the user's option
---@return vela.Gaussian
function rows.gaussian(ladder, indefinite)
  if indefinite ~= nil and indefinite ~= "allow" and indefinite ~= "refuse" then
    fail('indefinite must be "refuse" or "allow", not %s', check.describe(indefinite))
  end
  local advice = ladder.meta.siblings_repaired and "It is so even after :repair_siblings()"
    or "The release counts the Cepheid variance of siblings twice: call :repair_siblings() on the ladder"
  return Gaussian.new(ladder:covariance() --[[@as vela.Matrix]], rows.names(ladder), indefinite == "allow", advice)
end

---@param data vela.Table
---@param column string
---@param row integer
---@return number value neither missing nor infinite
function rows.number(data, column, row)
  local value = data:column(column)[row]
  if not check.is_finite(value) then
    fail("%s of %s is %s", column, rows.names(data)[row], value == nil and "missing" or check.describe(value))
  end
  return value
end

---@param data vela.Table
---@return vela.Column m_b_corr with a number in every row
function rows.magnitudes(data)
  for i = 1, #data do rows.number(data, "m_b_corr", i) end
  return data:column "m_b_corr"
end

---@param data vela.Table
---@param column string of 0 and 1, or of booleans
---@return boolean[]
function rows.flags(data, column)
  local values, flags = data:column(column), {}
  for i = 1, #data do
    local value = values[i]
    if value ~= 0 and value ~= 1 and type(value) ~= "boolean" then
      fail("%s of %s must be 0 or 1, not %s", column, rows.names(data)[i], check.describe(value))
    end
    flags[i] = value == 1 or value == true
  end
  return flags
end

---@param data vela.Table
---@return integer[] calibrators row numbers
---@return integer[] flow all the others
function rows.rungs(data)
  local calibrators, flow = {}, {}
  for i, is_calibrator in ipairs(rows.flags(data, "IS_CALIBRATOR")) do
    table.insert(is_calibrator and calibrators or flow, i)
  end
  return calibrators, flow
end

---@param data vela.Table
---@return { name: string, rows: integer[] }[] supernovae in the order of their first rows
function rows.supernovae(data)
  local names = rows.names(data)
  local groups = list.grouped(list.numbers(#data), function(row) return names[row] end)
  return list.map(groups, function(group) return { name = names[group[1]], rows = group } end)
end

---@param data vela.Table
---@param test fun(row: table): any as `Table:where` takes it
---@param what string the option that gave `test`
---@return table<integer, any> passed true-ish at the numbers of the rows that pass
function rows.passing(data, test, what)
  if type(test) ~= "function" then fail("%s must be a function of a row, not %s", what, check.describe(test)) end
  local numbers = list.numbers(#data)
  return list.positions(data:without_covariance():with { _number = numbers }:where(test):column "_number")
end

---@param data vela.Table
---@param where fun(row: table): any
---@return { name: string, rows: integer[] }[] supernovae those whose every row passes
function rows.chosen(data, where)
  local passed = rows.passing(data, where, "where")
  return list.filter(rows.supernovae(data), function(supernova)
    return not list.find(supernova.rows, function(i) return not passed[i] end)
  end)
end

return rows
