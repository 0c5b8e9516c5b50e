local support = require "support"
local vela = require "vela"

describe("an infinite value in a column", function()
  local t = vela.table { y = { 1.1, 2.2, 1.4 }, limit = { 3, math.huge, 3.5 } }
  local m, y, limit = vela.parameter("m", vela.prior.uniform(0, 3)), vela.column "y", vela.column "limit"

  it("may be a limit that is never met", function()
    local width = vela.parameter("width", vela.prior.uniform(0.5, 2))
    local model = vela.model { vela.likelihood.density { data = t, of = { "y" },
      log_density = -0.5 * (y - m) ^ 2 - vela.log(vela.normal_cdf((limit - m) / width)) } }
    local PHI_1_5, PHI_2 = 0.9331927987, 0.9772498681
    support.near(-0.33 - math.log(PHI_1_5 * PHI_2), model:log_likelihood { m = 1.5, width = 1 }, 1e-9)
    assert(#model:sample { may_fail = true }:draws() > 0) -- a gradient of NaN would stop it
  end)

  it("is refused anywhere else", function()
    support.fails(function()
      vela.likelihood.normal { data = t, value = y, mean = vela.normal_cdf(limit - m), sigma = 2 * limit }
    end, 'row 2 has inf in column "limit"')
  end)
end)
