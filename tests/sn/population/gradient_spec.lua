local assert_gradient = require "support.gradient"
local list = require "vela.base.list"
local populations = require "support.populations"
local random = require "vela.core.random"
local vela = require "vela"

local parameter, uniform = vela.parameter, vela.prior.uniform

-- The gradient is a quadrature of the exact one, and not the slope of the quadrature, so the two
-- differ by a little more than the quadrature's own error.
local TOLERANCE = 5e-3

local function assert_near_start(terms, seed)
  local model, stream = vela.model(terms), random.new(seed)
  for _ = 1, 4 do
    local position = model.space:start()
    for i, u in ipairs(position) do position[i] = u + 0.25 * stream:normal() end
    assert_gradient(model, position, TOLERANCE, 2e-5)
  end
end

local function two_populations(gamma)
  local f = parameter("f", uniform(0, 1))
  return { { f, vela.population("old", { X1 = uniform(-3, 0), gamma = gamma }) },
    { 1 - f, vela.population("young", { X1 = uniform(0, 3), alpha = uniform(0, 0.5), beta = uniform(0, 6) }) } }
end

describe("the population likelihood's gradient", function()
  local data = populations.sample(11)

  it("agrees with differences for exponential, fixed and free shapes", function()
    for seed, gamma in ipairs { 1, 3.44, uniform(1, 8) } do
      assert_near_start({ populations.flow(data, nil, { mixture = two_populations(gamma) }) }, seed)
    end
  end)

  it("reaches slots and weights that differ between supernovae, H0, velocities and the cosmology", function()
    local mass, step = vela.column "log_mass" - 10, parameter("step", uniform(-1, 1))
    local slots = {}
    for name, value in pairs(list.merged(populations.old, { gamma = 2 })) do
      slots[name] = value * vela.exp(parameter(name, vela.prior.normal(0, name == "M_B" and 1e-3 or 0.1)) * mass)
    end
    slots.gamma = slots.gamma + 1
    local f = vela.sigmoid(step * mass)
    assert_near_start({ populations.flow(data, nil, { H0 = parameter("H0", vela.prior.normal(70, 2)),
      sigma_v = parameter("sigma_v", uniform(0, 600)), selection = { c = { -0.2, 0.2 } },
      cosmology = vela.cosmology.flat_lcdm { Omega_m = parameter("Omega_m", uniform(0, 1)) },
      mixture = { { f, vela.population("old", slots) }, { 1 - f, vela.population("young", populations.young) } } }) },
        4)
  end)

  for _, kinds in ipairs { "c", "x1", "magnitude", "c x1", "c magnitude", "x1 magnitude", "c x1 magnitude" } do
    it("agrees with differences under a selection in " .. kinds, function()
      for seed, gamma in ipairs { 1, uniform(1, 8) } do
        local all, selection = { c = { -0.15, 0.15 }, x1 = { -2.1, 2 }, magnitude = {
          cut = vela.column "limit" + parameter("depth", uniform(-1, 1)),
            sigma = parameter("softness", uniform(0, 0.5)),
          x1 = parameter("a", uniform(-0.2, 0.3)), c = parameter("b", uniform(-2, 1)) } }, {}
        for kind in kinds:gmatch "%S+" do selection[kind] = all[kind] end
        local few = data:head(3):with { limit = function(sn) return sn.mB + 0.2 end }
        assert_near_start({ populations.flow(few, nil, { mixture = two_populations(gamma), selection = selection }) },
          seed)
      end
    end)
  end

  it("reaches the correlated host moduli of calibrators", function()
    local hosts = vela.table { host = { "A", "B", "unused", "C" }, supernovae = { "sn1,sn4", "sn2", "other", "sn3" },
      mu = { data:row(1).mB + 19.3, data:row(2).mB + 19.3, 30, data:row(3).mB + 19.3 }, sigma = { 0.1, 0.1, 0.1, 0.2 } }
    hosts = vela.data.hosts(hosts, { shared_error = 0.05 })
    local calibrators = data:head(4):with { mB = function(sn) return sn.name == "sn4" and data:row(1).mB or sn.mB end }
    assert_near_start({ vela.likelihood.calibrators { data = calibrators, hosts = hosts, mixture = two_populations(1),
      selection = { c = { -0.15, 0.15 } } } }, 5)
  end)
end)
