-- Posteriors of several modes, against weights and evidences that are known.
local list = require "vela.base.list"
local populations = require "support.populations"
local posteriors = require "support.posteriors"
local support = require "support"
local vela = require "vela"

local normal, parameter, prior = vela.likelihood.normal, vela.parameter, vela.prior

-- Weight, centre and width of each hill, in a box of side 40. The highest is the lightest.
local HILLS = { { 0.1, { 6, 6, -3 }, 0.2 }, { 0.6, { -8, 2, 5 }, 1 }, { 0.3, { 3, -9, 0 }, 0.5 } }

local function log_hills(x)
  return vela.log_sum_exp(table.unpack(list.map(HILLS, function(hill)
    local log_density = math.log(hill[1]) - 3 * math.log(hill[3] * math.sqrt(2 * math.pi))
    for i, centre in ipairs(hill[2]) do log_density = log_density - ((x[i] - centre) / hill[3]) ^ 2 / 2 end
    return log_density
  end)))
end

local function hills(is_lua)
  local x = parameter("x", prior.uniform(-20, 20), { size = 3 })
  return vela.model { is_lua and vela.likelihood.custom { parameters = { x },
    log_likelihood = function(v) return log_hills(v.x) end }
    or vela.likelihood.density { data = vela.table { y = { 0 } }, of = { "y" }, log_density = log_hills(x.members) } }
end

-- False alarms: about 40 comparisons at 4.5 standard errors or more, 3e-4 in all.
local function assert_weights(fit, expected)
  assert.is_true(fit.converged)
  assert.equal(#expected, #fit.modes)
  for k, weight in ipairs(expected) do
    support.near(weight, fit.modes[k].weight, 4.5 * math.sqrt(weight * (1 - weight) / 1000), "weight of mode " .. k)
  end
end

local function assert_evidence(expected, fit, own_error)
  local evidence = fit:evidence()
  support.near(expected, evidence.log_evidence, 4.5 * math.sqrt(evidence.error ^ 2 + (own_error or 0.002) ^ 2))
end

describe("a posterior of several modes", function()
  for name, is_lua in pairs { NUTS = false, ["the ensemble"] = true } do
    local tier = is_lua and " #slow" or ""
    it("is drawn in the right proportions by " .. name .. ", and has its whole evidence" .. tier, function()
      local fit = hills(is_lua):sample()
      assert_weights(fit, { 0.6, 0.3, 0.1 })
      support.near(-9, fit.modes[2].means["x[2]"], 0.15)
      assert_evidence(-3 * math.log(40), fit)
      local row = fit:draws():row(77)
      support.near(log_hills { row["x[1]"], row["x[2]"], row["x[3]"] } - 3 * math.log(40), row.log_posterior, 1e-9)
      assert.matches("has 3 modes.*\n +%d+ %% +x", tostring(fit))
    end)
  end

  it("keeps its modes when it is saved, and goes on with them", function()
    local fit = hills():sample()
    local loaded = vela.load(fit:save(support.folder() .. "/fit"))
    assert.same(fit.modes, loaded.modes)
    assert_weights(loaded:extend(), { 0.6, 0.3, 0.1 })
  end)

  it("gives the same draws from a checkpoint, and on any number of threads", function()
    local folder, expected = support.folder() .. "/run", hills():sample():draws():digest()
    posteriors.quietly(hills(), { checkpoint = folder, max_draws = 50 })
    assert.equal(expected, posteriors.with_settings({ threads = 1 }, function()
      return hills():sample { checkpoint = folder }:draws():digest()
    end))
  end)

  it("is optimised to its highest, with the others as rivals", function()
    local mode = hills():optimize()
    support.near(6, mode.values["x[1]"], 1e-5)
    support.near(0.2, mode.errors["x[1]"], 1e-3)
    assert.equal(2, #mode.rivals)
    support.near(math.log(0.1 / 0.2 ^ 3 / (0.3 / 0.5 ^ 3)), mode.rivals[1].deficit, 1e-6)
    assert.matches("Another mode lies 1.65 lower", tostring(mode))
  end)

  it("has both roots of a square", function()
    local fit = vela.model { normal { value = parameter("x", prior.uniform(-3, 10)) ^ 2, mean = 4,
      sigma = 0.2 } }:sample()
    assert_weights(fit, { 0.5, 0.5 })
    assert_evidence(math.log(0.5 / 13), fit)
  end)

  it("has all sixteen roots of four squares", function()
    local x = parameter("x", prior.uniform(-3, 3), { size = 4 })
    assert_weights(vela.model { normal { value = x ^ 2, mean = 4, sigma = 0.2 } }:sample(), list.filled(16, 1 / 16))
  end)

  it("has not converged if they are too many to weigh", function()
    local x = parameter("x", prior.uniform(-3, 3), { size = 6 })
    local fit = posteriors.quietly(vela.model { normal { value = x ^ 2, mean = 4, sigma = 0.2 } }, {})
    assert.is_false(fit.converged)
    assert.matches("more modes than can be weighed", table.concat(fit.problems))
  end)

  it("is one mode along a curved ridge", function()
    local x, y = parameter("x", prior.normal(0, 1)), parameter("y", prior.uniform(-10, 30))
    local fit = vela.model { normal { value = y - 2 * x ^ 2, mean = 0, sigma = 0.3 } }:sample()
    assert.same({ { weight = 1, means = fit:means() } }, fit.modes)
  end)
end)

describe("populations that can trade places", function()
  local function population(name, X1) return vela.population(name,
    list.merged(populations.old, { X1 = X1, sigma_X1 = 0.3 })) end
  local function flow(data, mixture) return vela.model { populations.flow(data, nil, { mixture = mixture }) } end
  local data = flow(populations.sample(90), { { 0.2, population("a", -2) }, { 0.3, population("b", 0) },
    { 0.5, population("c", 2) } }):simulate({}, { seed = 1 })[1]

  -- Priors that keep the populations apart have one mode, and a sixth of the same mass in a twenty-seventh of the room.
  it("count once in the summary, and six times in the evidence of three #slow", function()
    local function fit_of(bounds)
      local a, b = parameter("a", prior.exponential(1)), parameter("b", prior.exponential(1))
      local c = parameter("c", prior.exponential(1))
      return flow(data, list.map({ a, b, c }, function(weight, k)
        return { weight / (a + b + c), population("p" .. k, prior.uniform(table.unpack(bounds[k]))) }
      end)):sample()
    end
    local free, apart = fit_of(list.filled(3, { -3, 3 })), fit_of { { -3, -1 }, { -1, 1 }, { 1, 3 } }
    assert.is_true(free.converged and #free.modes == 1 and #free.model:optimize().rivals == 0)
    for k = 1, 3 do assert.is_true(free:summary()[("p%d.X1"):format(k)].sd < 0.15) end
    assert_evidence(apart:evidence().log_evidence + math.log(6 / 27), free, apart:evidence().error)
  end)

  it("are two modes where fixed weights tell them apart", function()
    local two = data:where(function(sn) return sn.x1 > -1 end)
    local function fit_of(first, second)
      return flow(two, { { 0.48, population("a", prior.uniform(table.unpack(first))) },
        { 0.52, population("b", prior.uniform(table.unpack(second))) } }):sample()
    end
    local one, other = fit_of({ -1, 1 }, { 1, 3 }):evidence(), fit_of({ 1, 3 }, { -1, 1 }):evidence()
    local both, sum = fit_of({ -1, 3 }, { -1, 3 }), vela.log_sum_exp(one.log_evidence, other.log_evidence)
    local heavier = math.exp(math.max(one.log_evidence, other.log_evidence) - sum)
    assert_weights(both, { heavier, 1 - heavier })
    assert_evidence(sum - math.log(4), both, math.max(one.error, other.error))
  end)
end)
