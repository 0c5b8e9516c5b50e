-- Binding: the step that replaces `vela.column` with the values of one table.

local Expression = require "vela.model.expression"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local note = require "vela.base.note"

local binding = {}

---How an error names a row.
---@param data vela.Table
---@param i integer
---@return string
function binding.row_name(data, i)
  return data:has "name" and "supernova " .. tostring(data:column("name")[i]) or "row " .. i
end

---@param data vela.Table
---@param name string
---@return vela.Expression
local function values_of(data, name)
  local source, values = data:column(name), {}
  if source:kind() == "text" then fail('column "%s" holds text: pick by it with vela.by', name) end
  local placeholder, placeholders = (data.meta.placeholders or {})[name], 0
  for i = 1, #source do
    local value = source[i]
    if value == nil then
      fail('%s has no value in column "%s": leave it out with :where, or fill it in with :with',
        binding.row_name(data, i), name)
    end
    values[i] = value == true and 1 or value or 0
    if values[i] - values[i] ~= 0 then fail('%s has %s in column "%s"', binding.row_name(data, i), value, name) end
    if value == placeholder then placeholders = placeholders + 1 end
  end
  if placeholders > 0 then
    note("%s is exactly %g, which looks like a placeholder, for %d of these %d supernovae", name, placeholder,
      placeholders, #source)
  end
  return Expression.of(column.new(values))
end

---@param data vela.Table
---@param part vela.Expression made by vela.by
---@param args vela.Expression[] its cases, bound
---@return vela.Expression
local function pick(data, part, args)
  local keys, positions, rows_of = data:column(part.name), list.positions(part.cases), {}
  for i = 1, #keys do
    local case = positions[keys[i]] or fail('vela.by has no case for %s, whose "%s" is %s', binding.row_name(data, i),
      part.name, keys[i] == nil and "missing" or check.describe(keys[i]))
    rows_of[case] = rows_of[case] or {}
    rows_of[case][i] = 1
  end
  local picked
  for _, case in ipairs(list.keys(rows_of)) do
    local here = {}
    for i = 1, #keys do here[i] = rows_of[case][i] or 0 end
    picked = picked and Expression.apply("choose", here, args[case], picked) or args[case]
  end
  return picked
end

---@param data vela.Table
---@return fun(value: vela.Value, what: string?): vela.Expression bind shares its work between calls
function binding.to(data)
  local done, columns = {}, {}
  local function bind(part)
    if not part.unbound then return part end
    if not done[part] then
      local args = list.map(part.args, bind)
      if part.cases then
        done[part] = pick(data, part, args)
      elseif part.op == "column" then
        columns[part.name] = columns[part.name] or values_of(data, part.name)
        done[part] = columns[part.name]
      else
        done[part] = Expression.apply(part.op, table.unpack(args))
      end
    end
    return done[part]
  end
  return function(value, what)
    local bound = bind(Expression.of(value, what))
    if bound.length > 1 and bound.length ~= #data then
      fail("%s has %d values for %d rows", what or "an expression", bound.length, #data)
    end
    return bound
  end
end

return binding
