-- Every likelihood that takes a table meets every kind of bad one. A new likelihood joins by itself: it is given those
-- of OPTIONS that it knows.
local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local column, ROWS = vela.column, 8
local M_B = vela.parameter("M_B", vela.prior.uniform(-21, -18))
local cosmology = vela.cosmology.flat_lcdm { H0 = 70 }

local raw = populations.sample(ROWS)
raw = raw:with { mu = function(sn) return cosmology:modulus_at(sn.z) + sn.c end, zHD = raw.z, zHEL = raw.z_hel,
  value = 30 * raw.z + raw.c ^ 2, quantity = "DM_over_rd", sigma = 0.1, IS_CALIBRATOR = 0, CEPH_DIST = -9.0 }
raw = raw:with { m_b_corr = raw.mu - 19.3, CID = raw.name }

local OPTIONS = { value = column "m_b_corr", mean = M_B + 36, sigma = column "sigma", nu = 4, M_B = M_B, H0 = 70,
  cosmology = cosmology, r_d = 147, of = { "m_b_corr" }, log_density = -(column "m_b_corr" - M_B - 36) ^ 2,
  population = vela.population("all", list.merged(populations.old, { M_B = M_B })),
  hosts = vela.data.hosts(vela.table { host = raw.name, supernovae = raw.name, mu = raw.mu, sigma = raw.sigma },
    { shared_error = 0 }) }

local function diagonal(size)
  return list.generate(size, function(i) return list.generate(size, function(j) return i == j and 0.01 or 0 end) end)
end

local function make(name, data, wants_covariance)
  local options = list.merged(OPTIONS, { data = data })
  if wants_covariance then options.data, options.sigma = data:with_covariance(diagonal(#data)), nil end
  while true do
    local succeeded, result = pcall(vela.likelihood[name], options)
    local unknown = not succeeded and result:match('unknown option of ' .. name .. ' "([%w_]+)"')
    if not unknown then return assert(succeeded and result, result), options end
    options[unknown] = nil
  end
end

local function log_likelihood(term)
  local model = vela.model { term }
  return model:log_likelihood(model:__names()[1] and { M_B = -19.3 } or {})
end

-- These have no table, or read it in Lua where vela cannot see.
local OUTSIDE = list.positions { "cmb", "custom" }

for _, name in ipairs(list.filter(list.keys(vela.likelihood), function(each) return not OUTSIDE[each] end)) do
  describe("the table of " .. name, function()
    tables.quietly()
    local sne, wants_covariance
    local function term(data) return (make(name, data, wants_covariance)) end
    setup(function()
      sne = raw:supernovae()
      wants_covariance = not pcall(make, name, sne)
    end)

    it("may hold no missing-value code", function()
      for _, observed in ipairs(term(sne):observed_columns()) do
        for _, code in ipairs { -9, -99, -999, 99, 999 } do
          local coded = sne:with { [observed] = function(sn, row) return row == 3 and code or sn[observed] end }
          support.fails(function() term(coded) end, "sn3")
        end
      end
    end)

    it("may hold no row twice", function()
      support.fails(function() vela.model { term(sne:take { 1, 2, 3, 4, 2 }) } end, "twice")
    end)

    it("may not have lost its covariance in a file", function()
      local read = vela.data.read(sne:with_covariance(diagonal(ROWS)):save(support.folder() .. "/t.ecsv"))
      support.fails(function() make(name, read) end, "covariance")
      assert.equal(log_likelihood(term(sne)), log_likelihood(term(read:without_covariance())))
    end)

    it("gives the same likelihood whenever a column was added", function()
      for _, added in ipairs { { z_err = 0.002 }, { PROB_SNNV19 = 0.5 } } do
        assert.equal(log_likelihood(term(raw:with(added):supernovae())), log_likelihood(term(sne:with(added))))
      end
    end)

    it("gives the same likelihood once it is saved and read back", function()
      local known = sne:with { z_err = 0.002 }:with_meta { nature = { cuts = { c = { -0.15, 0.15 } } } }
      for _, format in ipairs { "csv", "ecsv", "fitres", "fits" } do
        local read = vela.data.read(known:save(support.folder() .. "/t." .. format))
        assert.equal(log_likelihood(term(known)), log_likelihood(term(read)), format)
      end
    end)
  end)
end

describe("a table's own nature", function()
  tables.quietly()

  it("counts a column of redshift errors that comes late", function()
    local sne = raw:supernovae()
    local late = log_likelihood((make("hubble_flow", sne:with { z_err = 0.01 })))
    assert.is_true(math.abs(late - log_likelihood((make("hubble_flow", sne)))) > 1)
  end)

  it("finds a repeated row among rows that measured the same value", function()
    local rows = vela.table { name = { "a", "b", "a" }, y = { 1, 1, 1 }, x = { 1, 2, 3 } }
    local function term(data)
      return vela.likelihood.normal { data = data, value = column "y", mean = M_B, sigma = 1 }
    end
    assert.truthy(term(rows))
    support.fails(function() term(rows:take { 1, 2, 3, 1 }) end, "row of a is twice")
  end)

  it("lets whole numbers and values among the others be −9 or 99", function()
    for _, y in ipairs { { 1, 2, 99 }, { 90.5, 99.0, 95.5 }, { -9.0, -7.5, 3.5 } } do
      assert.truthy(vela.likelihood.normal { data = vela.table { y = y }, value = column "y", mean = M_B, sigma = 1 })
    end
  end)

  it("marks a free cosmology that has no systematic errors", function()
    local free = vela.cosmology.flat_lcdm { Omega_m = vela.parameter("Omega_m", vela.prior.uniform(0, 1)) }
    local function marks_of(data, own)
      return vela.likelihood.hubble_flow { data = data, H0 = 70, cosmology = own, population = OPTIONS.population,
        plain = true, systematics = true }.marks
    end
    assert.same({ "STATISTICAL ERRORS ONLY" }, marks_of(raw, free))
    assert.same({}, marks_of(raw, cosmology))
    assert.same({}, marks_of(raw:with_systematics { drift = { mB = 0.01 } }, free))
    local diagram = raw:select("z", "mu", "sigma")
    assert.same({ "STATISTICAL ERRORS ONLY" }, vela.likelihood.distances { data = diagram, cosmology = free }.marks)
    local correlated = diagram:with_covariance(diagonal(ROWS))
    assert.same({}, vela.likelihood.distances { data = correlated, cosmology = free }.marks)
  end)

  it("keeps errors of redshift from the calibrators", function()
    local function names(systematics)
      return table.concat(vela.model { (make("calibrators", raw:with_systematics(systematics))) }:__names(), " ")
    end
    local found = names { velocities = diagonal(ROWS), ["BULK.1"] = { mB = 0.2 }, filter = { mB = 0.01 } }
    assert.matches("systematics.filter", found, 1, true)
    assert.is_nil(found:find "velocities" or found:find "BULK")
    support.fails(function() names { pv = { mB = 0.2 } } end, '"pv" moves the calibrators by 0.20 mag', "velocities")
  end)

  it("refuses to fit again the distances of a fit under a magnitude limit", function()
    local function refit(selection)
      local own = vela.model { vela.likelihood.hubble_flow { data = raw, H0 = 70, population = OPTIONS.population,
        selection = selection } }:sample { ess = 400 }:supernovae()
      local joined = raw:select("name", "z_hel"):join(own, "name")
      local read = vela.data.read(joined:save(support.folder() .. "/own.csv"))
      return vela.likelihood.distances { data = read, sigma = "mu_sd" }
    end
    assert.truthy(refit {})
    support.fails(function() refit { magnitude = { cut = 20, sigma = 0.3 } } end, "not corrected")
  end)
end)

describe("real tables that are taken for what they are not", function()
  tables.quietly()
  local free = vela.cosmology.flat_lcdm { Omega_m = vela.parameter("Omega_m", vela.prior.uniform(0, 1)) }

  support.with_data("JLA's raw magnitudes are no Hubble diagram", function(folder)
    local rows = vela.data.read(folder .. "/other/jla_lcparams.txt")
    local mode = vela.model { vela.likelihood.distances { data = rows, value = "mb", sigma = "dmb", cosmology = free } }
      :optimize()
    assert.matches("for 740 rows is far too high", mode.problems[1])
  end)

  support.with_data("Union3's lcparam file is its published bins again", function(folder)
    local own = vela.data.read(folder .. "/union3/lcparam_full.txt")
      :with_covariance(folder .. "/union3/mag_covmat.txt", { kind = "total" })
    local terms = list.map({ own, vela.data.hubble_diagram "union3" }, function(data)
      return vela.likelihood.distances { data = data, cosmology = free }
    end)
    support.near(vela.model { terms[2] }:chi2 { Omega_m = 0.35 }, vela.model { terms[1] }:chi2 { Omega_m = 0.35 }, 0.01)
    support.fails(function() vela.model(terms) end, "22 of 22 rows")
  end)

  support.with_data("Union3's bulk flows do not move its calibrators #slow", function()
    local hosts = vela.data.cepheid_hosts()
    local sne = vela.data.union3():supernovae { hosts = hosts }:where(function(sn) return sn.calibrator end)
    local function M_B_error(data)
      return vela.model { vela.likelihood.calibrators { data = data, hosts = hosts, population = OPTIONS.population,
        selection = { magnitude = false } } }:optimize().errors.M_B
    end
    support.near(M_B_error(sne:without_systematics "BULK"), M_B_error(sne), 1e-6)
  end)
end)
