local coordinates = require "support.coordinates"
local exact = require "support.exact"
local list = require "vela.base.list"
local populations = require "support.populations"
local program = require "vela.core.program"
local support = require "support"
local vela = require "vela"

local parameter, uniform = vela.parameter, vela.prior.uniform

-- False alarms: 44 scores at over five standard errors, and a few other comparisons at four or more: 3e-4 in all.
describe("simulation", function()
  local data = populations.sample(60):with { limit = function(sn) return exact.modulus(sn.z, sn.z, 70) - 19.1 end }
  local f, truth = parameter("f", uniform(0, 1)), { f = 0.45, alpha = 0.175, beta = 2.8, ["young.gamma"] = 3 }
  for _, name in ipairs { "old", "young" } do
    for slot, value in pairs(populations[name]) do truth[name .. "." .. slot] = not truth[slot] and value or nil end
  end
  local mixture = { { f, vela.population "old" }, { 1 - f, vela.population("young", { gamma = uniform(1, 8) }) } }

  -- The largest mean slope of ln L at the truth, in standard deviations of one mock's; it is zero only if the mocks
  -- follow the likelihood.
  local function worst_score(drawn_with, fitted_with)
    local source = vela.model { populations.flow(data, nil, { mixture = mixture, selection = drawn_with }) }
    local scores, mocks = {}, 160
    for seed = 1, mocks do
      local mock = source:simulate(truth, { seed = support.seed(seed), size = 100 })[1]
      local model = vela.model { populations.flow(mock, nil, { mixture = mixture, selection = fitted_with }) }
      local gradient = program.gradient(model.space:density(false), coordinates(model, truth))
      for i = 1, #gradient do
        scores[i] = scores[i] or {}
        scores[i][seed] = gradient[i]
      end
    end
    local worst = 0
    for _, values in ipairs(scores) do
      local column = vela.table { score = values }:column "score"
      worst = math.max(worst, math.abs(column:mean()) / column:sd())
    end
    return worst
  end

  local selection = { c = { -0.15, 0.15 }, x1 = { -2.05, 1.9 },
    magnitude = { cut = vela.column "limit", sigma = 0.3, c = -1 } }

  it("draws from the very likelihood that is fitted #slow", function()
    assert.is_true(worst_score(nil, nil) < 0.44)
    assert.is_true(worst_score(selection, selection) < 0.44)
  end)

  it("shows a selection that is ignored #slow", function() assert.is_true(worst_score(selection, nil) > 1.12) end)

  it("keeps redshifts and errors, drops what no longer holds, repeats, and says SIMULATED", function()
    local model = vela.model { populations.flow(data:with { x0 = data:column "mB" }, nil, { mixture = mixture }) }
    local mock = model:simulate(truth, { seed = 5 })[1]
    for _, name in ipairs { "name", "z", "var_c" } do
      assert.same(data:column(name):list(), mock:column(name):list())
    end
    assert.is_false(mock:has "x0")
    assert.equal(mock:digest(), model:simulate(truth, { seed = 5 })[1]:digest())
    assert.are_not.equal(mock:digest(), model:simulate(truth, { seed = 6 })[1]:digest())
    assert.matches("SIMULATED", tostring(model:with_data { mock }))
  end)

  it("draws supernovae of which the limit passes one in a billion #slow", function()
    local one = populations.sample(1)
    local distance = exact.flow_distance(one:row(1), 70)
    local limit = { cut = distance.modulus - 21.2, sigma = 0.2, x1 = 0.1, c = -1 }
    local function log_chance(changes)
      return math.log(exact.chance(one:row(1), distance, list.merged(populations.old, changes),
        { magnitude = limit }))
    end
    assert.is_true(log_chance {} < math.log(1e-9))
    local mock = vela.model { populations.flow(one:with { mB = limit.cut }, populations.old,
      { selection = { magnitude = limit } }) }:simulate({}, { size = 60, seed = support.seed(1) })[1]
    -- A mean under the selection is the slope of ln P in that of the population, times its variance.
    for name, width in pairs { X1 = populations.old.sigma_X1, c_int = populations.old.sigma_c_int } do
      local mean, drawn = populations.old[name], mock:column("true_" .. name)
      local shift = (log_chance { [name] = mean + 0.01 * width } - log_chance { [name] = mean - 0.01 * width }) / 0.02
      support.near(mean + shift * width, drawn:mean(), 4.5 * drawn:sd() / math.sqrt(60), name)
    end
    local tau, dust = populations.old.tau, mock:column "true_E"
    support.near(tau * (1 + (log_chance { tau = 1.01 * tau } - log_chance { tau = 0.99 * tau }) / 0.02), dust:mean(),
      4.5 * dust:sd() / math.sqrt(60), "E")
  end)

  it("gives any number of calibrators hosts of their own", function()
    local hosts = vela.data.hosts(vela.table { host = { "A", "B" }, supernovae = { "sn1", "sn2" }, mu = { 31, 33 },
      sigma = { 0.1, 0.1 } }, { shared_error = 0.02 })
    local slots = list.merged(populations.young, { M_B = uniform(-21, -18) })
    local model = vela.model { vela.likelihood.calibrators { data = data:head(2), hosts = hosts,
      population = vela.population("cal", slots) } }
    local larger = model:with_data(model:simulate({ ["cal.M_B"] = -19.25 }, { size = 60 }))
    assert.equal(61, larger.dimension)
    support.near(-19.25, larger:optimize().values["cal.M_B"], 4 * math.sqrt(0.02 ^ 2 + 0.15 ^ 2 / 60))
  end)

  it("redraws the column of a normal term", function()
    local mean = parameter("mean", uniform(0, 9))
    local model = vela.model { vela.likelihood.normal { data = data, value = vela.column "mB", mean = mean, sigma = 2 },
      vela.likelihood.normal { value = mean, mean = 5, sigma = 1 } }
    local mocks = model:simulate({ mean = 4 }, { size = 20000 })
    support.near(4, mocks[1]:column("mB"):mean(), 0.08)
    support.near(2, mocks[1]:column("mB"):sd(), 0.06)
    assert.equal(20000, model:with_data(mocks).terms[1].size)
  end)
end)
