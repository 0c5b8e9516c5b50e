-- Hubble diagrams and BAO tables as people bring them.
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood
local truth = vela.cosmology.flat_lcdm { Omega_m = 0.3, H0 = 70 }
local Omega_m = parameter("Omega_m", uniform(0.01, 0.99))
local free = vela.cosmology.flat_lcdm { Omega_m = Omega_m }

local function diagram(seed, scatter)
  local stream, z = random.new(seed), list.generate(14, function(i) return 0.07 * i end)
  local mu = list.map(z, function(at) return truth:modulus_at(at) + scatter * stream:normal() end)
  return vela.table { z = z, mu = mu }:with { mu_err = 0.03 }
end

local function best(...) return vela.model { ... }:optimize().values end

describe("a Hubble diagram", function()
  it("may be an lcparam file, whose rows are numbered or all called 0.0", function()
    local rows = diagram(1, 0)
    local function lcparam(name, x1)
      return vela.table { name = list.generate(14, name), zcmb = rows.z, mb = rows.mu - 19.3, dmb = rows.mu_err }
        :with { x1 = x1, color = 0 }
    end
    local zeros, counted = lcparam(function() return "0.0" end, 0), lcparam(function(i) return tostring(i - 1) end, 0)
    support.near(0.3, best(likelihood.distances { data = zeros, cosmology = free }).Omega_m, 1e-3)
    local term = likelihood.distances { data = zeros, H0 = 70, M_B = parameter("M_B", uniform(-21, -18)) }
    assert.equal(14, #vela.model { term }:sample():loo().pointwise)
    local nearer = counted:with { zcmb = counted.zcmb - 0.02, mb = diagram(2, 0.1).mu - 19.3 }
    assert.truthy(vela.model { likelihood.distances { data = counted, cosmology = free },
      likelihood.distances { data = nearer, cosmology = free } })
    support.fails(function() likelihood.distances { data = lcparam(tostring, 0.5) } end, "finds no column")
  end)

  it("names a column of redshifts that stands beside a band called z", function()
    local rows = diagram(1, 0):rename { z = "redshift" }
    support.near(0.3, best(likelihood.distances { data = rows, cosmology = free }).Omega_m, 1e-3)
    support.fails(function() likelihood.distances { data = rows:with { z = 20.5 } } end, '"redshift"')
  end)

  it("measures H0 only if its moduli are said to be absolute", function()
    local options = { data = diagram(1, 0), M_B = 0, H0 = parameter("H0", uniform(50, 100)), cosmology = free }
    support.fails(function() likelihood.distances(options) end, "arbitrary zero point", "calibrated = true")
    support.near(70, best(likelihood.distances(list.merged(options, { calibrated = true }))).H0, 0.01)
  end)

  it("may not stand beside a rounded or shifted copy, but beside other measurements at the same redshifts", function()
    local rows = diagram(1, 0.03)
    local function beside(other)
      return vela.model { likelihood.distances { data = rows, cosmology = free },
        likelihood.distances { data = other, cosmology = free } }
    end
    for _, copy in ipairs { rows:with { mu = rows.mu:map(function(mu) return math.floor(1e3 * mu + 0.5) / 1e3 end) },
      rows:with { mu = rows.mu - 19.3 }:sort "-z":head(9) } do
      support.fails(function() beside(copy) end, "count twice")
    end
    for seed = 2, 50 do assert.truthy(beside(diagram(seed, 0.03))) end
  end)

  it("may not hold one supernova under two spellings, unless a covariance ties them", function()
    local rows = diagram(1, 0.03):head(3):with { name = { "2030a", "2030b", "SN2030a" }, z = { 0.1, 0.2, 0.1 } }
    support.fails(function() likelihood.distances { data = rows } end, "SN2030a is twice")
    assert.truthy(likelihood.distances { data = rows:with_covariance { { 2, 0, 1 }, { 0, 2, 0 }, { 1, 0, 2 } } })
  end)
end)

describe("a table of BAO", function()
  -- In a universe of matter alone, D_H = (c/H0) / (1 + z)^1.5 and D_M = 2 (c/H0) (1 − 1 / √(1 + z)).
  local hubble = 299792.458 / 70 / 150
  local text = ("# [z] [value at z] [quantity]\n3 %.9f DM_over_rs\n3 %.9f DH_over_rs\n3 8 F_AP\n"):format(hubble,
    hubble / 8)

  it("may have DESI's own header, and F_AP", function()
    local rows = vela.data.read(support.file(text)):with { sigma = 0.01 }
    local matter = vela.cosmology.flat_lcdm { H0 = 70, Omega_m = 1 }
    local term = likelihood.bao { data = rows, cosmology = matter, r_d = parameter("r_d", uniform(100, 200)) }
    support.near(0, vela.model { term }:chi2 { r_d = 150 }, 1e-4)
    local script = vela.plot.bao { rows, cosmology = matter, r_d = 150 }:script()
    assert.matches([[D\137M \057 D\137H]], script, 1, true) -- "D_M / D_H", as gnuplot is given it
  end)

  it("may hold no code, even in its only row", function()
    local row = vela.table { z = { 0.5 }, value = { -9 }, quantity = { "DM_over_rd" }, sigma = { 0.1 } }
    support.fails(function() likelihood.bao { data = row, cosmology = truth, r_d = 147 } end, "row 1", "-9")
  end)
end)
