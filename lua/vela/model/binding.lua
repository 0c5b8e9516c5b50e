-- Binding: the step that gives the columns in an expression the values of one table.

local Expression = require "vela.model.expression"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local list = require "vela.base.list"
local note = require "vela.base.note"
local subject = require "vela.base.subject"
local vector = require "vela.model.vector"

local binding = {}

local operations = Expression.operations

---How an error names a row.
---@param data vela.Table?
---@param i integer
---@return string
function binding.row_name(data, i)
  local name = data and data:has "name" and data:column("name")[i]
  return name and ("%s %s"):format(subject.ROW, name) or "row " .. i
end

operations.column = { arity = 0, bind = function(_, name, data)
  local source = data:column(name)
  if source:kind() == "text" then fail('column "%s" holds text: pick by it with vela.by', name) end
  if subject.UNFIT[name] then fail('column "%s" %s', name, subject.UNFIT[name]) end
  local is_code = subject.code_test(name)
  local placeholder, placeholders = (data.meta.placeholders or {})[name], 0
  local values = list.map(source, function(value, i)
    if value == nil or is_code(value) then
      fail('%s has no value in column "%s"%s: leave it out with :where, or fill it in with :with',
        binding.row_name(data, i), name, value and (", only the code %g"):format(value) or "")
    end
    if type(value) == "boolean" then return value and 1 or 0 end
    if value == placeholder then placeholders = placeholders + 1 end
    return value
  end)
  if placeholders > 0 then
    note("%s is exactly %g, which looks like a placeholder, for %d of these %d rows", name, placeholder,
      placeholders, #source)
  end
  return Expression.of(column.new(values))
end }

---@param data vela.Table
---@param name string the column
---@param keys any[]
---@param lack string what to say where there is none
---@return integer[] positions of each row's key
local function positions_in(data, name, keys, lack)
  local positions = list.positions(keys)
  return list.map(data:column(name), function(key, i)
    return positions[key] or fail('%s for %s, whose "%s" is %s', lack, binding.row_name(data, i), name,
      key == nil and "missing" or check.describe(key))
  end)
end

operations.by = { arity = 1, bind = function(args, name, data)
  local positions = positions_in(data, name, vector.keys(args[1]), formula.of(args[1]) .. " has no member")
  return Expression.make("gather", { args[1], positions })
end }

-- A case that no row takes is left out, and its parameters with it.
operations.cases = { bind = function(args, detail, data)
  local used, before, length = {}, {}, 0
  local positions = list.map(positions_in(data, detail.column, detail.keys, "vela.by has no case"), function(case, row)
    local value = args[case]
    if not before[case] then
      if value.length > 1 and value.length ~= #data then
        fail("a case has %d values for %d rows", value.length, #data)
      end
      table.insert(used, value)
      before[case] = length
      length = length + value.length
    end
    return before[case] + math.min(row, value.length)
  end)
  return #used == 1 and used[1] or vector.gather(vector.stack(used), positions)
end }

---The column that `value` is, if it is nothing more.
---@param value any
---@return string?
function binding.bare_column(value) return Expression.is(value) and value.op == "column" and value.detail or nil end

---@param value vela.Value
---@return string[] names of the columns that it reads
function binding.columns_of(value)
  local names = {}
  Expression.walk({ Expression.of(value) }, function(part)
    if not (operations[part.op] or {}).bind then return end
    names[#names + 1] = part.op == "cases" and part.detail.column or part.detail
  end)
  return names
end

-- These level off, so an infinite argument is a limit that is never met.
local LEVELLING = list.positions { "log_normal_cdf", "student_cdf", "sigmoid", "greater", "min", "max" }

---Refuses an infinite value in a column, unless the column is only read as a limit.
---@param value vela.Expression not yet bound
---@param data vela.Table
function binding.check_finite(value, data)
  local seen = {}
  local function descend(part)
    if seen[part] or not part.unbound or LEVELLING[part.op] then return end
    seen[part] = true
    for _, argument in ipairs(part.args) do descend(argument) end
    if part.op ~= "column" then return end
    local infinite, row = list.find(data:column(part.detail), function(x) return x == math.huge or x == -math.huge end)
    if row then fail('%s has %s in column "%s"', binding.row_name(data, row), infinite, part.detail) end
  end
  descend(value)
end

---@param old vela.Table
---@param new vela.Table
---@param observables string[] the columns that may have been measured or drawn anew
---@return string? difference in words, unless the tables have the same rows in the same order
function binding.other_rows(old, new, observables)
  if #new ~= #old then return ("has %d rows, not %d"):format(#new, #old) end
  local may_change = list.positions(observables)
  for _, name in ipairs(list.filter(old:names(), function(each) return new:has(each) end)) do
    local before, after = old:column(name), new:column(name)
    if not list.equal(before, after) then
      if not may_change[name] then return ('differs in column "%s"'):format(name) end
      if list.equal(before:_sorted(), after:_sorted()) then return "is in another order" end
    end
  end
end

---The reverse: where a table's own columns were handed in as numbers, it names them, so that they follow the table.
---@param data vela.Table
---@return fun(value: any): any unbind leaves all but columns and expressions as they are
function binding.from(data)
  local named, replacements = {}, {}
  for _, name in ipairs(data:names()) do
    named[data:column(name)] = named[data:column(name)] or Expression.make("column", {}, name)
  end
  return function(value)
    if not Expression.is(value) then return named[value] or value end
    for _, constant in ipairs(Expression.find({ value }, "constant")) do
      replacements[constant] = named[constant.detail]
    end
    return Expression.substitute(value, replacements)
  end
end

return binding
