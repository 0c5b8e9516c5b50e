local assert_gradient = require "support.gradient"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

describe("a Gaussian whose mean is linear in a few values", function()
  local SIZE, stream = 60, random.new(support.seed(1))
  local function each(value) return list.map(list.numbers(SIZE), value) end
  local x = each(function() return stream:uniform() end)
  local rows = vela.table { x = x, y = each(function() return 40 + stream:normal() end),
    group = each(function(i) return i % 3 + 1 end) }:with_covariance(each(function(i)
      return each(function(j) return math.exp(-math.abs(x[i] - x[j])) + (i == j and 0.5 or 0) end)
    end))
  local a, b = vela.parameter("a", vela.prior.normal(40, 1)), vela.parameter("b", vela.prior.normal(1, 0.1))
  local v, column = vela.parameter("v", vela.prior.normal(0, 1), { size = 3 }), vela.column "x"

  for what, case in pairs {
    ["a line"] = { a + b * column, true },
    ["groups, and nonlinear scalars"] = { a + vela.exp(b) * column / 3 - v:by "group" + a * b, true },
    ["a choice by a column"] = { vela.ifelse(column:gt(0.5), a, a + b * column), true },
    ["a centred slope, with a repeated offset"] = { a + b + (b * column - vela.sum(b * column) / SIZE), true },
    ["a product of two vectors"] = { a + (b * column) * v:by "group", false },
    ["a power"] = { a + column ^ b, false },
  } do
    it("has the χ² and the gradient of the whole matrix, for " .. what, function()
      local term = vela.likelihood.multivariate_normal { data = rows, value = vela.column "y", mean = case[1] }
      local model = vela.model { term }
      assert.equal(case[2], term.chi2.lowered.op ~= "node")
      local position = list.map(model.parameters, function() return stream:normal() end)
      local residuals = rows:column "y" - model:evaluate(term._state.mean, model.space:values(position))
      local expected = (residuals * linalg.solve(rows:covariance(), residuals)):sum()
      support.near(expected, model:chi2(model.space:values(position)), 1e-10 * expected)
      assert_gradient(model, position, 1e-6)
    end)
  end
end)
