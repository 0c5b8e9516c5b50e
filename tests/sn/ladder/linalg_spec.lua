local support = require "support"
local linalg = require "vela.core.linalg"
local matrix = require "vela.core.matrix"

describe("linear algebra", function()
  local covariance = matrix.from { { 4, 2, -2 }, { 2, 10, 2 }, { -2, 2, 6 } }

  it("gives a lower Cholesky factor", function()
    local factor = linalg.cholesky(covariance)
    for i, row in ipairs { { 2, 0, 0 }, { 1, 3, 0 }, { -1, 1, 2 } } do
      for j, expected in ipairs(row) do support.near(expected, factor:get(i, j), 1e-14) end
    end
  end)

  it("inverts and solves, at a size that is factorised in blocks", function()
    -- rho^|i - j| has a tridiagonal inverse and the determinant (1 - rho^2)^(n - 1).
    local size, rho, ramp = 150, 0.6, {}
    local chain = matrix.new(size, size)
    for i = 1, size do
      ramp[i] = i
      for j = 1, size do chain:set(i, j, rho ^ math.abs(i - j)) end
    end
    for _, invert in ipairs { linalg.invert, linalg.invert_indefinite } do
      local inverse, ln_det = invert(chain)
      support.near((size - 1) * math.log(1 - rho ^ 2), ln_det, 1e-10)
      support.near(-rho / (1 - rho ^ 2), inverse:get(70, 71), 1e-12)
      support.near(-rho / (1 - rho ^ 2), inverse:get(71, 70), 1e-12)
      support.near(0, inverse:get(3, 90), 1e-12)
    end
    local solution = linalg.solve(chain, linalg.times(chain, ramp))
    for i = 1, size do support.near(i, solution[i], 1e-10) end
  end)

  it("refuses a matrix that is indefinite, or singular to rounding, and finds the direction", function()
    for correlation, singular in pairs { [1.5] = false, [1 - 1e-14] = true } do
      local bad = matrix.from { { 1, 0, 0 }, { 0, 4, 2 * correlation }, { 0, 2 * correlation, 1 } }
      assert.is_nil(linalg.cholesky(bad))
      assert.is_nil(linalg.invert(bad))
      local defects = linalg.defects(bad)
      assert.are.equal(1, #defects)
      assert.are.equal(singular, defects[1].singular)
      support.near(0, defects[1].direction[1], 1e-12)
      support.near(-0.5, defects[1].direction[2] * defects[1].direction[3], 1e-12)
    end
    assert.are.same({}, linalg.defects(covariance))
  end)

  it("does not take variances of very different sizes for a singularity", function()
    local _, ln_det = linalg.invert(matrix.from { { 1e-24, 0 }, { 0, 1e12 } })
    support.near(math.log(1e-12), ln_det, 1e-12)
  end)
end)
