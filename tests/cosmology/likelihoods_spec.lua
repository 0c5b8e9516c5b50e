local dark_energy = require "support.dark_energy"
local list = require "vela.base.list"
local support = require "support"
local vela = require "vela"

local likelihood, parameter, prior = vela.likelihood, vela.parameter, vela.prior

describe("bao and cmb", function()
  local H0, omega_b = parameter("H0", prior.uniform(50, 100)), parameter("omega_b", prior.uniform(0.018, 0.026))
  local Omega_m, r_d = parameter("Omega_m", prior.uniform(0.1, 0.7)), parameter("r_d", prior.uniform(100, 200))
  local early = vela.cosmology.flat_lcdm { H0 = H0, Omega_m = Omega_m, omega_b = omega_b }
  local late = vela.cosmology.flat_lcdm { H0 = H0, Omega_m = Omega_m }
  local rows = vela.table { z = { 3, 1.25, 3 }, value = { 28, 18, 3.4 }, sigma = { 1, 2, 0.5 },
    quantity = { "DM_over_rs", "D_V/r_d", "DH_over_rd" } }
  local function bao(changes) return likelihood.bao(list.merged({ data = rows, cosmology = early }, changes)) end

  it("go by each row's label, as the closed forms of a universe of matter show", function()
    local D = 299792.458 / 70 / 150
    local expected = (28 - D) ^ 2 + (18 - D * (1.25 * (2 / 3) ^ 2 / 1.5 ^ 3) ^ (1 / 3)) ^ 2 / 4
      + (3.4 - D / 8) ^ 2 / 0.25
    local model = vela.model { bao { cosmology = vela.cosmology.flat_lcdm { H0 = 70, Omega_m = 1 }, r_d = r_d } }
    support.near(expected, model:chi2 { r_d = 150 }, 1e-7)
    support.near(-(expected + 3 * math.log(2 * math.pi)) / 2, model:log_likelihood { r_d = 150 }, 1e-7)
  end)

  it("give the CMB alone the results of the chain that it sums up, or DESI's on request", function()
    local function peak(version)
      local term = likelihood.cmb { cosmology = early, version = version }
      return vela.model { term, derived = { r_d = early.r_d, matter = Omega_m * (H0 / 100) ^ 2 } }:optimize().values
    end
    -- The means of Lemos & Lewis's chain, within a tenth of their errors. DESI's omega_bc is its Omega_m h².
    local own = peak()
    support.near(67.49, own.H0, 0.05)
    support.near(0.3120, own.Omega_m, 0.0007)
    support.near(147.46, own.r_d, 0.03)
    support.near(0.14207901, own.matter, 1e-6)
    support.near(0.14207901 + 0.00064487, peak "desi_dr2".matter, 1e-6)
  end)

  it("tell whether H0 is anchored", function()
    local flow = likelihood.distances { cosmology = early, M_B = parameter("M_B", prior.uniform(-21, -18)),
      data = vela.table { z = { 0.1, 0.5 }, m_b_corr = { 19, 23 }, sigma = { 0.1, 0.1 } } }
    local shape = likelihood.distances { data = flow.data, cosmology = early }
    support.fails(function() vela.model { bao {} } end, "H0 and omega_b are both free in bao")
    support.fails(function() vela.model { bao {}, shape } end, "H0 and omega_b are both free in bao")
    support.fails(function() vela.model { bao { cosmology = late, r_d = r_d } } end, "H0 and r_d are both free in bao")
    support.fails(function() vela.model { flow } end, "H0 and M_B are both free in distances")
    assert.equal(4, vela.model { flow, likelihood.cmb { cosmology = early } }.dimension)
    assert.equal(4, vela.model { flow, bao { r_d = 147 } }.dimension)
    assert.equal(4, vela.model { flow, bao {}, likelihood.normal { value = omega_b, mean = 0.022,
      sigma = 1e-3 } }.dimension)
  end)

  it("name the cause of bad input", function()
    support.fails(function() bao { data = rows:with { quantity = { "DM_over_rs", "DA_over_rs", "x" } } } end,
      'unknown BAO quantity "DA_over_rs" in row 2')
    support.fails(function() bao { data = rows:with { z = { 1, 0, 1 } } } end, "row 2 has z = 0")
    support.fails(function() bao { data = rows:drop "sigma" } end, "needs a covariance")
    support.fails(function() rows:with_covariance { { 1, 0 }, { 0, 1 } } end, "2 × 2", "3 rows")
    support.fails(function() bao { cosmology = late } end, "bao without an r_d needs a cosmology with H0 and omega_b")
    support.fails(function() likelihood.cmb { cosmology = late } end, "cmb needs a cosmology with H0 and omega_b")
    support.fails(function() vela.data.bao "desi" end, '"desi_dr2"')
    support.fails(function() likelihood.cmb { cosmology = early, version = "desi" } end, '"desi_dr2", not "desi"')
    local cmb = likelihood.cmb { cosmology = early }
    support.fails(function() vela.model { cmb, cmb } end, "the CMB is in two cmb terms")
    support.fails(function() vela.model { cmb, bao {}, bao { data = rows:head(1) } } end,
      "at z = 3 is in two bao terms")
    support.fails(function() vela.model { cmb }:log_likelihood { H0 = 51, Omega_m = 0.11, omega_b = 0.022 } end,
      "omega_bc must be between")
  end)

  it("warn where the range of recombination shapes a fit", function()
    local loose = vela.cosmology.flat_lcdm { H0 = H0, Omega_m = 0.1, omega_b = 0.022 }
    local function problems(factor)
      local data = rows:with { value = { 45, 25, 9.2 }, sigma = rows:column "sigma" * factor }
      return table.concat(vela.model { bao { data = data, cosmology = loose } }:sample { ess = 200 }.problems)
    end
    assert.matches("limits of vela's recombination shape the result.*omega_bc", problems(100))
    assert.is_nil(problems(0.1):find "recombination")
  end)

  support.with_data("are saved, loaded, simulated and checked #slow", function()
    local model, folder = dark_energy.model("w0wacdm", "bao+cmb+union3"), support.folder() .. "/fit"
    local fit = model:sample()
    fit:save(folder)
    local loaded = vela.load(folder)
    assert.equal(model:log_likelihood(fit:means()), loaded.model:log_likelihood(fit:means()))
    support.near(fit:evidence().log_evidence, loaded:evidence().log_evidence, 1e-9)
    local sum, mocks = 0, 200
    for seed = 1, mocks do
      local mock = model:with_data(model:simulate(fit:means(), { seed = support.seed(seed) }))
      sum = sum + mock:chi2(fit:means()) - model:evaluate(model.terms[2].chi2, fit:means())
    end
    -- 13 distances of BAO, and 22 bins less their offset. False alarms: 6e-5.
    support.near(34, sum / mocks, 4 * math.sqrt(68 / mocks))
    assert.is_true(fit:posterior_predictive { mocks = 100 }.table:column "p":count() > 0)
  end)
end)

-- The figures are those of an independent implementation in NumPyro. False alarms: about 1e-3 in all.
describe("dark energy from the real data", function()
  for _, case in ipairs {
    { "flat_lcdm", "union3", 23.96, Omega_m = { 0.358, 0.027 } },
    { "flat_lcdm", "des", 1689.18, Omega_m = { 0.349, 0.011 } },
    { "flat_lcdm", "bao+bbn", 10.28, H0 = { 68.55, 0.60 }, Omega_m = { 0.2977, 0.0086 } },
    { "flat_lcdm", "bao+cmb", 15.16, H0 = { 68.36, 0.29 } },
    { "w0wacdm", "bao+cmb", 7.14, w0 = { -0.44, 0.21 }, wa = { -1.69, 0.61 } },
    { "flat_lcdm", "bao+cmb+union3", 43.59, H0 = { 68.26, 0.29 } },
    { "w0wacdm", "bao+cmb+union3", 29.80, H0 = { 65.93, 0.83 }, w0 = { -0.677, 0.089 }, wa = { -1.04, 0.31 } },
  } do
    support.with_data(("matches the reference for %s with %s #slow"):format(case[1], case[2]), function()
      local model = dark_energy.model(case[1], case[2])
      support.near(case[3], model:optimize().chi2, 0.05)
      local summary = model:sample { ess = 20000 }:summary()
      for _, name in ipairs(list.filter(list.keys(case), function(key) return type(key) == "string" end)) do
        local mean, sd = table.unpack(case[name])
        support.near(mean, summary[name].mean, 0.1 * sd, "mean of " .. name)
        support.near(sd, summary[name].sd, 0.1 * sd, "width of " .. name)
      end
    end)
  end

  support.with_data("prefers w0wa by the reference's Δχ²", function()
    local found = vela.significance(dark_energy.model("flat_lcdm", "bao+cmb+union3"),
      dark_energy.model("w0wacdm", "bao+cmb+union3"))
    support.near(43.59 - 29.80, found.delta_chi2, 0.05)
    support.near(math.exp(-found.delta_chi2 / 2), found.p, 1e-12)
  end)

  support.with_data("prefers it less with the CMB's own omega_bc", function()
    for data, expected in pairs { ["bao+source"] = 6.60, ["bao+source+union3"] = 12.78 } do
      local function chi2(family) return dark_energy.model(family, data):optimize().chi2 end
      support.near(expected, chi2 "flat_lcdm" - chi2 "w0wacdm", 0.05)
    end
  end)

  support.with_data("does not diverge for w0wa with nucleosynthesis, under a prior of w0 + wa < 0 #slow", function()
    local w0, omega_b = parameter("w0", prior.uniform(-2, 1)), parameter("omega_b", prior.uniform(0.018, 0.026))
    local own = vela.cosmology.w0wacdm { H0 = parameter("H0", prior.uniform(50, 100)), omega_b = omega_b, w0 = w0,
      Omega_m = parameter("Omega_m", prior.uniform(0.1, 0.7)), wa = parameter("wa", prior.flat(-3, -w0)) }
    local model = vela.model { likelihood.bao { data = vela.data.bao "desi_dr2", cosmology = own },
      likelihood.normal { value = omega_b, mean = 0.02218, sigma = 0.00055 } }
    for seed = 1, 5 do assert.equal(0, model:sample { seed = seed }.run.divergences, "seed " .. seed) end
  end)

  for _, case in ipairs { { "w0wacdm", "des" }, { "w0wacdm", "bao+cmb" },
    { "w0wacdm", "bao+cmb+union3" }, { "wcdm", "one's own normal" } } do
    local name = ("converges by default at 20 seeds for %s with %s #slow"):format(case[1], case[2])
    support.with_data(name, function(folder)
      local model = case[2]:find "normal" and dark_energy.by_hand(folder) or dark_energy.model(case[1], case[2])
      for seed = 1, 20 do
        assert.is_true(model:sample { seed = support.seed(seed) }.converged, "seed " .. seed)
      end
    end)
  end
end)
