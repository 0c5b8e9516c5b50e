-- Verbs that sum rows up. Their results have new rows, and so no covariance but that of a weighted mean.

local Column = require "vela.table.column"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local core = require "vela.core.column"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local note = require "vela.base.note"

local grouping = {}

---What to work out for each group: a column and a statistic, as in `{ "c", "mean" }`, or a function of the group's own
---table. The statistics are count, sum, mean, sd, median, min, max and first. `{ "c", "weighted_mean", "c_err" }`
---weights by those errors, or without them by the table's covariance, and also gives the mean's error in `<name>_err`.
---@alias vela.Aggregate string[]|fun(group: vela.Table): any

local MOST_BINS = 1000000
local STATISTICS = { "count", "sum", "mean", "sd", "median", "min", "max", "first", "weighted_mean" }

---@param t vela.Table
---@return fun(rows: integer[]): any
local function aggregator(t, name, wanted)
  if type(wanted) == "function" then
    return function(rows)
      if #rows > 0 then return wanted(t:take(rows)) end
    end
  end
  if type(wanted) ~= "table" or #wanted ~= 2 then
    fail('"%s" must be a column and a statistic, such as { "c", "mean" }, or a function of the group', name)
  end
  local column, statistic = t:column(wanted[1]), wanted[2]
  if not list.contains(STATISTICS, statistic) then check.unknown("statistic", statistic, STATISTICS) end
  if statistic == "first" then return function(rows) return rows[1] and column[rows[1]] end end
  return function(rows) return Column[statistic](column:take(rows)) end
end

---Each row is weighted by its inverse variance, and one that has no value is left out.
---@param t vela.Table
---@param groups integer[][] the rows of each
---@param wanted string[] the column of values, the statistic, and the column of errors if the table has no covariance
---@return vela.Column means
---@return vela.Column errors
---@return vela.Matrix? covariance of the means, if the rows have one
local function weighted_means(t, groups, wanted)
  local values, covariance, means, errors = t:column(wanted[1]), t:covariance(), {}, {}
  if (wanted[3] == nil) == (covariance == nil) then
    fail 'a weighted_mean takes errors from either a covariance or a column, as in { "y", "weighted_mean", "y_err" }'
  end
  local sigmas = covariance and covariance:_errors() or t:column(wanted[3])
  local shares = covariance and matrix.new(#groups, #t)
  for k, group in ipairs(groups) do
    local rows = list.filter(group, function(row) return values[row] end)
    local precision = list.sum(rows, function(row)
      return check.is_finite(sigmas[row]) and sigmas[row] > 0 and sigmas[row] ^ -2
        or fail("the error of %s in row %d must be above 0, not %s", wanted[1], row, check.describe(sigmas[row]))
    end)
    for _, row in ipairs(rows) do
      means[k], errors[k] = (means[k] or 0) + values[row] / sigmas[row] ^ 2 / precision, precision ^ -0.5
      if shares then shares:set(k, row, sigmas[row] ^ -2 / precision) end
    end
  end
  covariance = shares and linalg.cross(linalg.cross(shares, covariance --[[@as vela.Matrix]]), shares)
  for k, error in pairs(errors) do errors[k] = covariance and math.sqrt(covariance:get(k, k)) or error end
  local shape = { kind = "number", length = #groups }
  return core.new(means, shape), core.new(errors, shape), covariance
end

---@param t vela.Table
---@param summary { names: string[], columns: table, step: string } what tells the groups apart
---@param groups integer[][] the rows of each
---@param aggregates table<string, vela.Aggregate>?
---@return vela.Table
local function summarise(t, summary, groups, aggregates)
  aggregates = aggregates or {}
  local given, columns = Table._keys_given(aggregates, '{ mean_c = { "c", "mean" } }'), summary.columns
  columns.rows = list.map(groups, function(rows) return #rows end)
  local names, covariance = list.join(summary.names, { "rows" }), nil
  for _, name in ipairs(given) do
    local wanted = aggregates[name]
    table.insert(names, name)
    if type(wanted) == "table" and wanted[2] == "weighted_mean" then
      table.insert(names, name .. "_err")
      columns[name], columns[name .. "_err"], covariance = weighted_means(t, groups, wanted)
    else
      columns[name] = Table._as_column(name, list.map(groups, aggregator(t, name, wanted)), #groups)
    end
  end
  local result = t:without_covariance():_derive(names, columns, summary.step)
  result._moved, result._weights = nil, {}
  return covariance and result:with_covariance(covariance) or result
end

local function same_key(keys, a, b) return not list.find(keys, function(key) return key[a] ~= key[b] end) end

---One row for each value of the key columns, in sorted order, with the number of `rows` and any aggregates:
---`t:group("host", { mean_c = { "c", "mean" } })`. Rows with a missing key make a group of their own.
---@param self vela.Table
---@param keys string|string[]
---@param aggregates? table<string, vela.Aggregate>
---@return vela.Table
function grouping.group(self, keys, aggregates)
  local names = Table._names_given("group", keys)
  local key_columns = list.map(names, function(name) return self:column(name) end)
  local order, groups, firsts, columns = core.order(key_columns, {}), {}, {}, {}
  for i = 1, #order do
    if i == 1 or not same_key(key_columns, order[i], firsts[#firsts]) then
      table.insert(groups, {})
      table.insert(firsts, order[i])
    end
    table.insert(groups[#groups], order[i])
  end
  for k, name in ipairs(names) do columns[name] = key_columns[k]:take(firsts) end
  local step = "group by " .. table.concat(names, ", ")
  return summarise(self, { names = names, columns = columns, step = step }, groups, aggregates)
end

---@param values vela.Column
---@param bins any
---@return number[]
local function edges_for(values, bins)
  if type(bins) == "table" or getmetatable(bins) == Column then
    if #bins < 2 then fail "bins need at least two edges" end
    return list.map(bins, function(edge, i)
      if type(edge) ~= "number" or not (edge == edge and (i == 1 or edge > bins[i - 1])) then
        fail("the edges of bins must be numbers that rise, but edge %d is %s", i, check.describe(edge))
      end
      return edge + 0.0
    end)
  end
  local count, lowest, highest = check.count(bins, "the number of bins", 1, MOST_BINS), values:min(), values:max()
  if not lowest or not (lowest < highest and highest - lowest < math.huge) then
    fail "the column has no finite range to divide into bins; give their edges"
  end
  return list.even_edges(lowest, highest, count)
end

---One row for each bin of a column, with its `lower` and `upper` edge, the number of `rows` and any aggregates:
---`t:bin("z", { 0, 0.05, 0.1 }, { mean_c = { "c", "mean" } })`. A bin holds its lower edge; the last holds both.
---@param self vela.Table
---@param name string
---@param bins integer|number[] how many, of equal width over the whole range, or their edges
---@param aggregates? table<string, vela.Aggregate>
---@return vela.Table
function grouping.bin(self, name, bins, aggregates)
  local values = self:column(name)
  if values:kind() == "text" or values:kind() == "boolean" then
    fail('column "%s" holds no numbers to bin%s', name, values:_flaw() or "; use group")
  end
  local edges, outside = edges_for(values, bins), 0
  local lower, upper = list.slice(edges, 1, #edges - 1), list.slice(edges, 2)
  local groups = list.map(lower, function() return {} end)
  for i = 1, #values do
    local bin = values[i] and list.bin_of(edges, values[i])
    if bin then table.insert(groups[bin], i) else outside = outside + 1 end
  end
  if outside > 0 then note("bin: %s is missing or outside the edges in %d of %d rows", name, outside, #self) end
  return summarise(self, { names = { "lower", "upper" }, columns = { lower = lower, upper = upper },
    step = ("bin by %s: %d of %d rows"):format(name, #self - outside, #self) }, groups, aggregates)
end

---One row for each column: its kind, how many values are missing, and the statistics of the others, which for a
---chain are weighted.
---@param self vela.Table
---@return vela.Table
function grouping.describe(self)
  local statistics = { "mean", "sd", "min", "median", "max" }
  local columns = list.map(self._names, function(name) return self:column(name) end)
  local summary = { column = self._names, kind = list.map(columns, Column.kind),
    missing = list.map(columns, function(column) return #column - column:count() end) }
  for _, statistic in ipairs(statistics) do
    local values = list.map(columns, function(column)
      if column:kind() ~= "text" then return Column[statistic](column) end
    end)
    summary[statistic] = core.new(values, { kind = "number", length = #columns })
  end
  return self:without_covariance():_derive(list.join({ "column", "kind", "missing" }, statistics), summary, "describe")
end

return grouping
