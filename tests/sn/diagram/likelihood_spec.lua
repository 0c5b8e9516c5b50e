local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local distances, parameter, uniform = vela.likelihood.distances, vela.parameter, vela.prior.uniform

local function diagram(size, shared)
  local stream = random.new(size)
  local function each(value) return list.map(list.numbers(size), value) end
  local z = each(function() return 0.02 + 0.3 * stream:uniform() end)
  local errors = each(function() return 0.1 + 0.1 * stream:uniform() end)
  local rows = vela.table { z = z, z_hel = each(function(i) return z[i] + 0.001 end), mu_err = errors,
    mu = each(function(i) return exact.modulus(z[i], z[i] + 0.001, 70) + 0.3 + errors[i] * stream:normal() end) }
  return shared and rows:with_covariance(each(function(i)
    return each(function(j) return shared * z[i] * z[j] + (i == j and errors[i] ^ 2 or 0) end)
  end)) or rows
end

describe("the likelihood of a Hubble diagram", function()
  local Omega_m, M_B = parameter("Omega_m", uniform(0, 1)), parameter("M_B", uniform(-1, 2))
  local free = vela.cosmology.lcdm { Omega_m = Omega_m, Omega_k = parameter("Omega_k", uniform(-9, 9)), H0 = 70 }
  local USUAL = { Omega_m = 0.315, Omega_k = 0 }

  for what, rows in pairs { errors = diagram(30), ["a covariance"] = diagram(30, 0.05),
    ["a covariance that is projected"] = diagram(200, 0.05) } do
    local tied = vela.model { distances { data = rows, cosmology = free, M_B = M_B } }
    local model = vela.model { distances { data = rows, cosmology = free } }

    it("with " .. what .. " is Gaussian about M_B plus the modulus", function()
      local residuals = rows:with { r = function(sn) return sn.mu - 0.25 - exact.modulus(sn.z, sn.z_hel,
        70) end }:column "r"
      local weighted = rows:covariance() and linalg.solve(rows:covariance(), residuals)
        or residuals / rows:column "mu_err" ^ 2
      support.near((residuals * weighted):sum(), tied:chi2(list.merged(USUAL, { M_B = 0.25 })), 1e-5)
    end)

    it("with " .. what .. " integrates its offset out", function()
      local sum, least = 0, math.huge
      for step = -300, 300 do
        local values = list.merged(USUAL, { M_B = 0.3 + step / 1000 })
        sum, least = sum + math.exp(tied:log_likelihood(values)) / 1000, math.min(least, tied:chi2(values))
      end
      support.near(math.log(sum), model:log_likelihood(USUAL), 1e-6)
      support.near(least, model:chi2(USUAL), 0.01)
      assert_gradient(model, { -3, 0.2 }, 1e-6)
    end)

    it("with " .. what .. " rejects a universe that bounces", function()
      assert.equal(-math.huge, model:log_likelihood { Omega_m = 0.01, Omega_k = -5 })
      assert.equal(-math.huge, tied:log_likelihood { Omega_m = 0.01, Omega_k = -5, M_B = 0 })
    end)
  end

  it("takes errors that depend on a parameter, and recovers them from its own mock", function()
    local scatter = parameter("scatter", uniform(0, 1))
    local model = vela.model { distances { data = diagram(2000), sigma = vela.sqrt(vela.column "mu_err" ^ 2
      + scatter ^ 2) } }
    local mode = model:with_data(model:simulate({ scatter = 0.2 }, { seed = support.seed(1) })):optimize()
    support.near(0.2, mode.values.scatter, 4 * mode.errors.scatter) -- false alarms: 6e-5
  end)

  it("finds its columns by name, and asks where it cannot tell", function()
    local rows = diagram(5)
    local function chi2(data, options)
      return vela.model { distances(list.merged({ data = data }, options)) }:chi2 {}
    end
    local released = rows:rename { z = "zHD", z_hel = "zHEL", mu = "MU", mu_err = "MUERR" }:with { zCMB = 1 }
    assert.equal(chi2(rows), chi2(released))
    assert.equal(chi2(rows), chi2(rows:rename { mu = "mb", mu_err = "dmb" }, { value = "mb", sigma = "dmb" }))
    support.fails(function() chi2(rows:rename { mu = "mB" }) end, "no column of distance moduli", 'value = "mu"')
    support.fails(function() chi2(rows:with { zcmb = 0.1 }) end, '"z" and "zcmb" could each be the z')
    support.fails(function() chi2(rows:drop "mu_err") end, "no column of errors, and no covariance")
    support.fails(function() chi2(diagram(5, 0.1), { sigma = 0.1 }) end, "takes no sigma")
    support.fails(function() chi2(rows:with { z = { 0.1, 0.1, 12, 0.1, 0.1 } }) end, "row 3 has z = 12")
    support.fails(function() chi2(rows:with { mu_err = 0 }) end, "cannot be zero")
    support.fails(function() chi2(rows, { H0 = 70 }) end, "no use for an H0")
    support.fails(function() chi2(rows, { M_B = 0 }) end, "distances with an M_B needs H0")
    support.fails(function() chi2(rows:with { IS_CALIBRATOR = 1, z = 0.005 }) end, "use vela.likelihood.ladder")
  end)

  it("may not share supernovae with another term", function()
    local rows, sne = diagram(4), require "support.populations".sample(3)
    local function both(first, second)
      local is_table = getmetatable(second) == getmetatable(first)
      return vela.model { distances { data = first }, is_table and distances { data = second } or second }
    end
    local named = rows:with { name = { "SN2011fe", "b", "c", "sn2" } }
    support.fails(function() both(rows, rows:head(2)) end, "is in two distances terms")
    support.fails(function() both(named:with { z = 0.02 }, diagram(2):with { name = { "x", "2011fe" }, z = 0.021 }) end,
      "2011fe", "count twice")
    support.fails(function()
      both(named:with { z = sne:column "z"[2] }, require "support.populations".flow(sne,
        require "support.populations".old))
    end, "sn2", "count twice")
    assert.equal(2, #both(named:head(2), named:take { 3, 4 }).terms)
  end)
end)
