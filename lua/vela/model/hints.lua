-- Where the search for the mode begins, and along which curves it moves. Likelihoods and operations may advise.

local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

---Advice that (parameter − origin) / scale depends less on the other parameters than the parameter itself does.
---@class (private) vela.Bend
---@field origin vela.Value
---@field scale vela.Value positive, and about 1
---@field is_heavy? boolean whether the posterior may have a long tail, which a logarithm shortens

---@class (private) vela.Hint
---@field typical? number
---@field bend? vela.Bend

local hints = {}

---@param terms vela.Term[]
---@param field "typical"|"bend"
---@return table<vela.Expression, any> advice the first term to give any decides
local function gather(terms, field)
  local advice = {}
  local function take(given)
    for value, hint in pairs(given or {}) do advice[value] = advice[value] or hint[field] end
  end
  for _, term in ipairs(terms) do
    take((term:ask "advise" or {}).hints)
    Expression.walk({ term.log_likelihood }, function(part)
      local advise = (Expression.operations[part.op] or {}).hints
      take(advise and part.varies and advise(part) or nil)
    end)
  end
  return advice
end

---@param value any
---@return boolean is a scalar parameter that is flat between two numbers
local function is_plain(value)
  local prior = value.op == "parameter" and value.length == 1 and value.prior
  return prior and prior.vague and not prior.logarithmic
    and type(prior.upper - prior.lower) == "number" and prior.upper - prior.lower < math.huge
end

---@param bend vela.Bend?
---@return vela.Parameter[]
local function leant_on(bend) return bend and Expression.find({ bend.origin + bend.scale }, "parameter") or {} end

---The bends that can be followed: of a plain parameter, and leaning only on plain ones that lean on none themselves.
---@param terms vela.Term[]
---@return table<vela.Expression, vela.Bend>
function hints.bends(terms)
  local offered, safe = gather(terms, "bend"), {}
  for value, bend in pairs(offered) do
    local function is_unsafe(other) return leant_on(offered[other])[1] or not is_plain(other) end
    local is_scalar = Expression.of(bend.origin + bend.scale).length == 1
    if is_plain(value) and is_scalar and not list.find(leant_on(bend), is_unsafe) then safe[value] = bend end
  end
  return safe
end

---@param parameter vela.Parameter
---@param typical number?
---@param earlier table<vela.Expression, number[]>
---@return number[] values one for each member
local function start_of(parameter, typical, earlier)
  local prior = parameter.prior
  local function by_member(value) return compile.by_row(value and compile.evaluate(value, earlier) or (0 / 0)) end
  local lowers, uppers, given = by_member(prior.lower), by_member(prior.upper), by_member(parameter.options.start)
  local centres, spreads = by_member(prior.centre), by_member(prior.spread or 1)
  return list.map(parameter.members, function(member, i)
    local lower, upper = lowers(i), uppers(i)
    if lower >= upper then
      fail('the prior of "%s", %s, has lo >= hi at the start (%g and %g): give its bounds a `start`', member.name,
        member.prior, lower, upper)
    end
    local function is_inside(x) return x and lower < x and x < upper end
    if parameter.options.start and not is_inside(given(i)) then
      fail('"%s" cannot start at %g, which is not inside %s', member.name, given(i), member.prior)
    end
    local step = math.min(spreads(i), (upper - lower) / 2)
    local advised = prior.vague and typical or false
    return list.find({ given(i), advised, centres(i), (lower + upper) / 2, lower + step, upper - step }, is_inside) or 0
  end)
end

---@param parameters vela.Parameter[] each after those that its prior uses
---@param terms vela.Term[]
---@return table<vela.Expression, number[]>
function hints.start(parameters, terms)
  local typical, values = gather(terms, "typical"), {}
  for _, parameter in ipairs(parameters) do values[parameter] = start_of(parameter, typical[parameter], values) end
  return values
end

return hints
