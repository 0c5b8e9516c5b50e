local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local custom, parameter, uniform = vela.cosmology.custom, vela.parameter, vela.prior.uniform

local stream = random.new(3)
local MANY = list.generate(1200, function() return 0.001 + 2.5 * stream:uniform() ^ 3 end)

-- Dark energy with w = `near` up to z = 0.3, and `far` beyond.
local function binned(Omega_m, near, far)
  return function(z)
    local density = vela.ifelse(z:lt(0.3), (1 + z) ^ (3 + 3 * near), 1.3 ^ (3 * (near - far)) * (1 + z) ^ (3 + 3 * far))
    return vela.sqrt(Omega_m * (1 + z) ^ 3 + (1 - Omega_m) * density)
  end
end

-- Each has its E as an expression and as plain Lua, the redshifts at which it is not smooth, and its curvature.
local EXPANSIONS = {
  ["a binned w(z)"] = { binned(0.3, -0.5, -2), function(z)
    return (0.3 * (1 + z) ^ 3 + 0.7 * (z < 0.3 and (1 + z) ^ 1.5 or 1.3 ^ 4.5 / (1 + z) ^ 3)) ^ 0.5
  end, { 0.3 } },
  ["a jump nearby"] = { function(z) return (1 + z) * vela.ifelse(z:gt(0.01), 0.9, 1) end,
    function(z) return (1 + z) * (z > 0.01 and 0.9 or 1) end, { 0.01 } },
  ["a broken line"] = { function(z) return vela.interpolate(z, { 0, 0.2, 1 }, { 1, 1.4, 1.5 }) end,
    function(z) return z < 0.2 and 1 + 2 * z or math.min(1.375 + z / 8, 1.5) end, { 0.2, 1 } },
  ["a wave"] = { function(z) return 1 + z + vela.sin(9 * z) / 9 end,
    function(z) return 1 + z + math.sin(9 * z) / 9 end, {} },
}

local function comoving(E, breaks, z)
  local ends = list.join({ 0 }, list.filter(breaks, function(at) return at < z end), { z })
  return list.sum(list.slice(ends, 2), function(to, k)
    return exact.integrate(function(at) return 1 / E(at) end, ends[k] + 1e-14, to - 1e-14, 8, 1e-10)
  end)
end

describe("cosmology.custom", function()
  for name, case in pairs(EXPANSIONS) do
    it("is within 1e-6 mag of direct integration for " .. name, function()
      local cosmology = custom { E = case[1], H0 = 70 }
      local z = list.join({ 0.0099, 0.0101, 0.199, 0.201, 0.299, 0.3, 0.301, 0.999, 1.001 }, MANY)
      local together, distances = cosmology:modulus(z), cosmology:D_M(list.slice(z, 1, 60))
      for i = 1, 60 do
        local D_M = 299792.458 / 70 * comoving(case[2], case[3], z[i])
        local truth = 5 * math.log((1 + z[i]) * D_M, 10) + 25
        support.near(truth, together[i], 1e-6, "the modulus at " .. z[i])
        support.near(1, distances[i] / D_M, 1e-7, "D_M at " .. z[i])
      end
      support.near(70 * case[2](0.7), cosmology:H(0.7), 1e-10)
    end)
  end

  it("is the built-in cosmology whose E it is given, open or closed", function()
    for _, k in ipairs { -0.4, 0, 0.5 } do
      local own = custom { H0 = 70, Omega_k = k, E = function(z)
        return vela.sqrt(0.3 * (1 + z) ^ 3 + k * (1 + z) ^ 2 + (0.7 - k) * (1 + z) ^ -0.9 * vela.exp(1.5 * z / (1 + z)))
      end }
      local built_in = vela.cosmology.w0wacdm { H0 = 70, Omega_m = 0.3, Omega_k = k, w0 = -0.8, wa = -0.5 }
      support.near(0, (own:modulus(MANY) - built_in:modulus(MANY)):map(math.abs):max(), 1e-6)
      support.near(1, own:D_M(10) / built_in:D_M(10), 1e-7)
    end
  end)

  local Omega_m, w = parameter("Omega_m", uniform(0.1, 0.6)), parameter("w", uniform(-3, 0), { size = 2 })
  local diagram = vela.table { z = MANY, mu_err = list.filled(#MANY, 0.15),
    mu = vela.cosmology.flat_lcdm { H0 = 70 }:modulus(MANY):map(function(mu) return mu + 0.15 * stream:normal() end) }
  local function model_of(cosmology)
    return vela.model { vela.likelihood.distances { data = diagram, cosmology = cosmology } }
  end
  local free = custom { E = binned(Omega_m, w:at(1), w:at(2)) }

  it("has exact gradients, also in its curvature and through BAO", function()
    assert_gradient(model_of(free), { 0.2, 0.5, 0.9 }, 1e-5)
    local curved = custom { E = binned(Omega_m, -1, -0.7), Omega_k = parameter("k", uniform(-0.3, 0.3)), H0 = 68 }
    local bao = vela.table { z = { 0.5, 1, 2 }, quantity = { "DM_over_rd", "DH_over_rd", "DV_over_rd" },
      value = { 13, 17, 29 }, sigma = { 0.2, 0.3, 0.5 } }
    assert_gradient(vela.model { vela.likelihood.bao { data = bao, cosmology = curved, r_d = 147 } }, { 0.2, 0 }, 1e-6)
  end)

  it("is the same expansion when its parameters are fixed, and when it is saved and loaded", function()
    local truth = model_of(vela.cosmology.wcdm { Omega_m = 0.35, w = -1.2 }):log_likelihood {}
    local held = model_of(free):fix { ["w[1]"] = -1.2, ["w[2]"] = -1.2 }
    support.near(truth, held:fix { Omega_m = 0.35 }:log_likelihood {}, 1e-4)
    local loaded = vela.load(held:sample { ess = 100 }:save(support.folder() .. "/fit"))
    support.near(truth, loaded.model:log_likelihood { Omega_m = 0.35 }, 1e-4)
    assert.truthy(vela.plot.hubble(loaded):script())
  end)

  it("refuses an E that is not 1 today, not positive, or no expression of z", function()
    local Lambda = parameter("Lambda", uniform(0.4, 0.9))
    support.fails(function() custom { E = function(z) return 70 * (1 + z) end } end, "must be 1 at z = 0", "70")
    support.fails(function() custom { E = function(z) return Omega_m * (1 + z) + Lambda end } end, "must be 1 at z = 0")
    support.fails(function() custom { E = function(z) return 1 - z end, H0 = 70 }:D_M(2) end, "is E(z) above 0")
    support.fails(function() model_of(custom { E = function(z) return vela.sqrt(1 - z) end }) end, "is E(z) above 0")
    support.fails(function() custom { E = 1 } end, "must be a function of z")
    support.fails(function() custom { E = function() end } end, "what E of custom returns")
    support.fails(function() custom { E = function(z) return 1 + z * vela.column "c" end } end, "one z at a time")
    support.fails(function() custom { E = function(z) return 1 + vela.sum(w * z) end } end, "one z at a time")
    support.fails(function() return custom { E = function(z) return 1 + z end, H0 = 70 }.r_d end, "omega_b")
  end)

  it("rejects free values at which E is not positive", function()
    local model = model_of(custom { E = function(z) return 1 + parameter("slope", uniform(-1, 2)) * z end })
    assert.equal(-math.huge, model:log_likelihood { slope = -0.5 })
    assert.truthy(model:log_likelihood { slope = -0.3 } > -math.huge)
  end)
end)
