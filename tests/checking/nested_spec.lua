local support = require "support"
local vela = require "vela"

describe("the significance of a gain in χ²", function()
  local rows = vela.table { x = { -1, 0, 1 }, y = { -1, 1, 3 } }
  local function line(offset, slope, data)
    return vela.model { vela.likelihood.normal { data = data or rows, value = vela.column "y", sigma = 1,
      mean = offset + slope * vela.column "x" } }
  end
  local function free(name, prior) return vela.parameter(name, prior or vela.prior.uniform(-9, 9)) end

  it("is the Gaussian equivalent of its chance", function()
    support.near(3, vela.significance(11.8292, 2).sigma, 1e-4)
    support.near(2, vela.significance(4, 1).sigma, 1e-9)
    support.near(50, vela.significance(2500, 1).sigma, 0.02)
    assert.equal("Δχ² = −9.00 for 1 more parameter: 3.0σ (p = 0.0027)", tostring(vela.significance(9, 1)))
  end)

  it("comes from the best fits of two models or fits", function()
    support.near(8, vela.significance(line(free "a", 0), line(free "a", free "b"):sample()).delta_chi2, 1e-6)
  end)

  it("counts a prior that both have as a measurement", function()
    local two, held = vela.table { x = { 0, 1 }, y = { 0, 2 } }, vela.prior.normal(-1, 1)
    -- With the prior, the offset is fitted to -1, 0 and 2; with a slope, to -1 and 0.
    support.near(14 / 3 - 1 / 2,
      vela.significance(line(free("a", held), 0, two), line(free("a", held), free "b", two)).delta_chi2, 1e-6)
  end)

  it("refuses where Wilks's theorem does not hold", function()
    local simple = line(free "a", 0)
    local function fails(fuller, text) support.fails(function() vela.significance(simple, fuller) end, text) end
    fails(line(free "a", 1), "the simpler model first")
    fails(line(free "a", free "b", rows:head(2)), "the same rows")
    fails(line(free "a", free("b", vela.prior.uniform(-1, 1))), "b is on a bound")
    fails(line(free "a", free("b", vela.prior.normal(0, 1))), "needs a flat one")
    fails(line(free "a" + free "b" * vela.column "x" ^ 2, -3), "fits worse")
    support.fails(function() vela.significance(-8, 2) end, "as a positive number")
  end)
end)
