-- The values that an expression can take within its priors, by interval arithmetic.

local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"

local HUGE = math.huge

---@param a number
---@param b number
---@return number product in which zero beats infinity
local function times(a, b) return (a == 0 or b == 0) and 0 or a * b end

local function multiply(a, b, c, d)
  return math.min(times(a, c), times(a, d), times(b, c), times(b, d)),
    math.max(times(a, c), times(a, d), times(b, c), times(b, d))
end

local function absolute(a, b) return math.max(0, a, -b), math.max(-a, b) end

---Each takes the least and greatest value of each argument in turn.
---@type table<string, fun(...: number): number, number>
local RULES = {
  add = function(a, b, c, d) return a + c, b + d end,
  subtract = function(a, b, c, d) return a - d, b - c end,
  multiply = multiply,
  divide = function(a, b, c, d)
    if c < 0 and d >= 0 then return -HUGE, HUGE end
    return multiply(a, b, 1 / d, 1 / c)
  end,
  abs = absolute,
  square = function(a, b)
    local least, most = absolute(a, b)
    return least ^ 2, most ^ 2
  end,
  power = function(a) return a >= 0 and 0 or -HUGE, HUGE end,
  sqrt = function(a, b) return math.sqrt(math.max(a, 0)), math.sqrt(math.max(b, 0)) end,
  exp = function(a, b) return math.exp(a), math.exp(b) end,
  log = function(a, b) return math.log(math.max(a, 0)), math.log(math.max(b, 0)) end,
  sigmoid = function(a, b) return 1 / (1 + math.exp(-a)), 1 / (1 + math.exp(-b)) end,
  greater = function() return 0, 1 end,
  choose = function(_, _, a, b, c, d) return math.min(a, c), math.max(b, d) end,
}

---These only move about the elements of all their arguments, or of the first.
local MOVES = { stack = "all", cases = "all", slice = "first", gather = "first", by = "first" }

local known = setmetatable({}, { __mode = "k" })
local interval

---@param part vela.Expression
---@return number least
---@return number greatest
local function work_out(part)
  if not part.varies and not part.unbound then
    local value = compile.evaluate(part)
    if part.length == 1 then return value, value end
    return value:min() or (0 / 0), value:max() or (0 / 0)
  end
  local prior = (part --[[@as vela.Parameter]]).prior
  if prior then return (interval(prior.lower)), select(2, interval(prior.upper)) end
  if MOVES[part.op] then
    local least, most = HUGE, -HUGE
    local sources = MOVES[part.op] == "first" and { part.args[1] } or part.args
    for _, argument in ipairs(sources) do
      least, most = math.min(least, (interval(argument))), math.max(most, select(2, interval(argument)))
    end
    return least, most
  end
  if part.op == "total" and #part.args == 1 and part.args[1].length == 1 then return interval(part.args[1]) end
  if not RULES[part.op] then return -HUGE, HUGE end
  local ends = {}
  for i, argument in ipairs(part.args) do ends[2 * i - 1], ends[2 * i] = interval(argument) end
  return RULES[part.op](table.unpack(ends))
end

---@param value vela.Value
---@return number least never above the true least value
---@return number greatest
function interval(value)
  if type(value) == "number" then return value, value end
  local part = Expression.of(value)
  known[part] = known[part] or { work_out(part) }
  return known[part][1], known[part][2]
end

return interval
