-- Flattens expressions into a program of vela.core.program.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local core = require "vela.core.program"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local fused = require "vela.model.fused"
local list = require "vela.base.list"

---@class vela.Compiled
---@field program vela.core.Program
---@field slots integer[] one for each output
local Compiled = {}
Compiled.__index = Compiled

---@param input number[]|vela.Column
---@return any[] outputs numbers, and columns for vectors
function Compiled:run(input) return self.program:run(input, self.slots) end

---@param input number[]|vela.Column
---@return number[] elements of all the outputs, one after another
function Compiled:elements(input)
  local elements = {}
  for _, output in ipairs(self:run(input)) do
    if type(output) == "number" then output = { output } end
    for i = 1, #output do elements[#elements + 1] = output[i] or (0 / 0) end
  end
  return elements
end

---@param output integer a scalar
---@return userdata density with its gradient
function Compiled:density(output) return self.program:density(self.slots[output]) end

---@param inputs vela.Column[]
---@return vela.Column[] columns one for each element of each output
function Compiled:map(inputs) return self.program:map(inputs, self.slots) end

local compile = {}

local operations = Expression.operations

operations.input = { arity = 0, internal = true, length = function(_, detail) return detail.length end }

---A part of the program's input.
---@param first integer
---@param length integer
---@return vela.Expression
function compile.input(first, length)
  local input = Expression.make("input", {}, { first = first, length = length })
  input.varies = true
  return input
end

operations.at = { internal = true, length = function(_, value) return value.length end }

---@param value vela.Expression
---@param input vela.Expression
---@return vela.Expression value as it would be if the program had that input
function compile.at(value, input) return Expression.make("at", { input }, value) end

operations.either = { arity = 2, internal = true }
operations.alike = operations.either

---@param value vela.Expression
---@param cheaper vela.Expression nearly the same, and as long
---@return vela.Expression value in whose place a sampler's trajectories may take the cheaper one
function compile.either(value, cheaper) return Expression.apply("either", value, cheaper) end

---@param value vela.Expression
---@param cheaper vela.Expression the same, to single precision
---@return vela.Expression value in whose place all that works in floats takes the cheaper one
function compile.alike(value, cheaper) return Expression.apply("alike", value, cheaper) end

---@param outputs vela.Value[]
---@param dimension integer the length of the input
---@param meaning fun(parameter: vela.Parameter): vela.Value? its value, in terms of the input
---@return vela.Compiled
function compile.program(outputs, dimension, meaning)
  local program = core.new(dimension)
  local slots_by_input, by_content = {}, {}

  ---Equal steps and equal constants are stored once.
  local function shared(key, method, ...)
    by_content[key] = by_content[key] or program[method](program, ...)
    return by_content[key]
  end

  local function step(node, inputs, length)
    return shared(("%p %d %s"):format(node, length, table.concat(inputs, " ")), "step", node, inputs, length)
  end

  ---@param part vela.Expression
  ---@param inputs integer[] the slots of its arguments
  local function operate(part, inputs)
    local make, args, named = operations[part.op].node, part.args, core.operations
    if part.op == "divide" and part.length > 1 and part.varies and (args[2].length == 1 or not args[2].varies) then
      local inverse = step(named.divide, { shared(1, "constant", { 1 }), inputs[2] }, args[2].length) -- found once
      return step(named.multiply, { inputs[1], inverse }, part.length)
    elseif part.op == "total" and args[2] then -- each vector is then summed by the loop that makes it
      inputs = list.map(inputs, function(slot, j)
        return args[j].length > 1 and step(named.total, { slot }, 1) or slot
      end)
    end
    return step(make and make(part.detail) or named[part.op], inputs, part.length)
  end

  ---@param input integer the slot that stands for the input
  local function emit(part, input)
    slots_by_input[input] = slots_by_input[input] or {}
    local slot_of = slots_by_input[input]
    if slot_of[part] then return slot_of[part] end
    local slot
    local same = part.lowered or part.op == "total" and part.varies and #part.args == 1 and part.args[1].length > 1
      and fused.sum(part.args[1])
    if part.op == "parameter" then
      slot = emit(Expression.of(meaning(part) or fail('parameter "%s" is not in this model', part.name)), input)
    elseif part.unbound then
      fail("%s has no table here: only a likelihood with data can use a column", formula.of(part))
    elseif same then
      slot = emit(same, input)
    elseif part.op == "at" then
      slot = emit(part.detail, emit(part.args[1], input))
    elseif part.op == "constant" then
      slot = shared(part.detail, "constant", part.length == 1 and { part.detail } or part.detail)
    elseif part.op == "slice" or part.op == "input" then
      local whole, first = part.args[1] and emit(part.args[1], input) or input, part.detail.first
      slot = shared(("%d %d %d"):format(whole, first, part.length), "slice", whole, first, part.length)
    else
      slot = operate(part, list.map(part.args, function(arg) return emit(arg, input) end))
    end
    slot_of[part] = slot
    return slot
  end

  local slots = list.map(outputs, function(output) return emit(Expression.of(output), 0) end)
  program:finish(slots)
  return setmetatable({ program = program, slots = slots }, Compiled)
end

---The value of an expression, outside any model.
---@param value vela.Value
---@param values? table<vela.Expression, number|number[]> for its parameters
---@return any value a number or a column
function compile.evaluate(value, values)
  local expression = Expression.of(value)
  if expression.op == "constant" then return expression.detail end
  return compile.program({ expression }, 1, function(parameter) return (values or {})[parameter] end):run({ 0 })[1]
end

---@param value vela.Value with no parameter
---@return vela.Column values a scalar's too
function compile.column(value)
  local values = compile.evaluate(value)
  return type(values) == "number" and column.new { values } or values
end

---@param value number|vela.Column
---@return fun(row: integer): number
function compile.by_row(value)
  if type(value) == "number" then return function() return value end end
  local values = column.list(value)
  return function(row) return values[row] end
end

return compile
