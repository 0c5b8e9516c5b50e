-- Systematic errors of a table's light-curve parameters. They are columns, so they follow the rows through every verb
-- and file; `meta.shifts` counts those columns, so that a likelihood can tell if some were lost. `meta.scales` has
-- the factors of those that were given one, by their names.

local Binder = require "vela.model.binder"
local Expression = require "vela.model.expression"
local Matrix = require "vela.table.matrix"
local Table = require "vela.table.table"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local facts = require "vela.table.facts"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local subject = require "vela.base.subject"
local vector = require "vela.model.vector"

local systematics = {}

-- Of the greatest eigenvalue. A matrix written to a few digits has small ones of either sign.
local ROUNDING, NEGLIGIBLE = 1e-5, 1e-8

---@param t vela.Table
---@return string[] names of the columns that hold shifts
function systematics.columns(t) return list.filter(t:names(), subject.shift_in) end

---@param t vela.Table which must have lost none
---@param chosen? string[] of its columns of shifts; all unless given
---@return string[] names of their systematics, in the order of the columns
function systematics.names(t, chosen)
  local columns = systematics.columns(t)
  if #columns < (t.meta.shifts or 0) then
    fail("the table has lost %d of the %d columns that hold its systematics, whose names begin with d_: keep them, or "
      .. "call :without_systematics()", t.meta.shifts - #columns, t.meta.shifts)
  end
  return list.distinct(list.map(chosen or columns, function(name) return (select(2, subject.shift_in(name))) end))
end

---@param t vela.Table
---@param names string[] of systematics
---@return vela.Value scales that multiply their shifts
function systematics.scales(t, names)
  return not t.meta.scales and 1 or vector.stack(list.map(names, function(name)
    if t.meta.scales[name] ~= true then return t.meta.scales[name] or 1 end
    fail('systematic "%s" had a scale, which a file cannot hold: use :without_systematics, and add it again', name)
  end))
end

---@param term vela.Term that has a table
function systematics.refuse_unused(term)
  if term:uses "systematics" or not systematics.columns(term.data)[1] then return end
  fail("the table carries systematics, which this %s likelihood would pass over. Fit it with hubble_flow or "
    .. "calibrators, or drop them with :without_systematics()", term.name)
end

---@param t vela.Table
---@param name string
---@return vela.Column shifts a finite number in every row
function systematics.checked(t, name)
  local values = t:column(name)
  if values:kind() == "text" or values:kind() == "boolean" or values:count() < #t or (values * 0):count() < #t then
    local row = list.find(list.numbers(#t), function(i) return not check.is_finite(values[i]) end) or 1
    local measurement, systematic = subject.shift_in(name)
    fail('systematic "%s" needs a number for the shift of %s in every row, but %s has %s', systematic, measurement,
      binding.row_name(t, row), values[row] == nil and "none" or check.describe(values[row]))
  end
  return values
end

---@param t vela.Table
---@param given any
---@param what string
---@return vela.Column
local function shifts_of(t, given, what)
  if type(given) == "string" then return t:column(given) end
  if type(given) == "function" then return t:with { shift = given }:column "shift" end
  if type(given) == "number" or Expression.is(given) then
    local bound = Binder.new(what, t):bind(given, what)
    if bound.varies then fail("%s cannot depend on a parameter", what) end
    return column.new(list.generate(#t, compile.by_row(compile.evaluate(bound))))
  end
  local values = Table._as_column(what, given)
  if #values ~= #t then fail("%s has %d values, but the table has %d rows", what, #values, #t) end
  return values
end

---The modes are named by the matrix's checksum, so that only those of one matrix are ever tied together.
---@param t vela.Table
---@param name string
---@param given vela.Matrix|number[][] a covariance of mB
---@param add fun(measurement: string, systematic: string, shifts: vela.Column)
local function add_modes(t, name, given, add)
  local matrix = t:without_covariance():with_covariance(given):covariance() --[[@as vela.Matrix]]
  local variances, directions = linalg.spectrum(matrix)
  local greatest, checksum = variances[#t], facts.checksum_of(matrix)
  if greatest <= 0 or variances[1] < -ROUNDING * greatest then
    fail('the covariance "%s" is not positive semi-definite, or is zero: its eigenvalues run from %.3g to %.3g', name,
      variances[1], greatest)
  end
  for k = #t, 1, -1 do
    if variances[k] <= math.max(NEGLIGIBLE * greatest, -variances[1]) then break end
    add("mB", ("%s.%s-%d"):format(name, checksum, #t - k + 1), directions[k] * math.sqrt(variances[k]))
  end
end

---@param value any
---@return boolean
local function is_matrix(value)
  return getmetatable(value) == Matrix or list.is_plain(value) and value[1] ~= nil
end

---The table with more systematic errors, for `hubble_flow` and `calibrators` to fit:
---`t:with_systematics { filter = { mB = 0.01, c = "dc" }, velocities = matrix }`. Each gives the shifts of mB, x1 and c
---for one standard deviation, as numbers, columns or their names; or it is a covariance of mB.
---@param self vela.Table
---@param given table<string, table|vela.Matrix>|vela.Matrix a matrix alone is named "covariance"
---@param options? { scale: vela.Value } multiplies all these shifts; it may be a parameter, to fit their size
---@return vela.Table
function systematics.with_systematics(self, given, options)
  local scale, scales = check.options(options, { "scale" }, "with_systematics").scale, list.merged(self.meta.scales)
  scale = scale ~= nil and Expression.of(scale, "the scale of systematics") or nil
  if scale and (scale.unbound or scale.length > 1) then fail "a scale must be one value for all rows" end
  given = is_matrix(given) and { covariance = given } or given
  local taken, names, columns = list.positions(systematics.names(self)), self:names(), list.merged(self._columns)
  local function add(measurement, systematic, shifts)
    if taken[systematic] then fail('the table already has a systematic named "%s"', systematic) end
    names[#names + 1] = ("d_%s.%s"):format(measurement, systematic)
    columns[names[#names]] = scale and not scale.varies and shifts * compile.evaluate(scale) or shifts
    scales[systematic] = scale and scale.varies and scale or nil
  end
  local added = Table._keys_given(given, "t:with_systematics { name = { mB = shifts } }")
  for _, name in ipairs(added) do
    local own, what = given[name], ('systematic "%s"'):format(name)
    if is_matrix(own) then
      add_modes(self, name, own, add)
    elseif not list.is_plain(own) or not next(own) then
      fail("%s is given as { mB = ..., x1 = ..., c = ... } or as a matrix, not as %s", what, check.describe(own))
    else
      check.options(own, subject.MEASURED, what)
      for _, measurement in ipairs(list.filter(subject.MEASURED, function(each) return own[each] end)) do
        add(measurement, name, shifts_of(self, own[measurement], ("the shift of %s by %s"):format(measurement, what)))
      end
    end
  end
  local result = self:_derive(names, columns, "systematics: " .. table.concat(added, ", "))
  for k = #self._names + 1, #names do systematics.checked(result, names[k]) end
  result.meta.shifts, result.meta.scales = #systematics.columns(result), next(scales) and scales or nil
  return result
end

---The table without its systematics, or without those of the given names or groups.
---@param self vela.Table
---@param ... string a group is what comes before the first dot of a name
---@return vela.Table
function systematics.without_systematics(self, ...)
  local unwanted, known = list.positions { ... }, {}
  local names = list.filter(self:names(), function(name)
    local systematic = select(2, subject.shift_in(name))
    if not systematic then return true end
    known[systematic], known[systematics.group_of(systematic)] = true, true
    return next(unwanted) and not (unwanted[systematic] or unwanted[systematics.group_of(systematic)])
  end)
  for name in pairs(unwanted) do
    if not known[name] then check.unknown("systematic", name, list.keys(known)) end
  end
  local result = self:_derive(names, self._columns, "systematics dropped")
  result.meta.shifts = next(unwanted) and self.meta.shifts and self.meta.shifts - (#self._names - #names) or nil
  return result
end

---@param name string a systematic
---@return string group
function systematics.group_of(name) return name:match "^[^.]*" end

-- In lower case: what the name of a systematic holds if it is an error of the redshift.
local OF_REDSHIFT = { "velocit", "vpec", "bulk", "redshift" }

---@param name string a systematic
---@return boolean whether its shifts of mB stand for a change in the distance that a redshift gives
function systematics.is_of_redshift(name)
  return list.find(OF_REDSHIFT, function(word) return name:lower():find(word, 1, true) end) ~= nil
end

return systematics
