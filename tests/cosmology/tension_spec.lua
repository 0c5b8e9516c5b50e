local exact = require "support.closed_forms"
local support = require "support"
local vela = require "vela"

local likelihood, parameter, prior, column = vela.likelihood, vela.parameter, vela.prior, vela.column

describe("vela.tension", function()
  local H0 = parameter("H0", prior.uniform(50, 100))
  local function two_modes(first, second)
    local function part(weight, mean, sd) return math.log(weight / sd) - 0.5 * ((H0 - mean) / sd) ^ 2 end
    local log_density = vela.log_sum_exp(part(table.unpack(first)), part(table.unpack(second))) + column "y"
    local term = likelihood.density { data = vela.table { y = { 0 } }, of = { "y" }, log_density = log_density }
    return vela.model { term }:sample { ess = 4000 }
  end
  local function fit_of(data, H0_prior)
    local mean = parameter("H0", H0_prior or prior.uniform(50, 100)) - 70
    return vela.model { likelihood.normal { data = data, value = column "y", mean = mean, sigma = 1 } }:sample()
  end

  -- False alarms: each tolerance is over five times the scatter between seeds, so under 1e-5.
  it("follows a posterior of two modes", function()
    -- By quadrature, a difference of lower density than none has the chance 1.1e-4; the mean and sd would give 2.7σ.
    support.near(3.87, vela.tension(two_modes({ 0.58, 71.6, 1 }, { 0.42, 75, 1.2 })), 0.15)
    -- Between two equal modes, 3σ from each, the mean and sd would give 0σ.
    support.near(2.98, vela.tension(two_modes({ 0.5, 67, 1 }, { 0.5, 73, 1 }), { 70, 0 }), 0.2)
  end)

  it("takes a Gaussian posterior by its mean and standard deviation", function()
    local fit = fit_of(exact.line(4, 0))
    assert.is_true(support.mostly(function(seed)
      local own = fit.model:sample { seed = support.seed(seed) }
      return math.abs(vela.tension(own, { 60, 0 }) - (own.H0.mean - 60) / own.H0.sd) < 1e-9
    end))
  end)

  it("refuses two fits that share rows, with or without names", function()
    local named = exact.line(10, 0)
    for _, data in ipairs { named, named:select("x", "y") } do
      local low, high = data:head(5), data:sort "-x":head(5)
      assert.is_number(vela.tension(fit_of(low), fit_of(high)))
      support.fails(function() vela.tension(fit_of(data:head(6)), fit_of(high)) end, "independent", "both rest on")
    end
    support.fails(function() vela.tension(fit_of(named), fit_of(exact.line(10, 0, 2))) end, "both rest on p1")
  end)

  it("knows shared supernovae by their positions, whatever they are called", function()
    local function at(ra, seed)
      local function own_ra(_, row) return ra + row end
      return exact.line(10, 0, seed):with { ra = own_ra, dec = 10, peak = 59000, z = 0.05 }
    end
    assert.is_number(vela.tension(fit_of(at(10, 1)), fit_of(at(200, 2))))
    local renamed = at(10, 2):with { name = function(row) return "other" .. row.name end }
    support.fails(function() vela.tension(fit_of(at(10, 1)), fit_of(renamed)) end, "both rest on p1")
  end)

  it("refuses a fit that holds the other value, or shares an outside measurement", function()
    support.fails(function() vela.tension(fit_of(exact.line(4, 0), prior.normal(67.4, 0.5))) end, "67.4 ± 0.5")
    local fit = vela.model { likelihood.normal { value = H0, mean = 73, sigma = 1 } }:sample()
    support.fails(function() vela.tension({ 73, 1 }, fit) end, "both rest on 73 ± 1")
    support.fails(function() vela.tension(fit, fit) end, "both rest on an outside measurement")
  end)

  it("refuses a fit of the CMB beside Planck's H0, or beside another", function()
    local cosmology = vela.cosmology.flat_lcdm { H0 = H0, Omega_m = parameter("Omega_m", prior.uniform(0.1, 0.7)),
      omega_b = parameter("omega_b", prior.uniform(0.018, 0.026)) }
    local fit = vela.model { likelihood.cmb { cosmology = cosmology } }:sample()
    support.fails(function() vela.tension(fit) end, "Planck's H0 both rest on the CMB")
    support.fails(function() vela.tension(fit, fit) end, "both rest on the CMB")
    assert.is_true(vela.tension(fit, { 73, 1 }) > 4)
  end)
end)
