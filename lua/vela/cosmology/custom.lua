-- An expansion history that the user writes: E = H / H0 as one expression, and the distances that follow from it.
-- The redshift in it is an `argument`, which is 0 until `rates` puts other values in its place.

local Expression = require "vela.model.expression"
local build = require "vela.model.build"
local check = require "vela.base.check"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

local custom = {}

local LONGEST_PIECE = 1 / 128 -- in x = ln (1 + z); each has Gauss's rule of two points
local GAUSS = { 0.5 - 0.5 / math.sqrt(3), 0.5 + 0.5 / math.sqrt(3) }
local SEARCH_CELLS = 8192 -- in which breaks are sought
local NEAR = 0.1 -- beyond a nearer break, a modulus changes on the scale of x itself, so the stretches only double
local SERIES_TERMS = 20 -- of sinh r / r, which is then exact up to r = 8

Expression.operations.argument = { arity = 0, lower = function() return 0 end }

---@param value vela.Expression E, or a part of it
---@param x vela.Column ln (1 + z)
---@return vela.Expression values one for each
local function at(value, x)
  local replacements, z = {}, Expression.apply("expm1", x)
  for _, argument in ipairs(Expression.find({ value }, "argument")) do replacements[argument] = z end
  return vector.filled(Expression.substitute(value, replacements), #x)
end

---@param part vela.Expression
---@return boolean
local function has_z(part) return Expression.find({ part }, "argument")[1] ~= nil end

---It is tried away from the middle of the priors, where two free densities could sum to 1 by chance.
---@param E vela.Expression
local function check_today(E)
  local model = build.model { derived = { ["E(0)"] = E } }
  local values = model.space:values(list.map(model.space:start(), function(u, i) return u + math.sin(i) / 4 end))
  if math.abs(values["E(0)"] - 1) > 1e-9 then
    fail("E is H / H0, so it must be 1 at z = 0, but it is %.10g for { %s }", values["E(0)"], model.joint:show(values))
  end
end

---@param given any the user's function
---@return vela.Expression E
function custom.expression(given)
  if type(given) ~= "function" then fail("E of custom must be a function of z, not %s", check.describe(given)) end
  local z = functions.column "z" -- which, unlike an argument, nothing evaluates early
  local E = Expression.substitute(Expression.of(given(z), "what E of custom returns"),
    { [z] = Expression.make("argument", {}, "z") })
  Expression.walk({ E }, function(part)
    if part.unbound or (part.length > 1 or part.op == "total") and has_z(part) then
      fail "E of custom takes one z at a time: it cannot read a column, nor put z in a vector or a vela.sum"
    end
  end)
  check_today(E)
  return E
end

---@param E vela.Expression
---@return vela.Expression[] switches functions of z alone, at whose zeros it may jump or have a kink
local function switches_of(E)
  local switches = {}
  Expression.walk({ E }, function(part)
    local first = part.args[1]
    if part.op == "abs" or part.op == "greater" then table.insert(switches, first - (part.args[2] or 0)) end
    if part.op ~= "interpolate" then return end
    switches = list.join(switches, list.map(compile.column(part.args[2]), function(knot) return first - knot end))
  end)
  return list.filter(switches, function(switch) return not switch.varies and has_z(switch) end)
end

---@param E? vela.Value none for a built-in expansion
---@param farthest number in ln (1 + z)
---@return number[] ends from 0 to there, of the stretches in which the expansion is smooth
function custom.ends(E, farthest)
  local step, found = farthest / SEARCH_CELLS, { 0, farthest }
  for _, switch in ipairs(switches_of(Expression.of(E or 1))) do
    local values = compile.column(at(switch, column.new(list.even_edges(0, farthest, SEARCH_CELLS)))):list()
    for i = 1, SEARCH_CELLS do
      local left, right = values[i], values[i + 1]
      local x = left and right and (left > 0) ~= (right > 0) and (i - 1 + left / (left - right)) * step or 0
      while x > 0 and x < farthest do
        table.insert(found, x)
        x = x < NEAR and 2 * x or 0
      end
    end
  end
  return list.keys(list.positions(found))
end

---Each round doubles the number of terms in every sum.
---@param terms vela.Expression
---@return vela.Expression sums of the first none, one, two and so on
local function running_sums(terms)
  local sums, reach = vector.stack { 0, terms }, 1
  while reach < terms.length do
    sums = sums + vector.gather(sums, list.generate(sums.length, function(i) return math.max(1, i - reach) end))
    reach = 2 * reach
  end
  return sums
end

---@param E vela.Expression
---@param x vela.Column
---@return vela.Expression distances ∫ dz / E up to each
---@return vela.Expression[] rates E at all the points of that
local function comoving(E, x)
  local stops, edges = list.keys(list.positions(list.join(custom.ends(E, math.max(x:max(), 1e-9)), x:list()))), { 0 }
  for k = 2, #stops do
    local pieces = math.max(1, math.ceil((stops[k] - stops[k - 1]) / LONGEST_PIECE - 1e-6))
    table.move(list.even_edges(stops[k - 1], stops[k], pieces), 2, pieces + 1, #edges + 1, edges)
  end
  local lefts = column.new(list.slice(edges, 1, #edges - 1))
  local widths, pieces, rates = column.new(list.slice(edges, 2)) - lefts, 0, {}
  for k, share in ipairs(GAUSS) do
    rates[k] = at(E, lefts + share * widths)
    pieces = pieces + widths / 2 * math.exp(1) ^ (lefts + share * widths) / rates[k]
  end
  local places = list.positions(edges)
  return vector.gather(running_sums(pieces), list.map(x, function(own) return places[own] end)), rates
end

---@param values table<string, vela.Value> with `E` and `Omega_k`
---@param kind "D_M"|"D_H"
---@param z number[]|vela.Column
---@return vela.Expression distances in c / H0; all infinite where E is not above 0, or past the antipode
function custom.distances(values, kind, z)
  local E, x = Expression.of(values.E), compile.column(Expression.apply("log1p", z))
  local distances, positive = 1 / at(E, x), { at(E, x) }
  if kind == "D_M" then distances, positive = comoving(E, x) end
  if kind == "D_M" and Expression.of(values.Omega_k).detail ~= 0 then
    local r_squared, factor = values.Omega_k * distances ^ 2, 1
    for k = SERIES_TERMS, 1, -1 do factor = 1 + r_squared / (2 * k * (2 * k + 1)) * factor end
    distances = distances * factor
    table.insert(positive, r_squared + math.pi ^ 2)
  end
  local faults = functions.sum(1 - vector.stack(positive):gt(0)) -- NaN is one too
  return functions.ifelse(faults, math.huge, distances)
end

return custom
