local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local populations = require "support.populations"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local uniform = vela.prior.uniform

-- The mean of f over populations with one R_B each, weighted as the Gaussian above its floor.
local function over_R_B(p, f, panels, precision)
  local score = (p.R_B_min - p.R_B) / p.sigma_R_B
  return exact.integrate(function(x)
    return math.exp(-x * x / 2) * f(list.merged(p, { R_B = p.R_B + p.sigma_R_B * x, sigma_R_B = 0 }))
  end, math.max(score, -7), math.max(score, 0) + 7, panels, precision) / math.sqrt(2 * math.pi) / exact.Phi(-score)
end

local function random_case(stream, trial)
  local function between(lo, hi) return populations.between(stream, lo, hi) end
  local slots, sn = populations.random(stream), populations.sample(1, trial)
  slots.R_B, slots.sigma_R_B, slots.R_B_min = between(0.5, 5), between(0.5, 1.9) ^ 2, between(0, 2.2)
  slots.R_B = math.max(slots.R_B, slots.R_B_min - 3 * slots.sigma_R_B)
  slots.gamma = trial % 3 == 0 and between(1, 4) or 1
  local E = between(0, 0.5) ^ 2
  return sn:with { c = sn:column "c" + E, mB = sn:column "mB" + between(1, 5) * E }, slots
end

describe("a floor under R_B", function()
  it("gives the density of brute force", function()
    local stream = random.new(support.seed(1))
    for trial = 1, 24 do
      local data, slots = random_case(stream, trial)
      local sn = data:row(1)
      local distance = exact.flow_distance(sn, 70)
      support.near(math.log(over_R_B(slots, function(p) return exact.density(sn, distance, p) end, 8, 1e-5)),
        populations.pointwise(populations.flow(data, slots))[1], 2e-4, "trial " .. trial)
    end
  end)

  it("gives the chance of selection of brute force", function()
    local stream = random.new(support.seed(2))
    for trial = 1, 16 do
      local data, slots = random_case(stream, trial)
      local sn = data:row(1)
      local distance = exact.flow_distance(sn, 70)
      local selection = { magnitude = { cut = distance.modulus + populations.between(stream, -20, -18),
        sigma = populations.between(stream, 0.2, 0.6) } }
      local kernel = populations.flow(data, slots, { selection = selection })._state:selection()
      support.near(math.log(over_R_B(slots, function(p) return exact.chance(sn, distance, p, selection) end, 4, 1e-4)),
        vela.model {}:evaluate(kernel:each(), {}), 1e-3, "trial " .. trial)
    end
  end)

  it("changes nothing when it is far below, and holds R_B when there is no spread", function()
    local data = populations.sample(3)
    local function first(changes) return populations.pointwise(populations.flow(data,
      list.merged(populations.young, changes), { selection = { magnitude = { cut = 19, sigma = 0.3 } } }))[1] end
    support.near(first {}, first { R_B_min = -30 }, 1e-3)
    support.near(first { R_B = 5, sigma_R_B = 0 }, first { R_B_min = 5, sigma_R_B = 0 }, 1e-3)
  end)

  it("has a gradient that agrees with differences", function()
    for _, selection in ipairs { {}, { c = { -0.2, 0.2 }, magnitude = { cut = 19.5, sigma = 0.3 } } } do
      local model = vela.model { populations.flow(populations.sample(6), { R_B_min = uniform(2, 4),
        sigma_R_B = uniform(1, 3), gamma = selection.c and 1 or uniform(1, 4) }, { selection = selection }) }
      assert_gradient(model, list.map(model.space:start(), function(u, i) return u + 0.3 * math.sin(i) end), 5e-3, 2e-5)
    end
  end)

  -- False alarms: one comparison at 4.5 standard errors, 7e-6.
  it("is kept in mocks", function()
    local slots = list.merged(populations.old, { R_B = 2, sigma_R_B = 1.5, R_B_min = 2, sigma_M_B = 0, tau = 0.2,
      alpha = 0, beta = 0 })
    local quiet = populations.sample(1):with { var_mB = 1e-14, cov_mB_x1 = 0, cov_mB_c = 0 }
    local mock = vela.model { populations.flow(quiet, slots, { sigma_v = 0 }) }
      :simulate({}, { size = 4000, seed = support.seed(1) })[1]:where(function(sn) return sn.true_E > 0.01 end)
    local R_B = (mock:column "mB" - exact.flow_distance(quiet:row(1), 70).modulus - slots.M_B) / mock:column "true_E"
    assert.is_true(R_B:min() > 1.999)
    support.near(2 + 1.5 * math.sqrt(2 / math.pi), vela.model {}:evaluate(vela.population("p", slots):mean_R_B(), {}),
      1e-9)
    support.near(2 + 1.5 * math.sqrt(2 / math.pi), R_B:mean(), 4.5 * R_B:sd() / math.sqrt(#R_B))
  end)
end)
