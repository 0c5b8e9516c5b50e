local coordinates = require "support.coordinates"
local Expression = require "vela.model.expression"
local assert_gradient = require "support.gradient"
local interval = require "vela.model.interval"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local parameter, uniform = vela.parameter, vela.prior.uniform

-- Each works on numbers and on expressions alike, so plain Lua gives the truth.
local FORMS = {
  function(a, b) return a + b end,
  function(a, b) return a - b end,
  function(a, b) return a * b end,
  function(a, b) return a / (1 + b ^ 2) end,
  function(a, b) return (1.5 + vela.sigmoid(a)) ^ vela.sigmoid(b) end,
  function(a) return -a end,
  function(a) return vela.sqrt(0.3 + vela.abs(a)) end,
  function(a, b) return vela.log(2 + a ^ 2) - vela.log10(1 + vela.exp(-b ^ 2)) end,
  function(a, b)
    if type(a - b) == "number" then return a - b > 0.1234 and a or 2 * b end
    return vela.ifelse((a - b):gt(0.1234), a, 2 * b)
  end,
}

-- A random formula, as a function of its leaves.
local function formula(stream, depth)
  if depth == 0 then
    local leaf = stream:integer(4)
    return function(leaves) return leaves[leaf] end
  end
  local form, left, right = FORMS[stream:integer(#FORMS)], formula(stream, depth - 1), formula(stream, depth - 1)
  return function(leaves) return form(left(leaves), right(leaves)) end
end

describe("expressions", function()
  local data = vela.table { name = { "a", "b", "c" }, t = { -0.7, 0.2, 1.3 } }

  it("give the values that plain Lua gives, within their intervals, with the right gradients", function()
    local stream = random.new(1)
    for _ = 1, 150 do
      local f, x, y = formula(stream, 3), parameter("x", uniform(-2, 2)), parameter("y", uniform(-1, 3))
      local values, expected = { x = 4 * stream:uniform() - 2, y = 4 * stream:uniform() - 1 }, 0
      local term = vela.likelihood.normal { data = data, value = vela.column "t", sigma = 2,
        mean = f { x, y, vela.column "t", 0.6 } }
      local model = vela.model { term, parameters = { x, y } }
      for _, row in data:rows() do
        local value = f { values.x, values.y, row.t, 0.6 }
        local least, most = interval(f { x, y, row.t, 0.6 })
        assert.is_true(least - 1e-12 <= value and value <= most + 1e-12)
        expected = expected + ((row.t - value) / 2) ^ 2
      end
      support.near(expected, model:chi2(values), 1e-12 * (1 + expected))
      assert_gradient(model, coordinates(model, values), 1e-5, 1e-6)
    end
  end)

  it("keep a branch that was not chosen out of the gradient", function()
    local x = parameter("x", uniform(0.5, 1))
    local model = vela.model { vela.likelihood.normal { data = data, value = vela.column "t", sigma = 1,
      mean = vela.ifelse(vela.column("t"):gt(0), vela.sqrt(x * vela.column "t"), 0) } }
    assert_gradient(model, model.space:start(), 1e-6)
  end)

  it("print as they were written", function()
    local a, b = parameter("a", uniform(0, 1)), parameter("b", uniform(0, 1))
    assert.equal("a ~ uniform(0, 1)", tostring(a))
    assert.equal("(1 - a) * (b - (a - 2)) / sigmoid(z)^2",
      tostring((1 - a) * (b - (a - 2)) / vela.sigmoid(vela.column "z") ^ 2))
  end)

  it("refuse comparison, and say what to write", function()
    support.fails(function() return vela.column "z" < 1 end, "e:gt(x)", "vela.ifelse", "vela.by")
    support.fails(function() return vela.ifelse(vela.column "z" == 1, 1, 2) end, "vela.by")
    support.fails(function() return vela.column "z" + uniform(0, 1) end, "vela.parameter")
    support.fails(function() return Expression.of { 1, 2 } + { 1, 2, 3 } end, "2 values with 3")
  end)

  it("name the supernova that lacks a value or a case", function()
    local function use(mean)
      local gappy = data:with { mass = function(row) return row.name ~= "b" and 10 or nil end }
      return function() vela.likelihood.normal { data = gappy, value = vela.column "t", mean = mean, sigma = 1 } end
    end
    support.fails(use(vela.column "mass"), 'supernova b has no value in column "mass"')
    support.fails(use(vela.column "mas"), 'did you mean "mass"')
    support.fails(use(vela.column "name"), "holds text")
    support.fails(use(vela.by("name", { a = 1, b = 2 })), "no case for supernova c")
  end)

  it("say how many placeholders a column held", function()
    local run = support.run { "-e", [[
      local data = vela.table { m = { 7, 9, 7 } }:with_meta { placeholders = { m = 7 } }
      vela.likelihood.normal { data = data, value = vela.column "m", mean = 0, sigma = 1 }]] }
    assert.matches("for 2 of these 3 rows", run.err)
  end)
end)
