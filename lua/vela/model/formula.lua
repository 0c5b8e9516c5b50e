-- Expressions as text.

local list = require "vela.base.list"

local formula = {}

local LONGEST = 4000 -- bytes; written out, a graph with shared parts can double at each level

---@type table<string, [string, integer]>
local INFIX = { add = { "+", 1 }, subtract = { "-", 1 }, multiply = { "*", 2 }, divide = { "/", 2 },
  power = { "^", 3 }, greater = { ">", 0 } }
local SPELLINGS = { choose = "ifelse", total = "sum", log_add_exp = "log_sum_exp" }

local texts = setmetatable({}, { __mode = "k" })

---@param part vela.Expression
---@param context integer how tightly the surroundings bind
---@return string
local function within(part, context)
  local text = formula.of(part)
  return INFIX[part.op] and INFIX[part.op][2] < context and "(" .. text .. ")" or text
end

---@type table<string, fun(args: vela.Expression[], detail: any): string>
local FORMS = {
  square = function(args) return within(args[1], 4) .. "^2" end,
  column = function(_, name) return name end,
  argument = function(_, name) return name end,
  cases = function(_, detail) return ("by(%s)"):format(detail.column) end,
  by = function(args, name) return ("%s:by(%s)"):format(within(args[1], 4), name) end,
  slice = function(args, detail) return ("%s[%d]"):format(within(args[1], 4), detail.first) end,
  product = function(args, matrix) return ("(%s * %s)"):format(formula.of(matrix), within(args[1], 3)) end,
  call = function(_, action) return ("%s"):format(action) end,
}

---@param part vela.Expression
---@return string
local function compose(part)
  if INFIX[part.op] then
    local sign, binding = INFIX[part.op][1], INFIX[part.op][2]
    return ("%s %s %s"):format(within(part.args[1], sign == "^" and 4 or binding), sign,
      within(part.args[2], binding + 1))
  end
  return FORMS[part.op] and FORMS[part.op](part.args, part.detail)
    or ("%s(%s)"):format(SPELLINGS[part.op] or part.op, table.concat(list.map(part.args, formula.of), ", "))
end

---The formula, with parameters by name.
---@param value any a number, an expression or a matrix
---@return string
function formula.of(value)
  if type(value) == "number" then return ("%.15g"):format(value) end
  if type(value) == "userdata" then return ("<%d × %d matrix>"):format(value:size()) end
  if value.op == "constant" then
    return value.length > 1 and ("<%d values>"):format(value.length) or formula.of(value.detail)
  end
  texts[value] = texts[value] or value.name or compose(value)
  return #texts[value] > LONGEST and "<a long expression>" or texts[value]
end

---@param part vela.Expression
---@return string text a parameter with its prior, or else the formula
function formula.with_prior(part)
  ---@cast part vela.Parameter
  return part.prior and ("%s ~ %s"):format(part.name, part.prior) or formula.of(part)
end

return formula
