local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local old, uniform = populations.old, vela.prior.uniform
local CUT = { c = { -0.3, 0.3 } }

-- The default outliers' density, as a plain Gaussian in (mB, x1, c).
local function wide(sn, H0)
  local distance = exact.flow_distance(sn, H0)
  local a, b, c = sn.var_mB + distance.variance + 0.25, sn.var_x1 + 9, sn.var_c + 0.25
  local f, g, h = sn.cov_x1_c, sn.cov_mB_c, sn.cov_mB_x1
  local x, y, z = sn.mB - exact.flow_distance(sn, 70).modulus + 19.2, sn.x1, sn.c
  local determinant = a * b * c + 2 * f * g * h - a * f * f - b * g * g - c * h * h
  local chi2 = (x * x * (b * c - f * f) + y * y * (a * c - g * g) + z * z * (a * b - h * h)
    + 2 * (y * z * (g * h - a * f) + x * z * (f * h - b * g) + x * y * (f * g - c * h))) / determinant
  return math.exp(-chi2 / 2) / math.sqrt((2 * math.pi) ^ 3 * determinant)
end

describe("outliers", function()
  local sample = populations.sample(4)
  local data = sample:with { mB = sample:column "mB" + vela.table { d = { 0, 1.2, 0, -0.5 } }:column "d",
    p = { 0.1, 0.5, 0, 1 } }

  it("are a share of the selected sample, have passed its cuts, and know no magnitude limit", function()
    local selection = list.merged(CUT, { magnitude = { cut = 20, sigma = 0.5 } })
    local found = populations.pointwise(populations.flow(data, old, { H0 = 73, selection = selection,
      outliers = { fraction = vela.column "p" } }))
    for i, sn in data:rows() do
      local distance = exact.flow_distance(sn, 73)
      local ordinary = exact.density(sn, distance, old) * exact.Phi((20 - sn.mB) / 0.5)
        / exact.chance(sn, distance, old, selection)
      local within_cut = 2 * exact.Phi(0.3 / math.sqrt(0.25 + sn.var_c)) - 1
      support.near(math.log((1 - sn.p) * ordinary + sn.p * wide(sn, 73) / within_cut), found[i], 1e-3, sn.name)
    end
  end)

  it("may have a population of their own, with a gradient that agrees with differences", function()
    local dustless = { tau = 0, R_B = 0, sigma_R_B = 0, sigma_c_int = uniform(0.1, 1) }
    for _, slots in ipairs { { X1 = uniform(-3, 3) }, dustless } do
      local model = vela.model { populations.flow(data, { X1 = uniform(-3, 0) }, { selection = CUT, outliers = {
        fraction = vela.parameter("f", uniform(0, 1)), population = vela.population("odd", slots) } }) }
      assert_gradient(model, list.map(model.space:start(), function(u, i) return u + 0.3 * math.sin(i) end), 5e-3, 2e-5)
    end
  end)

  it("are taken from a table's classifier, and never from its PROBCC_BEAMS, unless that is refused", function()
    local chances = data:column "p":map(function(p) return p == 0 and -9 or 1 - p end)
    local classified = data:with { PROB_SNNV19 = chances, PROBCC_BEAMS = 0.999 }:with_meta { nature = {} }
    local function second(t, options)
      return populations.pointwise(populations.flow(t, old, list.merged({ plain = false }, options)))[2]
    end
    support.near(second(data, { outliers = { fraction = "p" } }), second(classified), 1e-12)
    support.near(second(data), second(classified:with { PROB_SNNV19 = -9 }), 1e-12)
    support.fails(function() second(classified:drop "PROB_SNNV19") end, "PROBCC_BEAMS is a posterior")
    assert.equal(second(data), second(classified, { outliers = false }))
    assert.is_true(second(classified) > second(data) + 5)
  end)

  -- False alarms: two comparisons at 4.5 standard errors, 2e-5 in all.
  it("are drawn in mocks, and found again by a fit", function()
    local model = vela.model { populations.flow(populations.sample(50), list.merged(old, { M_B = uniform(-20, -19) }),
      { selection = CUT, outliers = { fraction = vela.parameter("f", uniform(0, 1)) } }) }
    local mock = model:simulate({ f = 0.2, ["p.M_B"] = old.M_B }, { size = 600, seed = support.seed(1) })[1]
    local is_outlier = mock:column("true_population"):map(function(name) return name == "outlier" end)
    support.near(0.2, is_outlier:mean(), 4.5 * math.sqrt(0.16 / 600))
    local fit = model:with_data { mock }:sample()
    support.near(0.2, fit:means().f, 4.5 * fit:summary().f.sd)
    local each = fit:supernovae()
    assert.same(mock:column("x1"):list(), each:column("x1"):list())
    support.near(1, (each:column "p_outlier" + each:column "p_p"):min(), 1e-6)
    assert.is_true(each:where(is_outlier):column("p_outlier"):median() > 0.9)
  end)

  it("need a fraction from 0 to 1", function()
    for words, outliers in pairs {
      ["the fraction of outliers"] = { fraction = 1.2 }, ["need a fraction"] = {},
      ["fraction of outliers"] = { fraction = vela.column "p" - 0.2 },
      ["fraction of outliers "] = { fraction = vela.parameter("f", uniform(0, 2)) },
    } do support.fails(function() populations.flow(data, old, { outliers = outliers }) end, words) end
  end)
end)
