local catalogue = require "support.catalogue"
local linalg = require "vela.core.linalg"
local stand_in = require "vela.sn.data.stand_in"
local support = require "support"
local truth = require "vela.sn.data.stand_in.truth"
local vela = require "vela"

local function samples(release)
  local sne = catalogue.supernovae(release.rows, { hosts = release.hosts })
  return sne:where(function(sn) return sn.calibrator end), sne:where(function(sn)
    return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15
  end):without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }
end

-- The best H0, with all but the zero point of M_B at its true value.
local function population_H0(release)
  local calibrators, flow = samples(release)
  local shift = vela.parameter("shift", vela.prior.uniform(-1, 1))
  local old = vela.population("old", truth.old):with("old", { M_B = truth.old.M_B + shift })
  local young = vela.population("young", truth.young):with("young", { M_B = truth.young.M_B + shift })
  return vela.model {
    vela.likelihood.hubble_flow { data = flow, H0 = vela.parameter("H0", vela.prior.uniform(50, 100)),
      mixture = { { truth.f_old, old }, { 1 - truth.f_old, young } } },
    vela.likelihood.calibrators { data = calibrators, hosts = release.hosts, selection = { c = { -0.15, 0.15 } },
      population = young:with("cal", truth.calibrator) },
  }:optimize().values.H0
end

local function ladder_of(release)
  local rows = release.rows:where(function(row) return row.IS_CALIBRATOR == 1 or row.USED_IN_SH0ES_HF == 1 end)
  return rows:with_covariance(release.covariance())
end

-- False alarms: three comparisons at five standard errors, 1e-4 in all.
describe("the stand-in release", function()
  it("has the samples and the faults of the real one", function()
    local release = stand_in.release()
    local calibrators, flow = samples(release)
    assert.same({ 42, 37, 536 }, { #calibrators, #release.hosts, #flow })
    assert.is_true(#calibrators:where(function(sn) return sn.x1 < -0.8 end) >= 2)
    local audit = release.rows:audit()
    for _, finding in ipairs { "aliases", "merged", "missing_mass", "placeholder_mass", "mass_conflicts" } do
      assert(#audit[finding] > 0, finding)
    end
    local function mass(test) return flow:where(test):column("log_mass"):quantile(0.5) end
    assert.is_true(mass(function(sn) return sn.x1 < -1 end) > mass(function(sn) return sn.x1 > 0.5 end) + 0.2)
    assert.truthy(linalg.cholesky(release.covariance()))
  end)

  it("is the same at any seed, blinded or not, and says SIMULATED", function()
    local code = "local rows, hosts = vela.data.pantheon_plus(), vela.data.cepheid_hosts() "
      .. "print(rows:digest(), hosts:digest(), rows, hosts, rows:supernovae(), rows:audit())"
    local plain = support.run { "--simulated", "-e", code }.out
    local other = support.run({ "--simulated", "--seed", "7", "-e", code }, { env = { VELA_BLIND = "x" } }).out
    assert.equal(plain:match "^%x+%s%x+", assert(other:match "^%x+%s%x+"))
    assert.equal(4, select(2, plain:gsub("SIMULATED", "")))
  end)

  -- One release gives H0 to about 1, so the mean of 48 is good to 0.15.
  it("gives back its H0 by both methods, on average over seeds #slow", function()
    local populations, ladders, chi2, rows = 0, 0, 0, 0
    for seed = 1, 48 do
      local release = stand_in.generate(support.seed(seed))
      local ladder = ladder_of(release)
      local best = vela.model { vela.likelihood.ladder { data = ladder,
        H0 = vela.parameter("H0", vela.prior.uniform(50, 100)),
        M_B = vela.parameter("M_B", vela.prior.uniform(-21, -18)) } }:optimize()
      populations, ladders = populations + population_H0(release) / 48, ladders + best.values.H0 / 48
      chi2, rows = chi2 + best.chi2, rows + #ladder - 2
    end
    support.near(truth.H0, populations, 0.75, "two populations")
    support.near(truth.H0, ladders, 0.75, "the ladder")
    support.near(1, chi2 / rows, 0.049, "χ² a row")
  end)
end)
