-- The verdict on whether a model suits its data.
local list = require "vela.base.list"
local posteriors = require "support.posteriors"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local column, parameter, uniform, likelihood = vela.column, vela.parameter, vela.prior.uniform, vela.likelihood
local a, b = parameter("a", uniform(-50, 50)), parameter("b", uniform(-50, 50))

local function noise(count, seed, scatter)
  local stream = random.new(support.seed(seed))
  return vela.table { name = list.generate(count, function(i) return ("s%d_%d"):format(seed, i) end),
    x = list.generate(count, function(i) return i / count end),
    y = list.generate(count, function() return (scatter or 1) * stream:normal() end) }
end

local function line(data, sigma)
  return likelihood.normal { data = data, value = column "y", mean = a + b * column "x", sigma = sigma or 1 }
end

local function fit_of(...) return posteriors.quietly(vela.model { ... }, { ess = 400, chains = 2 }) end

-- False alarms: 4e-4 in all, nearly all from the count of conflicts.
describe("the χ² of a term", function()
  it("is the least χ² plus about one for each parameter, and is printed", function()
    local data = noise(40, 1)
    local fit, least = fit_of(line(data)), vela.model { line(data) }:optimize().chi2
    assert.same({ "normal", 40 }, { fit.run.chi2[1].term, fit.run.chi2[1].rows })
    support.near(least + 2.5, fit.run.chi2[1].chi2, 2.5)
    assert.matches("χ²[^\n]*normal %d+%.%d for 40", tostring(fit))
    assert.same({ {}, {} }, { fit.problems, fit.marks })
  end)

  it("is a problem if far too high, which names the worst row and marks every product", function()
    local data = noise(40, 2):with { y = function(row, i) return i == 7 and 20 or row.y end }
    local correlated = data:with_covariance(vela.matrix(list.generate(40, function(i)
      return list.generate(40, function(j) return 0.3 ^ math.abs(i - j) end)
    end)))
    for _, term in ipairs { line(data), likelihood.multivariate_normal { data = correlated, value = column "y",
      mean = a } } do
      local fit = fit_of(term)
      assert.matches("does not fit " .. term.name .. ".*far too high.*worst are s2_7 %(%+[12]%d", fit.problems[1])
      local loaded = vela.load(fit:save(support.folder() .. "/fit"))
      for _, product in ipairs { fit, fit:draws(), loaded, vela.tabulate { { "fit", fit } }, fit:evidence(),
        vela.model { term }:optimize() } do
        assert.matches("MODEL DOES NOT FIT", tostring(product))
      end
      assert.matches("MODEL DOES NOT FIT", fit:corner():script())
    end
  end)

  it("is a problem if far too low, but not where the errors are fitted", function()
    local data = noise(200, 3, 0.5)
    assert.matches("far too low", fit_of(line(data)).problems[1])
    local fitted = fit_of(line(data, parameter("sigma", uniform(0, 9))))
    assert.same({}, fitted.problems)
    assert.is_nil(fitted.run.chi2)
  end)

  it("allows for as many parameters as rows", function()
    local members = parameter("m", vela.prior.normal(0, 30), { size = 60 })
    local model = vela.model { likelihood.normal { data = noise(60, 4, 30), value = column "y", mean = members,
      sigma = 1 } }
    assert.same({}, model:sample().marks)
    assert.same({}, model:optimize().marks)
  end)
end)

describe("a conflict between terms", function()
  -- Each has a slope of its own, so the two share `a` alone, which they measure to 0.1.
  local function measuring(seed, offset)
    local data = noise(100, seed)
    data = data:with { x = data.x - data.x:mean(), y = data.y - data.y:mean() + offset }
    return likelihood.normal { data = data, value = column "y", sigma = 1,
      mean = a + parameter("slope" .. seed, uniform(-50, 50)) * column "x" }
  end

  it("is measured exactly, named and marked", function()
    local fit = fit_of(measuring(1, 0), measuring(2, 4.5 * math.sqrt(0.02)))
    assert.matches("disagrees with normal[ 2]* on a, by 4.5σ", table.concat(fit.problems))
    assert.is_true(list.contains(fit:draws().marks, "LIKELIHOODS CONFLICT"))
    assert.not_matches("conflict", table.concat(fit_of(measuring(1, 0), measuring(2, 3 * math.sqrt(0.02))).problems))
  end)

  it("is found where the other side is a prior and a likelihood that is not Gaussian", function()
    local outside = likelihood.normal { value = a, mean = 0.8, sigma = 0.01 }
    local robust = likelihood.student_t { data = noise(300, 5), value = column "y", mean = a, sigma = 1, nu = 30 }
    assert.matches("normal disagrees with student_t on a", table.concat(fit_of(outside, robust).problems))
  end)

  it("and a misfit are seldom reported of right models #slow", function()
    local marked = list.filter(list.numbers(400), function(seed)
      return fit_of(line(noise(20, 2 * seed)), line(noise(5, 2 * seed + 1))).marks[1]
    end)
    assert.is_true(#marked <= 4) -- 0.4 are expected at most
  end)

  support.with_data("is that of the ladder and the CMB", function()
    local H0 = parameter("H0", uniform(50, 100))
    local cosmology = vela.cosmology.flat_lcdm { H0 = H0, Omega_m = parameter("Omega_m", uniform(0.1, 0.7)),
      omega_b = parameter("omega_b", uniform(0.018, 0.026)) }
    local ladder = likelihood.ladder { data = vela.data.pantheon_plus():ladder():repair_siblings(), H0 = H0,
      M_B = parameter("M_B", uniform(-21, -18)), cosmology = vela.cosmology.kinematic {} }
    local cmb = likelihood.cmb { cosmology = cosmology }
    local one, other = fit_of(ladder), fit_of(cmb)
    assert.same({ {}, {} }, { one.problems, other.problems })
    local found = support.number_after("on H0, by ", table.concat(fit_of(ladder, cmb).problems))
    support.near((one.H0.mean - other.H0.mean) / math.sqrt(one.H0.sd ^ 2 + other.H0.sd ^ 2), found, 0.7)
  end)
end)
