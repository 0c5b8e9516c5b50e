-- Where the search for the mode begins.

local compile = require "vela.model.compile"
local fail = require "vela.base.fail"

---@param parameter vela.Parameter
---@param hint number? a typical value, from a likelihood that uses it
---@param earlier table<vela.Expression, number>
---@return number
local function start_of(parameter, hint, earlier)
  local prior = parameter.prior
  local function value(argument) return compile.evaluate(argument, earlier) end
  local lower, upper = value(prior.lower), value(prior.upper)
  if lower >= upper then
    fail('the prior of "%s", %s, has lo >= hi at the start (%g and %g): give its bounds a `start`', parameter.name,
      prior, lower, upper)
  end
  local function inside(x) return x and lower < x and x < upper and x end
  if parameter.start and not inside(parameter.start) then
    fail('"%s" cannot start at %g, which is not inside %s', parameter.name, parameter.start, prior)
  end
  local step = math.min(value(prior.spread or 1), (upper - lower) / 2)
  return parameter.start or prior.vague and inside(hint) or inside(prior.centre and value(prior.centre))
    or inside((lower + upper) / 2) or inside(lower + step) or inside(upper - step) or 0
end

---@param parameters vela.Parameter[] each after those that its prior uses
---@param terms vela.Term[]
---@return table<vela.Expression, number>
local function start(parameters, terms)
  local values = {}
  for _, parameter in ipairs(parameters) do
    local hint
    for _, term in ipairs(terms) do hint = hint or (term.hints or {})[parameter] end
    values[parameter] = start_of(parameter, hint, values)
  end
  return values
end

return start
