-- What the rest of `sn` must heed in a table of fitted light curves: fits that failed, and the shifts of duplicates.

local Matrix = require "vela.table.matrix"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local subject = require "vela.base.subject"
local systematics = require "vela.sn.data.systematics"

local refits = {}

local PROBLEM = "FIT_PROBLEM"
local FEWEST_PEERS, MOST_PEERS = 10, 40 -- rows of one survey, next in redshift, among which a trend is fitted
local ENTRIES = { { 4, 7, 8 }, { 7, 5, 9 }, { 8, 9, 6 } } -- of a covariance, among the columns of a measurement

---@param t vela.Table
---@return string[] flawed each row that has a problem, by its name and the reason
local function flawed(t)
  local problems, found = t:has(PROBLEM) and t:column(PROBLEM) or {}, {}
  local names = t._columns[subject.name_column(t)] or {}
  for row = 1, #problems do
    found[#found + 1] = problems[row] and ("%s (%s)"):format(names[row] or ("row " .. row), problems[row])
  end
  return found
end

---@param rows vela.Table
---@return integer[][] peers
local function peers_in(rows)
  local columns, runs = rows._columns, {}
  local order = (columns.zHEL or columns.zCMB or rows:column "mB"):_order():list()
  local function survey_of(row) return (columns.IDSURVEY or {})[row] or (columns.SURVEY or {})[row] or "" end
  for _, own in ipairs(list.grouped(order, survey_of)) do
    local count = math.ceil(#own / MOST_PEERS)
    for k = 1, count do runs[#runs + 1] = list.slice(own, (k - 1) * #own // count + 1, k * #own // count) end
  end
  return list.filter(runs, function(run) return #run >= FEWEST_PEERS end)
end

---A retraining also rescales x1 and c, by about 1 %. A likelihood takes each row's shift as given, so it would gain by
---shrinking the data: on Pantheon+, enough to pull the calibration by four errors. The scale is a convention, which a
---population absorbs. So among peers the shifts lose their trend with x1 and c, and keep their mean.
---@param rows vela.Table
---@return vela.Table
local function without_trends(rows)
  local levelled, runs = {}, peers_in(rows)
  for _, name in ipairs(systematics.columns(rows)) do
    levelled[name] = systematics.checked(rows, name):list()
    for _, run in ipairs(runs) do
      local shifts = rows:column(name):take(run)
      for _, values in ipairs { rows:column "x1":take(run), rows:column "c":take(run) } do
        local offsets = values - values:mean()
        if offsets:sd() > 0 then shifts = shifts - offsets * ((shifts * offsets):sum() / (offsets ^ 2):sum()) end
      end
      for k, row in ipairs(run) do levelled[name][row] = shifts[k] end
    end
  end
  return next(levelled) and rows:with(levelled) or rows
end

---@param rows vela.Table
---@param say fun(message: string, ...: any)
---@return vela.Table sound those whose fits had no problem, with shifts that a likelihood can take
function refits.sound(rows, say)
  if not rows:has(PROBLEM) then return rows end
  local found = flawed(rows)
  if #found == #rows then fail("no light curve was fitted without a problem: %s", list.some(found)) end
  if found[1] then say("%d light curves have a %s, and are left out: %s", #found, PROBLEM, list.some(found)) end
  return without_trends(rows:where(function(row) return row[PROBLEM] == nil end))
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
    local shifts = list.map(names, function(own) return rows:has(own) and systematics.checked(rows, own) or zeros end)
    local function shift_at(row) return list.map(shifts, function(values) return values[row] end) end
    local means = list.map(shifts, function(values) return values:take(groups.first):list() end)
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
