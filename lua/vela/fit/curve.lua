-- Coordinates in which a curved posterior is straight. Taken in turn, each of the model's coordinates is a polynomial
-- in the earlier ones, plus a score times a width that may depend on them too. All that is fitted to draws. It changes
-- how fast a sampler moves, and never the posterior.

local Expression = require "vela.model.expression"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local coordinates = require "vela.model.coordinates"
local functions = require "vela.model.functions"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local vector = require "vela.model.vector"

local DRAWS_A_TERM = 12
-- A higher degree must leave at most this share of the variance, and a width must vary by this much in its logarithm.
local WORTHWHILE_SHARE, WORTHWHILE_SPREAD = 0.92, 0.12

---@class (private) vela.Curve
---@field point vela.Expression the model's coordinates, of a program's input of scores
---@field log_jacobian vela.Expression
---@field scores vela.Expression the reverse
---@field is_straight boolean whether it turned out to be no more than a linear map

---The powers of some variables, by degree from 0 to 3.
---@param powers vela.Expression[]
---@param variable vela.Expression
---@return vela.Expression[] powers of those and one more
local function with_variable(powers, variable)
  local more = { Expression.of(1) }
  for degree = 1, 3 do
    local own = variable * more[degree]
    more[degree + 1] = powers[degree + 1] and vector.stack { powers[degree + 1], own } or own
  end
  return more
end

---@param powers vela.Expression[]
---@param degree integer
---@return vela.Expression terms up to that degree
local function terms_of(powers, degree)
  return vector.stack(list.slice(powers, 1, math.min(degree + 1, #powers)))
end

---@param terms vela.Column[]
---@param values vela.Column
---@return vela.Column coefficients by least squares
---@return vela.Column residuals
local function regress(terms, values)
  local triangle, count = linalg.whitened_triangle(nil, matrix.from(list.join(terms, { values }))), #terms
  local coefficients = linalg.solve(triangle:take(list.numbers(count)),
    list.map(terms, function(_, i) return triangle:get(i, count + 1) end))
  for i, term in ipairs(terms) do values = values - coefficients[i] * term end
  return coefficients, values
end

---@param values vela.Column of one coordinate
---@param terms_at fun(degree: integer): vela.Column[] of the earlier ones
---@return table conditional `degree` and `mean`, its coefficients; `width_degree` and `log_width`
local function conditional_of(values, terms_at)
  local linear, own = terms_at(1), { degree = 1, width_degree = 0 }
  local residuals
  own.mean, residuals = regress(linear, values)
  local highest_degree = #linear > 1 and 3 or 1 -- the first coordinate has no others to follow
  for degree = 2, highest_degree do
    local terms = terms_at(degree)
    if #terms * DRAWS_A_TERM > #values then break end
    local mean, left = regress(terms, values)
    if left:sd() ^ 2 < WORTHWHILE_SHARE * residuals:sd() ^ 2 then
      own.degree, own.mean, residuals = degree, mean, left
    end
  end
  local logs = (residuals ^ 2 + 0.01 * residuals:sd() ^ 2):map(math.log) / 2
  local slopes, scatter = regress(linear, logs)
  own.log_width = { math.log(residuals:sd()) }
  if (logs - scatter):sd() > WORTHWHILE_SPREAD then
    own.width_degree, own.log_width = 1, slopes:list()
    own.log_width[1] = slopes[1] + math.log((residuals / math.exp(1) ^ (logs - scatter)):sd())
  end
  return own
end

---A ridge bends sharply where a coordinate meets its bound, which no polynomial follows. So those that come nearest to
---their bounds go first, and the others follow their values, which are smooth there.
---@param model vela.Model
---@param draws vela.Column[]
---@return integer[] order
---@return (fun(u: vela.Expression): vela.Expression)[] variables for each coordinate, of about unit spread
local function variables_of(model, draws)
  local clearances, variables = {}, {}
  for i, parameter in ipairs(model.parameters) do
    local is_bounded = parameter.prior:is_bounded()
    local function level(u) return is_bounded and coordinates.levelled(u) or u end
    local values = compile.column(level(Expression.of(draws[i])))
    variables[i] = function(u) return (level(u) - values:mean()) / values:sd() end
    clearances[i] = is_bounded and (coordinates.HALF_WIDTH - math.abs(values:mean())) / values:sd() or math.huge
  end
  return list.sorted_by(list.numbers(#draws), function(i) return clearances[i] end), variables
end

---@param model vela.Model
---@param draws vela.Column[] of its coordinates
---@return vela.Curve? curve none if the chains hardly moved, or left the numbers
local function curve(model, draws)
  local function is_stuck(values)
    return not check.is_finite(values:sd()) or #list.distinct(values) < DRAWS_A_TERM * (#draws + 1)
  end
  if list.find(draws, is_stuck) then return nil end
  local order, variables = variables_of(model, draws)
  local point, log_widths, scores, is_straight = {}, {}, {}, true
  local of_point, of_input = { Expression.of(1) }, { Expression.of(1) } -- the powers, for each direction of the map
  for _, i in ipairs(order) do
    local input = compile.input(i, 1)
    local own = conditional_of(draws[i], function(degree)
      return compile.program({ terms_of(of_input, degree) }, #draws, error):map(draws)
    end)
    local function mean(powers) return functions.sum(terms_of(powers, own.degree) * own.mean) end
    local function log_width(powers) return functions.sum(terms_of(powers, own.width_degree) * own.log_width) end
    log_widths[i] = log_width(of_point)
    point[i] = mean(of_point) + functions.exp(log_widths[i]) * input
    scores[i] = (input - mean(of_input)) / functions.exp(log_width(of_input))
    of_point, of_input = with_variable(of_point, variables[i](point[i])), with_variable(of_input, variables[i](input))
    is_straight = is_straight and own.degree == 1 and own.width_degree == 0
  end
  return { point = vector.stack(point), log_jacobian = Expression.total(log_widths), scores = vector.stack(scores),
    is_straight = is_straight }
end

return curve
