local assert_gradient = require("support.ladder").assert_gradient
local evaluate = require("vela.model.compile").evaluate
local support = require "support"
local vela = require "vela"

local cosmology, parameter, uniform = vela.cosmology, vela.parameter, vela.prior.uniform

local function modulus_of(distance, H0) return 5 * math.log(299792.458 / H0 * distance, 10) + 25 end

local function rate_squared(p, z)
  local dark = (1 + z) ^ (3 * (1 + p.w0 + p.wa)) * math.exp(-3 * p.wa * z / (1 + z))
  return p.Omega_m * (1 + z) ^ 3 + p.Omega_k * (1 + z) ^ 2 + (1 - p.Omega_m - p.Omega_k) * dark
end

-- The transverse distance by Simpson's rule in z, and the least (H / H0)^2 on the way.
local function integrated(p, z)
  local steps, sum, least = 2 * math.ceil(100 + 200 * z), 0, math.huge
  for i = 0, steps do
    local squared = rate_squared(p, z * i / steps)
    sum, least = sum + ((i == 0 or i == steps) and 1 or 2 + 2 * (i % 2)) / math.sqrt(squared), math.min(least, squared)
  end
  local d, root = sum * z / steps / 3, math.sqrt(math.abs(p.Omega_k))
  if p.Omega_k > 0 then return (math.exp(root * d) - math.exp(-root * d)) / (2 * root), least end
  return p.Omega_k < 0 and math.sin(root * d) / root or d, least
end

describe("distance moduli", function()
  local z = { 1e-5, 0.001, 0.0123, 0.15, 0.7, 1.31, 2.5, 10 }

  it("match the closed forms", function()
    for universe, distance in pairs {
      [cosmology.flat_lcdm { Omega_m = 1 }] = function(x) return 2 * (1 + x - math.sqrt(1 + x)) end,
      [cosmology.flat_lcdm { Omega_m = 0 }] = function(x) return x * (1 + x) end,
      [cosmology.lcdm { Omega_m = 0, Omega_k = 1 }] = function(x) return x * (1 + x / 2) end,
      [cosmology.lcdm { Omega_m = 2, Omega_k = -1 }] = function(x) return x end,
      [cosmology.wcdm { Omega_m = 0, w = -1 / 3 }] = function(x) return (1 + x) * math.log(1 + x) end,
    } do
      local moduli = evaluate(universe:modulus(z, z, 70))
      for i = 1, #z do support.near(modulus_of(distance(z[i]), 70), moduli[i], 1e-8, tostring(universe)) end
    end
  end)

  it("are within 1e-6 mag of direct integration over the stated range", function()
    local random, tried = require("vela.core.random").new(3, 0), 0
    local function between(lo, hi) return lo + (hi - lo) * random:uniform() end
    while tried < 60 do
      local p = { Omega_m = between(0, 1), Omega_k = between(-0.5, 0.5), w0 = between(-3, 0), wa = between(-3, 2) }
      local reach = between(0, 1) ^ 3 * 10
      local farthest, least = integrated(p, reach)
      if least > 0.1 and farthest > 0.1 * math.min(reach, 1) then
        local own = { reach * 1e-3, reach * between(0, 0.1), reach * between(0, 1), reach * 0.999, reach }
        local moduli = evaluate(cosmology.w0wacdm(p):modulus(own, { 0, 0, 0.5, 0, 0 }, 67))
        for i, x in ipairs(own) do
          support.near(modulus_of(integrated(p, x) * (i == 3 and 1.5 or 1), 67), moduli[i], 1e-6)
        end
        tried = tried + 1
      end
    end
  end)

  it("keep that accuracy where the expansion rate falls fastest", function()
    local p = { Omega_m = 0, Omega_k = -0.39, w0 = -3, wa = 1.84 }
    local own = { 0.129, 0.1497, 0.15 }
    local moduli = evaluate(cosmology.w0wacdm(p):modulus(own, own, 70))
    for i, x in ipairs(own) do support.near(modulus_of(integrated(p, x) * (1 + x), 70), moduli[i], 1e-6) end
  end)

  it("are smooth through zero curvature", function()
    for _, Omega_k in ipairs { -1e-3, -5e-4, -1e-12, 0, 1e-300, 1e-9, 5e-4, 1e-3 } do
      local resolved = math.abs(Omega_k) > 1e-10 and Omega_k or 0
      support.near(modulus_of(3 * integrated({ Omega_m = 0.3, Omega_k = resolved, w0 = -1, wa = 0 }, 2), 70),
        cosmology.lcdm { Omega_m = 0.3, Omega_k = Omega_k }:modulus_at(2, 70), 1e-9)
    end
  end)

  it("follow the kinematic series, which flat ΛCDM approaches at low redshift", function()
    support.near(modulus_of(0.1 * (1 + 0.075 - 2.75 * 0.01 / 6), 73),
      cosmology.kinematic { q0 = -0.5, j0 = 2 }:modulus_at(0.1, 73), 1e-12)
    support.near(cosmology.flat_lcdm { Omega_m = 0.3 }:modulus_at(0.01, 70),
      cosmology.kinematic { q0 = -0.55, j0 = 1 }:modulus_at(0.01, 70), 1e-6)
  end)
end)

describe("a free cosmology", function()
  local function model_of(family, slots, z)
    local values = {}
    for _, slot in ipairs(slots) do values[slot] = parameter(slot, uniform(-6, 6)) end
    local moduli = family(values):modulus(z, z, parameter("H0", uniform(-100, 200)))
    local observed = evaluate(cosmology.flat_lcdm():modulus(z, z, 70))
    return vela.model { vela.likelihood.multivariate_normal { value = observed, mean = moduli,
      covariance = { { 0.04, 0.01, 0 }, { 0.01, 0.04, 0 }, { 0, 0, 0.09 } } } }
  end
  local friedmann = model_of(cosmology.w0wacdm, { "Omega_m", "Omega_k", "w0", "wa" }, { 0.01, 0.8, 2.3 })
  local kinematic = model_of(cosmology.kinematic, { "q0", "j0" }, { 0.01, 0.2, 0.9 })

  it("has gradients that agree with finite differences", function()
    local random = require("vela.core.random").new(5, 0)
    for _, Omega_k in ipairs { -0.2, -1e-4, 0, 1e-4, 0.3 } do
      local H0 = 60 + 20 * random:uniform()
      assert_gradient(friedmann, { Omega_m = 0.2 + 0.3 * random:uniform(), Omega_k = Omega_k,
        w0 = -1 + 0.3 * random:normal(), wa = 0.5 * random:normal(), H0 = H0 })
      assert_gradient(kinematic, { q0 = -random:uniform(), j0 = 1 + random:normal(), H0 = H0 })
    end
  end)

  it("rejects unphysical points with minus infinity", function()
    for what, point in pairs {
      ["negative matter"] = { -0.01, 0, 70 },
      ["a bounce"] = { 0.05, -1, 70 },
      ["past the antipode"] = { 0.3, -1.01, 70 },
      ["a negative H0"] = { 0.3, 0, -70 },
    } do
      local values = { Omega_m = point[1], Omega_k = point[2], w0 = -1, wa = 0, H0 = point[3] }
      assert.are.equal(-math.huge, friedmann:log_likelihood(values), what)
    end
    assert.are.equal(-math.huge, kinematic:log_likelihood { q0 = 1, j0 = 5.9 * 2, H0 = 70 })
    assert.is_true(friedmann:log_likelihood { Omega_m = 0.3, Omega_k = 0, w0 = -1, wa = 0, H0 = 70 } > 0)
  end)
end)

describe("a cosmology", function()
  it("serves hubble_flow too, with gradients and rejection", function()
    local data = vela.table { name = { "a", "b" }, z = { 0.05, 1.5 }, z_hel = { 0.05, 1.5 }, mB = { 17.4, 25.9 },
      x1 = { 0, 1 }, c = { 0, 0.1 }, var_mB = { 0.01, 0.01 }, var_x1 = { 0.1, 0.1 }, var_c = { 0.001, 0.001 },
      cov_mB_x1 = { 0, 0 }, cov_mB_c = { 0, 0 }, cov_x1_c = { 0, 0 } }
    local population = vela.population("all", { M_B = -19.3, sigma_M_B = 0.1, X1 = 0, sigma_X1 = 1, c_int = -0.07,
      sigma_c_int = 0.05, tau = 0.1, R_B = 3, sigma_R_B = 0.5, alpha = 0.15, beta = 2.5 })
    local model = vela.model { vela.likelihood.hubble_flow { data = data, H0 = 70, population = population,
      plain = true, cosmology = cosmology.lcdm { Omega_k = parameter("Omega_k", uniform(-3, 3)) } } }
    assert_gradient(model, { Omega_k = 0.1 })
    assert.are.equal(-math.huge, model:log_likelihood { Omega_k = -2 })
  end)

  it("prints its values", function()
    assert.are.equal("wcdm { Omega_m = 0.315, w = w, Omega_k = 0 }",
      tostring(cosmology.wcdm { w = parameter("w", uniform(-2, 0)) }))
  end)

  it("names the cause of bad input", function()
    local flat = cosmology.flat_lcdm()
    support.fails(function() cosmology.flat_lcdm { Omega_M = 0.3 } end, 'did you mean "Omega_m"')
    support.fails(function() cosmology.flat_lcdm { 0.3 } end, "by name")
    support.fails(function() cosmology.wcdm { w = uniform(-2, 0) } end, "vela.parameter")
    support.fails(function() cosmology.wcdm { w = vela.column "z" } end, "one value for all")
    support.fails(function() flat:modulus({ 0.1, 0 }, { 0.1, 0 }, 70, { "a", "b" }) end, "b has z = 0")
    support.fails(function() flat:modulus_at(11, 70) end, "z ≤ 10")
    support.fails(function() cosmology.kinematic():modulus_at(1.5, 70) end, "z ≤ 1")
    support.fails(function() flat:modulus_at(1, 0) end, "H0 must be above 0")
    support.fails(function() cosmology.lcdm { Omega_m = 0, Omega_k = -1 }:modulus_at(2, 70) end, "no universe")
  end)
end)
