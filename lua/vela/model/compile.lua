-- Flattens expressions into a program of vela.core.program.

local Expression = require "vela.model.expression"
local core = require "vela.core.program"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

---@class vela.Compiled
---@field program vela.core.Program
---@field slots integer[] one for each output
local Compiled = {}
Compiled.__index = Compiled

---@param input number[]|vela.Column
---@return any[] outputs numbers, and columns for vectors
function Compiled:run(input) return self.program:run(input, self.slots) end

---@param inputs vela.Column[]
---@return vela.Column[] outputs
function Compiled:map(inputs) return self.program:map(inputs, self.slots) end

local compile = {}

---A part of the program's input.
---@param first integer
---@param length? integer
---@return vela.Expression
function compile.input(first, length)
  return Expression.new { op = "input", first = first, length = length, varies = true }
end

---@param outputs vela.Expression[]
---@param dimension integer the length of the input
---@param meanings table<vela.Expression, vela.Expression> each parameter, in terms of the input
---@return vela.Compiled
function compile.program(outputs, dimension, meanings)
  local program = core.new(dimension)
  local slot_of, by_content = {}, {}

  ---Equal steps and equal constants are stored once.
  local function shared(key, method, ...)
    by_content[key] = by_content[key] or program[method](program, ...)
    return by_content[key]
  end

  local function emit(part)
    if slot_of[part] then return slot_of[part] end
    local slot
    if part.op == "parameter" then
      slot = emit(meanings[part] or fail('parameter "%s" is not in this model', part.name))
    elseif part.op == "column" then
      fail('vela.column "%s" has no table here: only a likelihood with data can use it', part.name)
    elseif part.op == "constant" then
      slot = shared(part.value, "constant", part.length == 1 and { part.value } or part.value)
    elseif part.first then
      slot = program:slice(part.args[1] and emit(part.args[1]) or 0, part.first, part.length)
    else
      local node, inputs = part.fused or core.operations[part.op], list.map(part.args, emit)
      slot = shared(("%p %s"):format(node, table.concat(inputs, " ")), "step", node, inputs, part.length)
    end
    slot_of[part] = slot
    return slot
  end

  return setmetatable({ program = program, slots = list.map(outputs, emit) }, Compiled)
end

---The value of an expression, outside any model.
---@param value vela.Value
---@param values? table<vela.Expression, number> for its parameters
---@return any value a number or a column
function compile.evaluate(value, values)
  local expression, meanings = Expression.of(value), {}
  if expression.op == "constant" then return expression.value end
  for parameter, number in pairs(values or {}) do meanings[parameter] = Expression.of(number) end
  return compile.program({ expression }, 1, meanings):run({ 0 })[1]
end

---@param value number|vela.Column
---@return fun(row: integer): number
function compile.by_row(value)
  if type(value) == "number" then return function() return value end end
  return function(row) return value[row] end
end

return compile
