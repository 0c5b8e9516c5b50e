-- The operation behind vela.interpolate. It is linear in its values, so that a Gaussian's χ² can be reduced to those.

local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local vector = require "vela.model.vector"

Expression.operations.interpolate = { arity = 3, lower = function(args)
  local x, values = args[1], args[3]
  if x.varies or args[2].varies then fail "only the values of interpolate may depend on a parameter" end
  local knots = compile.column(args[2])
  if #knots < 2 or #knots ~= values.length or not list.equal(knots, list.distinct(knots:_sorted())) then
    fail("interpolate needs two or more knots that rise, and a value for each: not %s and %d values", args[2],
      values.length)
  end
  local left = Expression.of(list.map(compile.column(x), function(at)
    return list.bin_of(knots, at or fail "x of interpolate is not a number") or (at < knots[1] and 1 or #knots - 1)
  end))
  local from, to = vector.gather(args[2], left), vector.gather(args[2], left + 1)
  local share = Expression.apply("min", Expression.apply("max", (x - from) / (to - from), 0), 1)
  return (1 - share) * vector.gather(values, left) + share * vector.gather(values, left + 1)
end }
