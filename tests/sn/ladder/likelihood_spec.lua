local identity = require "vela.store.identity"
local ladders = require "support.ladder"
local marks = require "vela.base.marks"
local support = require "support"
local vela = require "vela"

local parameter, uniform, ladder = vela.parameter, vela.prior.uniform, vela.likelihood.ladder
local M_B, H0 = parameter("M_B", uniform(-21, -18)), parameter("H0", uniform(50, 100))
local toy = ladders.toy()

-- ln N(residuals; covariance), by conditioning on one row after another.
local function log_density(residuals, covariance)
  local C, sum = covariance:copy(), 0
  for k = 1, #residuals do
    local variance = C:get(k, k)
    sum = sum - (residuals[k] ^ 2 / variance + math.log(2 * math.pi * variance)) / 2
    for i = k + 1, #residuals do
      residuals[i] = residuals[i] - C:get(i, k) / variance * residuals[k]
      for j = k + 1, #residuals do C:set(i, j, C:get(i, j) - C:get(i, k) * C:get(k, j) / variance) end
    end
  end
  return sum
end

local function indefinite()
  local covariance = toy:covariance():copy()
  covariance:set(1, 3, 0.06)
  covariance:set(3, 1, 0.06)
  return toy:with_covariance(covariance)
end

-- False alarms: by the scatter over ten seeds, under 1e-4.
describe("the ladder's likelihood", function()
  it("is the normalised Gaussian, with calibrators, flow or both, in any order of rows", function()
    for _, data in ipairs { toy, toy:take { 6, 2, 7, 4, 1 }, ladders.calibrators(toy), ladders.flow(toy),
      toy:take { 5 } } do
      local residuals = {}
      for i, row in data:rows() do
        local distance = 299792.458 / 71 * (1 + row.zHEL) * 2 * (1 - (1 + row.zHD) ^ -0.5)
        local modulus = row.IS_CALIBRATOR == 1 and row.CEPH_DIST or 5 * math.log(distance, 10) + 25
        residuals[i] = row.m_b_corr + 19.3 - modulus
      end
      local term = ladder { data = data, M_B = M_B, H0 = 71, cosmology = vela.cosmology.flat_lcdm { Omega_m = 1 } }
      local model, expected = vela.model { term }, log_density(residuals, data:covariance())
      support.near(expected, model:log_likelihood { M_B = -19.3 }, 1e-7)
      support.near(-2 * expected, model:chi2 { M_B = -19.3 } + term.ln_det + #data * math.log(2 * math.pi), 1e-7)
    end
  end)

  it("has gradients in M_B, a mass step, H0 and the cosmology", function()
    local step = parameter("step", uniform(-1, 1)) * vela.column("HOST_LOGMASS"):gt(10)
    local cosmology = vela.cosmology.wcdm { Omega_m = parameter("Omega_m", uniform(0, 1)),
      w = parameter("w", uniform(-2, 0)) }
    ladders.assert_gradient(vela.model { ladder { data = toy, M_B = M_B + step, H0 = H0, cosmology = cosmology } },
      { M_B = -19.2, step = 0.05, H0 = 68, Omega_m = 0.4, w = -0.8 })
  end)

  it("has its maximum and its widths where least squares puts them", function()
    local model, closed = vela.model { ladder { data = toy, M_B = M_B, H0 = H0 } }, vela.ladder.fit(toy)
    local best, fit = model:optimize(), model:sample { ess = 10000 }
    support.near(closed.M_B, best.values.M_B, 1e-4)
    support.near(closed.H0, best.values.H0, 1e-2)
    support.near(closed.chi2, best.chi2, 1e-5)
    support.near(-2 * best.log_likelihood + 2 * math.log(7), closed.bic, 1e-5)
    support.near(1, fit:summary().M_B.sd / closed.M_B_error, 0.05)
    support.near(1, fit:summary().H0.sd / closed.H0_error, 0.05)
    support.near(vela.tension(closed), vela.tension(fit), 0.15)
  end)

  it("needs an anchor for the flow alone", function()
    local flow = ladder { data = ladders.flow(toy), M_B = M_B, H0 = H0 }
    support.fails(function() vela.model { flow } end, "nothing to anchor")
    support.fails(function() vela.ladder.fit(ladders.flow(toy)) end, "nothing to anchor")
    assert.are.equal(2, vela.model { flow, ladder { data = ladders.calibrators(toy), M_B = M_B } }.dimension)
    support.near(5 * math.log(80 / 70, 10),
      vela.ladder.fit(ladders.flow(toy), { H0 = 80 }).M_B - vela.ladder.fit(ladders.flow(toy), { H0 = 70 }).M_B, 1e-12)
  end)

  it("simulates magnitudes with its own mean and covariance", function()
    local model, chi2 = vela.model { ladder { data = toy, M_B = M_B, H0 = H0 } }, 0
    for seed = 1, 200 do
      local truth = { M_B = -19, H0 = 80 }
      chi2 = chi2 + model:with_data(model:simulate(truth, { seed = support.seed(seed) })):chi2(truth) / 200
    end
    support.near(7, chi2, 4 * math.sqrt(14 / 200))
  end)

  it("names the cause of bad input", function()
    local function with(changes) return function() ladder { data = toy:with(changes), M_B = M_B, H0 = H0 } end end
    support.fails(with { CEPH_DIST = { 31, 31, -9, 29, -9, -9, -9 } }, "the calibrator 2021pit has no host distance")
    support.fails(with { zHD = { -1, 0, 0, 0, 0.1, 0, 0.1 } }, "b has z = 0")
    support.fails(with { m_b_corr = { 1, 1, 1, 0 / 0, 1, 1, 1 } }, "m_b_corr of 2011fe is missing")
    support.fails(function() ladder { data = toy, M_B = M_B } end, "needs H0")
    support.fails(function() ladder { data = toy, H0 = H0 } end, "M_B of ladder")
    support.fails(function() ladder { data = toy:take {}, M_B = M_B } end, "an empty table")
    support.fails(function() ladder { data = toy, M_B = M_B, H0 = H0, indefinite = true } end, '"refuse" or "allow"')
    local again = ladder { data = toy:take { 4 }, M_B = M_B }
    support.fails(function() vela.model { ladder { data = toy, M_B = M_B, H0 = H0 }, again } end, "in two terms")
  end)
end)

describe("an indefinite covariance", function()
  it("is refused, with the supernovae to blame and the way out", function()
    support.fails(function() ladder { data = indefinite(), M_B = M_B, H0 = H0 } end,
      "not positive definite", "a combination of 2001el, 2021pit.", ":repair_siblings()")
    support.fails(function() vela.ladder.fit(indefinite()) end, "not positive definite")
    support.fails(function() vela.ladder.control_test(indefinite(), { where = function(row) return row.c > 0 end }) end,
      "not positive definite")
  end)

  it("marks everything made from it when it is allowed, while a valid one marks nothing", function()
    local model = vela.model { ladder { data = indefinite(), M_B = M_B, H0 = H0, indefinite = "allow" } }
    for _, result in ipairs { model, model:optimize(), model:sample { ess = 100 },
      vela.ladder.fit(indefinite(), { indefinite = "allow" }),
      vela.ladder.control_test(indefinite(), { where = function(row) return row.c < 0 end, indefinite = "allow" }) } do
      assert.matches(marks.INVALID, tostring(result), 1, true)
    end
    assert.are.same({}, ladder { data = toy, M_B = M_B, H0 = H0, indefinite = "allow" }.marks)
  end)

  it("is never allowed to be singular", function()
    local twins = toy:take { 1, 3 }:with_covariance { { 0.01, 0.01 }, { 0.01, 0.01 } }
    support.fails(function() ladder { data = twins, M_B = M_B, indefinite = "allow" } end,
      "singular", "2001el, 2021pit")
  end)
end)

describe("a blinded ladder", function()
  it("moves M_B by the secret offset, and marks all that the calibrators touch", function()
    local script = support.file [[
      local vela = require "vela"
      local ladder, offset = vela.data.pantheon_plus():ladder(), require("vela.cosmology.blinding").offset()
      local fit = vela.ladder.fit(ladder)
      local term = vela.likelihood.ladder { data = ladder, M_B = fit.M_B, H0 = fit.H0 }
      assert(math.abs(require("vela.model.compile").evaluate(term.chi2) - fit.chi2) < 1e-6)
      print(("%.9f %s"):format(fit.M_B + offset, ladder:digest()))
      print(fit, term, vela.ladder.control_test(ladder, { where = function(row) return row.c > 0 end, draws = 10 }))
    ]]
    local open = support.run { "--simulated", script }
    local blind = support.run({ "--simulated", script }, { env = { VELA_BLIND = "a phrase" } })
    assert.are.equal(0, blind.status, blind.err)
    assert.are.equal(open.out:match "[^\n]+", blind.out:match "[^\n]+")
    assert.are_not.equal(open.out:match "H0[^\n]+", blind.out:match "H0[^\n]+")
    assert.are.equal(3, select(2, blind.out:gsub("BLINDED", "")))
    assert.are.equal(3, select(2, blind.out:gsub("SIMULATED", "")))
    assert.is_nil(open.out:find "BLINDED")
  end)
end)

describe("the multivariate normal", function()
  local normal = vela.likelihood.multivariate_normal

  it("takes its covariance from the data, and expressions over columns", function()
    local slope = parameter("slope", uniform(-5, 5))
    local model = vela.model { normal { data = toy, value = vela.column "zHD", mean = slope * vela.column "c" } }
    support.near(log_density((toy:column "zHD" - toy:column "c" * 2):list(), toy:covariance()),
      model:log_likelihood { slope = 2 }, 1e-12)
    ladders.assert_gradient(model, { slope = 1 })
  end)

  it("is an outside prior on a list of parameters, and its matrix is part of the model's identity", function()
    local function model_with(covariance)
      return vela.model { normal { value = { M_B, H0 }, mean = { -19, 70 }, covariance = covariance } }
    end
    local covariance = vela.matrix { { 0.01, 0.1 }, { 0.1, 4 } }
    support.near(log_density({ -0.1, 3 }, covariance),
      model_with(covariance):log_likelihood { M_B = -19.1, H0 = 73 }, 1e-10)
    assert.are_not.equal(identity.checksum(model_with(covariance)),
      identity.checksum(model_with { { 0.01, 0 }, { 0, 4 } }))
  end)

  it("names the cause of bad input", function()
    local function with(covariance)
      return function() normal { value = { M_B, H0 }, mean = 0, covariance = covariance } end
    end
    support.fails(with(nil), "needs a covariance")
    support.fails(with { { 1 } }, "1 × 1, but there are 2 values")
    support.fails(with { { 1, 0.5 }, { 0, 1 } }, "not symmetric")
    support.fails(with { { 1, 2 }, { 2, 1 } }, "not positive definite", "row 1, row 2")
    support.fails(function() normal { value = vela.column "c", mean = M_B, covariance = { { 1 } } } end, "needs data")
  end)
end)

describe("tension", function()
  it("is with Planck unless another measurement is given", function()
    support.near(2, vela.tension { 70, 1.2 }, 1e-12)
    support.near(2, vela.tension({ 1, 3 }, { 11, 4 }), 1e-12)
    support.fails(function() vela.tension(73) end, "{ value, error }")
    support.fails(function() vela.tension(vela.ladder.fit(ladders.calibrators(toy))) end, "no H0")
  end)
end)
