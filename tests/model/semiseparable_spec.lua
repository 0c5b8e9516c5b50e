local assert_gradient = require "support.gradient"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

describe("a large matrix of one shared error, times a vector", function()
  it("is the plain product, with its gradient; as are its relatives, and one that only nearly has its form", function()
    local stream, size = random.new(1), 60
    local shared = list.generate(size, function() return stream:normal() end)
    local covariance = vela.matrix(list.map(shared, function(a, i)
      return list.map(shared, function(b, j) return a * b + (i == j and 1 + stream:uniform() or 0) end)
    end))
    local nearly, factor = covariance:copy(), linalg.cholesky(covariance)
    nearly:set(30, 20, covariance:get(30, 20) + 1e-6)
    for _, matrix in ipairs { covariance, linalg.invert(covariance), factor, linalg.transpose(factor), nearly } do
      local v = vela.parameter("v", vela.prior.normal(0, 1), { size = size })
      local model = vela.model { vela.likelihood.student_t { value = shared, mean = matrix * v, sigma = 1, nu = 4 } }
      local values = list.generate(size, function() return stream:normal() end)
      for i, found in ipairs(model:evaluate(matrix * v, { v = values }):list()) do
        support.near(list.sum(values, function(value, j) return matrix:get(i, j) * value end), found, 1e-10)
      end
      assert_gradient(model, values, 1e-5)
    end
  end)
end)
