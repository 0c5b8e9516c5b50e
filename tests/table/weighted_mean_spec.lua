local support = require "support"
local vela = require "vela"

describe("a weighted_mean", function()
  local rows = vela.table { x = { 0.1, 0.2, 0.3, 2.5 }, y = { 1, 6, 0 / 0, 3 }, sigma = { 1, 2, 1, 0.5 } }

  it("weights by the inverse variance, passes over missing values, and gives its error", function()
    local bins = rows:bin("x", { 0, 1, 2, 3 }, { mean = { "y", "weighted_mean", "sigma" } })
    support.near(2, bins:row(1).mean, 1e-14)
    support.near(0.8 ^ 0.5, bins:row(1).mean_err, 1e-14)
    assert.same({ lower = 1, upper = 2, rows = 0 }, { lower = bins:row(2).lower, upper = bins:row(2).upper,
      rows = bins:row(2).rows, mean = bins:row(2).mean, error = bins:row(2).mean_err })
    assert.same({ 3, 0.5 }, { bins:row(3).mean, bins:row(3).mean_err })
  end)

  local correlated = rows:take { 1, 2, 4 }:with_covariance { { 1, 0.5, 0.1 }, { 0.5, 4, 0.2 }, { 0.1, 0.2, 0.25 } }

  it("carries a covariance to the means", function()
    local bins = correlated:bin("x", { 0, 1, 3 }, { mean = { "y", "weighted_mean" } })
    support.near(2, bins:row(1).mean, 1e-14)
    support.near(0.64 + 0.04 * 4 + 2 * 0.16 * 0.5, bins:row(1).mean_err ^ 2, 1e-14)
    support.near(0.8 * 0.1 + 0.2 * 0.2, bins:covariance():get(1, 2), 1e-14)
    assert.equal(2, #correlated:bin("x", { 0, 1, 2, 3 }, { mean = { "y", "weighted_mean" } })
      :where(function(bin) return bin.mean ~= nil end))
  end)

  it("refuses errors that are absent, given twice or not positive", function()
    local function binned(t, errors) return function() t:bin("x", 2, { m = { "y", "weighted_mean", errors } }) end end
    support.fails(binned(rows), "either a covariance or a column")
    support.fails(binned(correlated, "sigma"), "either a covariance or a column")
    support.fails(binned(rows:with { sigma = { 1, 0, 1, 1 } }, "sigma"), "error of y in row 2 must be above 0")
  end)
end)
