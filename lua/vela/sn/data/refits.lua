-- What the rest of `sn` must heed in a table of fitted light curves: the fits that failed, and the shifts of duplicates.

local Matrix = require "vela.table.matrix"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local subject = require "vela.base.subject"
local systematics = require "vela.sn.data.systematics"

local refits = {}

local PROBLEM = "FIT_PROBLEM"
local ENTRIES = { { 4, 7, 8 }, { 7, 5, 9 }, { 8, 9, 6 } } -- of a covariance, among the columns of a measurement

---@param t vela.Table
---@return string[] flawed each row that has a problem, by its name and the reason
local function flawed(t)
  local problems, found = t:has(PROBLEM) and t:column(PROBLEM) or {}, {}
  local names = t._columns[subject.name_column(t)] or {}
  for row = 1, #problems do
    found[#found + 1] = problems[row] and ("%s (%s)"):format(names[row] or "row " .. row, problems[row])
  end
  return found
end

---@param rows vela.Table
---@param say fun(message: string, ...: any)
---@return vela.Table sound those whose fits had no problem
function refits.sound(rows, say)
  local found = flawed(rows)
  if not found[1] then return rows end
  if #found == #rows then fail("no light curve was fitted without a problem: %s", list.some(found)) end
  say("%d light curves have a %s, and are left out: %s", #found, PROBLEM, list.some(found))
  return rows:where(function(row) return row[PROBLEM] == nil end)
end

---@param term vela.Term that has a table
function refits.refuse_flawed(term)
  local found = flawed(term.data)
  if not found[1] then return end
  fail("the data of %s has light curves with a %s: %s. Leave them out with :supernovae() or :where, or drop that "
    .. "column to use them as they are", term.name, PROBLEM, list.some(found))
end

---@param measured vela.Column[]
---@param row integer
---@param scatter? number[] to add in mB, x1 and c
---@return vela.Matrix
local function covariance_at(measured, row, scatter)
  return Matrix._tabulate(3, function(i, j)
    return measured[ENTRIES[i][j]][row] + (scatter and i == j and scatter[i] ^ 2 or 0)
  end)
end

---A merged measurement is a weighted mean of its rows, so it moves by the same mean of their shifts. The weights are
---matrices: shifts of mB that differ between the rows move x1 and c too.
---@param rows vela.Table
---@param groups vela.data.Groups
---@param measured vela.Column[] by row
---@param merged vela.Column[] by supernova
---@param scatter vela.Column[] that the merging added to each row
---@return table<string, vela.Column> columns of shifts, for the systematics in which duplicates differ
function refits.merged_shifts(rows, groups, measured, merged, scatter)
  local columns, zeros = {}, column.new(list.filled(#rows, 0.0))
  for _, systematic in ipairs(next(groups.duplicates) and systematics.names(rows) or {}) do
    local names = list.map(subject.MEASURED, function(own) return ("d_%s.%s"):format(own, systematic) end)
    local shifts = list.map(names, function(name) return rows:has(name) and systematics.checked(rows, name) or zeros end)
    local function shift_at(row) return list.map(shifts, function(values) return values[row] end) end
    local means = list.map(shifts, function(values) return values:take(groups.first_column):list() end)
    for supernova, own in pairs(groups.duplicates) do
      if list.find(own, function(row) return not list.equal(shift_at(row), shift_at(own[1])) end) then
        local extra = list.map(scatter, function(values) return values[supernova] end)
        local mean = linalg.times(covariance_at(merged, supernova), list.sum(own, function(row)
          return linalg.solve(covariance_at(measured, row, extra), shift_at(row))
        end))
        for k, name in ipairs(names) do means[k][supernova], columns[name] = mean[k], means[k] end
      end
    end
  end
  for name, values in pairs(columns) do columns[name] = column.new(values) end
  return columns
end

return refits
