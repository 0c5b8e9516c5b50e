local assert_gradient = require "support.gradient"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local cosmology, parameter, uniform = vela.cosmology, vela.parameter, vela.prior.uniform
local PLANCK = { H0 = 67.4, Omega_m = 0.315, omega_b = 0.0224 }

describe("a cosmology with radiation", function()
  it("agrees with CAMB near Planck's values, on rows that no fit in use has seen", function()
    local camb, tried = vela.data.read(support.root .. "/tests/cosmology/camb.txt"), 0
    for i, row in camb:rows() do
      if i % 2 == 0 then
        local own = cosmology.w0wacdm { H0 = row.H0, Omega_m = row.Omega_m, Omega_k = row.Omega_k, w0 = row.w0,
          wa = row.wa, omega_b = row.omega_b }
        for _, z in ipairs { 0.5, 2.33 } do
          support.near(1, own:D_M(z) / row["D_M_" .. z], 1e-5, "D_M")
          support.near(1, own:H(z) / row["H_" .. z], 1e-5, "H")
        end
        support.near(1, own:D_M(row.z_star) * row.theta_star / row.r_star, 1e-5, "D_M at last scattering")
        support.near(1, own.r_d / row.r_d, 5e-5, "r_d")
        support.near(1, own.theta_star / row.theta_star, 5e-5, "theta_star")
        tried = tried + 1
      end
    end
    assert.equal(60, tried)
  end)

  it("agrees with CAMB across wide priors, where dark energy takes up to 60 % off the sound horizon", function()
    for i, row in vela.data.read(support.root .. "/tests/cosmology/camb_early.txt"):rows() do
      local own = cosmology.w0wacdm { H0 = row.H0, Omega_m = row.Omega_m, Omega_k = row.Omega_k, w0 = row.w0,
        wa = row.wa, omega_b = row.omega_b }
      support.near(1, own.r_d / row.r_d, 2e-4, "r_d in row " .. i)
      support.near(1, own.theta_star / row.theta_star, 2e-4, "theta_star in row " .. i)
    end
    for wa, r_d in pairs { [0.3] = 148.3970, [0.5] = 148.3759, [0.6] = 148.2475, [0.7] = 147.3357, [0.8] = 141.0904 } do
      local own = cosmology.w0wacdm { H0 = 68, Omega_m = 0.3, omega_b = 0.0222, w0 = -0.8, wa = wa }
      support.near(1, own.r_d / r_d, 5e-5)
    end
  end)

  it("has gradients that agree with finite differences", function()
    local values = {}
    for name, range in pairs { H0 = { 60, 75 }, Omega_m = { 0.25, 0.35 }, omega_b = { 0.02, 0.024 },
      Omega_k = { -0.05, 0.05 }, w0 = { -1.3, -0.6 }, wa = { -1, 0.3 } } do
      values[name] = parameter(name, uniform(table.unpack(range)))
    end
    local own, stream, many = cosmology.w0wacdm(values), random.new(7), list.map(list.numbers(400), math.log)
    table.remove(many, 1)
    for _, value in ipairs { own:H { 3, 0, 1000 } / { 300, 70, 1e6 }, own:D_M { 1100, 0.3, 0, 0.3 } / 1000,
      own:modulus(many) / 100, own.r_d / 10, own.theta_star * 1000 } do
      local model = vela.model { vela.likelihood.normal { value = 0, mean = value, sigma = 1 } }
      assert_gradient(model, list.map(model.parameters, function() return 3 * stream:normal() end), 1e-6)
    end
  end)

  it("gives numbers where nothing is free, and follows a table's column", function()
    local own, rows = cosmology.flat_lcdm(PLANCK), vela.table { z = { 1, 0.5 }, rate = { 120, 90 } }
    support.near(67.4, own:H(0), 1e-12)
    assert.equal(0, own:D_M(0))
    support.near(own:H(0.5), own:H(rows:column "z")[2], 1e-12)
    support.near(5 * math.log(1.6 * own:D_M(0.5), 10) + 25, own:modulus(0.5, 0.6), 1e-9)
    local free = cosmology.flat_lcdm { H0 = parameter("H0", uniform(50, 100)) }
    local model = vela.model { vela.likelihood.normal { data = rows, value = vela.column "rate", sigma = 1,
      mean = free:H(vela.column "z") } }
    support.near((120 - 70 * (0.315 * 8 + 0.685) ^ 0.5) ^ 2, model:with_data { rows:head(1) }:chi2 { H0 = 70 }, 1e-9)
  end)

  it("refuses what lies outside its range", function()
    local function with(changes) return cosmology.w0wacdm(list.merged(PLANCK, changes)) end
    support.fails(function() return with { omega_b = 0.049 }.r_d end, "omega_b must be between 0.018 and 0.026")
    support.fails(function() return with { Omega_m = 0.06 }.theta_star end, "omega_bc must be between 0.03 and 7")
    support.fails(function() return with { w0 = 2, wa = -2 }.r_d end, "with the dark energy at recombination must be")
    support.fails(function() return with { wa = 1.5 }.r_d end, "w0 + wa cannot be above 0")
    support.fails(function() with {}:D_M(1300) end, "z = 1300", "z ≤ 1200")
    support.fails(function() with {}:H(-0.1) end, "z = -0.1")
    support.fails(function() cosmology.flat_lcdm { H0 = 70 }:D_M(1090) end, "unless it has H0 and omega_b")
    support.fails(function() return cosmology.flat_lcdm { H0 = 70 }.r_d end,
      "r_d needs a cosmology with H0 and omega_b")
    support.fails(function() cosmology.flat_lcdm { omega_b = 0.022 } end, "needs H0 beside omega_b")
    support.fails(function() cosmology.flat_lcdm {}:H(1) end, "H(z) needs H0")
    support.fails(function() cosmology.kinematic { H0 = 70 }:H(0.1) end, "only a series")
    local free = with { Omega_m = parameter("Omega_m", uniform(0, 1)) }
    assert.equal(math.huge, vela.model { derived = { r_d = free.r_d } }:evaluate(free.r_d, { Omega_m = 0.06 }))
  end)
end)

describe("the moduli of many redshifts", function()
  it("are those of each alone", function()
    local stream = random.new(support.seed(3))
    local function between(lo, hi) return lo + (hi - lo) * stream:uniform() end
    for trial = 1, 40 do
      local Omega_m = between(0.05, 1)
      local own = trial % 8 == 0 and cosmology.kinematic { q0 = between(-1, 0.5), j0 = between(0, 2), H0 = 70 }
        or cosmology.w0wacdm { Omega_m = Omega_m, Omega_k = between(-0.1, math.min(0.5, 1 - Omega_m)), H0 = 70,
          w0 = between(-3, 0), wa = between(-3, 2) }
      local reach = between(0.1, 1) ^ 3 * (trial % 8 == 0 and 1 or 2.5)
      local z = list.map(list.numbers(200), function(i) return reach * (i == 1 and 1 or between(0.01, 1) ^ 2) end)
      local together = own:modulus(z)
      for i = 1, 10 do support.near(own:modulus(z[i]), together[i], 1e-6, tostring(own)) end
    end
  end)
end)
