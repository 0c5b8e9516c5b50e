local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local old, uniform = populations.old, vela.prior.uniform
local SELECTION = { c = { -0.15, 0.2 }, x1 = { -2.2, 2 }, magnitude = { cut = 19.6, sigma = 0.4, x1 = 0.1, c = -1 } }

local sample = populations.sample(5)
local shifted = sample:with_systematics { filter = { mB = 0.03, c = vela.column "z" / 5 },
  model = { x1 = { 0.1, -0.2, 0.3, 0, 0.1 }, c = function(sn) return sn.survey == "deep" and 0.02 or 0 end } }

local function flow(data, slots, options)
  return populations.flow(data, slots, list.merged({ systematics = true }, options))
end

-- Supernovae whose magnitudes are Gaussian about one M_B, so that everything has a closed form.
local function gaussian(data, name)
  local still = { sigma_M_B = 0.1, tau = 0, R_B = 0, sigma_R_B = 0, alpha = 0, beta = 0 }
  local slots = list.merged(old, still, { M_B = name or vela.parameter("M", uniform(-21, -18)) })
  return flow(data:with { var_mB = 1e-8, cov_mB_x1 = 0, cov_mB_c = 0 }, slots, { sigma_v = 0 })
end

describe("a table's systematics", function()
  it("correct the measurements, while the selection acts on them as they were measured", function()
    local found = populations.pointwise(flow(shifted, old, { selection = SELECTION }), { systematics = { 1.5, -2 } })
    for i, sn in sample:rows() do
      local d = { mB = 0.045, x1 = -2 * shifted:column "d_x1.model"[i],
        c = 0.3 * sn.z - (sn.survey == "deep" and 0.04 or 0) }
      local distance, limit = exact.flow_distance(sn, 70), SELECTION.magnitude
      local density = exact.density(list.merged(sn, { mB = sn.mB + d.mB, x1 = sn.x1 + d.x1, c = sn.c + d.c }), distance,
        old)
      local as_measured = list.merged(old, { X1 = old.X1 - d.x1, c_int = old.c_int - d.c,
        M_B = old.M_B - d.mB - old.alpha * d.x1 + old.beta * d.c })
      local kept = exact.Phi((limit.cut - sn.mB - limit.x1 * sn.x1 - limit.c * sn.c) / limit.sigma)
      support.near(math.log(density * kept / exact.chance(sn, distance, as_measured, SELECTION)), found[i], 1e-3)
    end
  end)

  it("have a gradient that agrees with differences", function()
    for _, selection in ipairs { {}, SELECTION } do
      local model = vela.model { flow(shifted, { X1 = uniform(-3, 0) }, { selection = selection }) }
      assert_gradient(model, list.map(model.space:start(), function(u, i) return u + 0.3 * math.sin(i) end), 5e-3, 2e-5)
    end
  end)

  it("follow the rows through cuts, sorts and files, and are not lost unnoticed", function()
    local values = { systematics = { 1, 1 } }
    local whole = populations.pointwise(flow(shifted, old), values)
    for _, extension in ipairs { "csv", "ecsv", "fitres", "fits" } do
      local path = support.folder() .. "/t." .. extension
      shifted:take { 4, 2 }:save(path)
      support.near(whole[2], populations.pointwise(flow(vela.data.read(path), old), values)[2], 2e-4)
      support.fails(function() flow(vela.data.read(path):drop "d_c.model", old) end, "has lost 1 of the 4 columns")
    end
    assert.equal(1, vela.model { flow(shifted:without_systematics "model", old) }.dimension)
    assert.equal(sample:digest(), shifted:without_systematics():digest())
    assert.equal(0, vela.model { flow(shifted, old, { systematics = false }) }.dimension)
    assert.equal(0, vela.model { populations.flow(shifted, old) }.dimension)
    assert.matches("4 that hold systematics", (tostring(shifted):gsub("\n", " ")))
  end)

  it("are one parameter in two terms", function()
    local data, M = populations.sample(40), vela.parameter("M", uniform(-21, -18))
    local function error_of(first, second)
      return vela.model { gaussian(data:head(20):with_systematics(first), M),
        gaussian(data:take(table.move(list.numbers(40), 21, 40, 1, {})):with_systematics(second), M),
      }:optimize().errors.M
    end
    support.near(math.sqrt(0.01 / 40 + 0.05 ^ 2), error_of({ a = { mB = 0.05 } }, { a = { mB = 0.05 } }), 1e-5)
    support.near(math.sqrt(0.01 / 40 + 0.05 ^ 2 / 2), error_of({ a = { mB = 0.05 } }, { b = { mB = 0.05 } }), 1e-5)
  end)

  it("may be a covariance of mB, which gives the result of generalised least squares", function()
    local data = populations.sample(12)
    local function matrix(diagonal)
      return list.map(list.numbers(12), function(i)
        return list.map(list.numbers(12), function(j)
          return 0.02 * math.exp(-math.abs(i - j) / 3) * i * j / 36 + (i == j and diagonal or 0)
        end)
      end)
    end
    local M, column = vela.parameter("M", uniform(-21, -18)), vela.column
    local expected = vela.model { vela.likelihood.multivariate_normal { data = data, value = column "mB",
      mean = M + vela.cosmology.flat_lcdm {}:modulus(column "z", column "z_hel", 70), covariance = matrix(0.01) },
    }:optimize()
    local found = vela.model { gaussian(data:with_systematics { velocities = matrix(0) }) }:optimize()
    support.near(expected.values.M, found.values.M, 1e-5)
    support.near(expected.errors.M, found.errors.M, 1e-5)
    assert.is_nil(found.bic)
  end)

  -- False alarms: 4 comparisons at 4.5 standard errors, three of them estimated from 16 runs: 1e-3 in all.
  it("add to a result's error what a closed form says, and survive saving", function()
    local data = populations.sample(25):with_systematics { ["zero.g"] = { mB = 0.03 }, ["zero.r"] = { mB = 0.04 },
      dust = { mB = 0.025 } }
    local fit = vela.load(vela.model { gaussian(data) }:sample { ess = 4000 }:save(support.folder() .. "/fit"))
    local budget, total = fit:budget "M", 0.05 ^ 2 + 0.025 ^ 2 + 0.02 ^ 2
    support.near(math.sqrt(total), fit:summary().M.sd, 4.5 * math.sqrt(total / 8000))
    assert.same({ "zero", "dust", "the rest" }, budget:column("group"):list())
    for i, sigma in ipairs { 0.05, 0.025, 0.02 } do
      local row = budget:row(i)
      assert.is_true(row.share_error < 0.08)
      support.near(sigma ^ 2 / total, row.share, 4.5 * row.share_error, row.group)
    end
    assert.equal(25, #fit:loo().pointwise)
  end)

  it("shift a mock by the opposite of their correction", function()
    local model = vela.model { flow(shifted, old) }
    local function mock(values) return model:simulate(values, { seed = 1 })[1] end
    local before, after = mock {}, mock { ["systematics.filter"] = 2 }
    support.near(before:column "mB"[3] - 0.06, after:column "mB"[3], 1e-12)
    support.near(before:column "c"[3] - 0.4 * sample:column "z"[3], after:column "c"[3], 1e-12)
    assert.equal(2, model:with_data { after }.dimension)
  end)

  it("are refused where they are wrong, or would be passed over", function()
    for words, given in pairs {
      ["has 2 values, but the table has 5 rows"] = { a = { mB = { 1, 2 } } },
      ["but supernova sn1 has none"] = { a = { c = function(sn) return sn.name ~= "sn1" and 1 or nil end } },
      ['did you mean "mB"'] = { a = { mb = 1 } },
      ["is given as { mB"] = { a = 0.1 },
      ["cannot depend on a parameter"] = { a = { mB = vela.parameter("p", uniform(0, 1)) } },
      ['already has a systematic named "filter"'] = { filter = { x1 = 1 } },
    } do support.fails(function() shifted:with_systematics(given) end, words) end
    support.fails(function() sample:head(2):with_systematics { v = { { 1, 2 }, { 2, 1 } } } end,
      '"v" is not positive semi-definite')
    support.fails(function() sample:with_systematics { v = { { 1, 0 }, { 0, 1 } } } end, "5 rows")
    support.fails(function()
      vela.likelihood.normal { data = shifted, value = vela.column "mB", mean = 0, sigma = 1 }
    end, "carries systematics")
  end)
end)
