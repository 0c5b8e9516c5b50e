local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local plots = require "support.plots"
local populations = require "support.populations"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood
local CUTS = { c = { -0.15, 0.15 }, x1 = { -2.05, 1.9 } }
local TRAITS = { "age", "colour", "log_mass" }
local RED = { age = 6, sigma_age = 2, colour = 1.2, sigma_colour = 0.2, log_mass = 10.5, sigma_log_mass = 0.5,
  rho_age_colour = 0.6, rho_age_log_mass = 0.3, rho_colour_log_mass = 0.5 }
local BLUE = { age = 3, sigma_age = 1.5, colour = 0.8, sigma_colour = 0.25, log_mass = 9.4, sigma_log_mass = 0.8,
  rho_age_colour = -0.4, rho_age_log_mass = 0.2, rho_colour_log_mass = 0.35 }

-- Every eight rows have each choice of missing traits.
local function sample(size)
  local stream, changes = random.new(2), {}
  for k, name in ipairs(TRAITS) do
    local middle, width, row = (RED[name] + BLUE[name]) / 2, RED["sigma_" .. name], 0
    changes[name] = function()
      row = row + 1
      return row >> (k - 1) & 1 == 0 and middle + width * stream:normal() or nil
    end
    changes[name .. "_err"] = function() return width * stream:uniform() end
  end
  return populations.sample(size):with(changes)
end

local function determinant(m)
  if #m == 0 then return 1 end
  return list.sum(m[1], function(entry, j)
    return (-1) ^ (j + 1) * entry * determinant(list.map(list.slice(m, 2), function(row)
      return list.join(list.slice(row, 1, j - 1), list.slice(row, j + 1))
    end))
  end)
end

-- The Gaussian of the traits that a row has. By the determinant lemma, χ² = |C + r r′| / |C| − 1.
local function host_density(sn, host)
  local known = list.filter(TRAITS, function(name) return sn[name] end)
  local function widened(weight)
    return determinant(list.map(known, function(a)
      return list.map(known, function(b)
        local rho = host[("rho_%s_%s"):format(a, b)] or host[("rho_%s_%s"):format(b, a)] or 1
        return rho * host["sigma_" .. a] * host["sigma_" .. b] + (a == b and sn[a .. "_err"] ^ 2 or 0)
          + weight * (sn[a] - host[a]) * (sn[b] - host[b])
      end)
    end))
  end
  return math.exp((1 - widened(1) / widened(0)) / 2) / math.sqrt((2 * math.pi) ^ #known * widened(0))
end

local function mixture_of(share, red, blue, changes)
  local function population(name, host) return vela.population(name, list.merged(populations[name], changes, host)) end
  return { { share, population("old", { host = vela.host_population("red", red) }) },
    { 1 - share, population("young", { host = vela.host_population("blue", blue) }) } }
end

describe("supernovae with their hosts", function()
  local data, mixture = sample(8), mixture_of(0.4, RED, BLUE)
  local function over_populations(of) return 0.4 * of(populations.old, RED) + 0.6 * of(populations.young, BLUE) end

  it("have the density of both in the flow, with any trait missing", function()
    local found = populations.pointwise(populations.flow(data, nil, { mixture = mixture, selection = CUTS }))
    for i, sn in data:rows() do
      local distance = exact.flow_distance(sn, 70)
      support.near(math.log(
        over_populations(function(p, host) return exact.density(sn, distance, p) * host_density(sn, host) end)
        / over_populations(function(p) return exact.chance(sn, distance, p, CUTS) end)), found[i], 1e-3, sn.name)
    end
  end)

  it("are taken given their hosts as calibrators", function()
    local found = populations.pointwise(likelihood.calibrators { data = data, mixture = mixture, selection = CUTS,
      modulus = data:column "mB" + 19.3 })
    for i, sn in data:rows() do
      local distance = { modulus = sn.mB + 19.3, variance = 0 }
      support.near(math.log(
        over_populations(function(p, host) return exact.density(sn, distance, p) * host_density(sn, host) end)
        / over_populations(function(p, host) return exact.chance(sn, distance, p, CUTS) * host_density(sn, host) end)),
        found[i], 1e-3, sn.name)
    end
  end)

  it("stay finite for a host that is far from every population", function()
    local far = data:take { 8 }:with { colour = 40, colour_err = 0 }
    local found = populations.pointwise(populations.flow(far, nil, { mixture = mixture }))[1]
    assert.is_true(found < -1e4 and found > -1e5)
  end)

  it("have a gradient that agrees with differences", function()
    local function free(host)
      local slots = {}
      for name, value in pairs(host) do slots[name] = uniform(value - 0.1, value + 0.1) end
      return slots
    end
    local own = mixture_of(parameter("f", uniform(0, 1)), free(RED), free(BLUE))
    local model = vela.model { populations.flow(data:head(4), nil, { mixture = own, selection = CUTS }),
      likelihood.calibrators { data = data:take { 5, 6, 7, 8 }, mixture = own, selection = CUTS,
        modulus = data:column "mB":take { 5, 6, 7, 8 } + 19.3 } }
    assert_gradient(model, list.map(model.space:start(), function(u, i) return u + math.sin(i) end), 1e-4)
  end)

  -- False alarms: 18 comparisons at five standard errors, 1e-5 in all.
  it("are drawn with their hosts, which lack what the data lack; calibrators keep theirs", function()
    local model = vela.model { populations.flow(data:with { age_err = 0, colour_err = 0, log_mass_err = 0.3 }, nil,
      { mixture = mixture }) }
    local mock = model:simulate({}, { size = 8000, seed = support.seed(1) })[1]
    local function has_all(sn) return (sn.age and sn.colour and sn.log_mass) ~= nil end
    for name, host in pairs { old = RED, young = BLUE } do
      local own = mock:where(function(sn) return sn.true_population == name and has_all(sn) end)
      local scores, tolerance = {}, 5 / math.sqrt(#own)
      for k, trait in ipairs(TRAITS) do
        scores[k] = (own:column(trait) - host[trait]) / host["sigma_" .. trait]
        local variance = 1 + (own:column(trait .. "_err")[1] / host["sigma_" .. trait]) ^ 2
        support.near(0, scores[k]:mean(), tolerance * variance, trait)
        support.near(variance, (scores[k] ^ 2):mean(), 1.5 * tolerance * variance, trait)
        for j = 1, k - 1 do
          support.near(host[("rho_%s_%s"):format(TRAITS[j], trait)], (scores[j] * scores[k]):mean(), 1.3 * tolerance)
        end
      end
    end
    for i, sn in model:simulate({})[1]:rows() do assert.equal(data:row(i).age == nil, sn.age == nil) end
    local calibrators = vela.model { likelihood.calibrators { data = data, mixture = mixture, modulus = 33 } }
    assert.same(data:column "age":list(), calibrators:simulate({})[1]:column "age":list())
  end)

  it("give a clear error for bad input", function()
    local function flow(rows, own) return populations.flow(rows, nil, { mixture = own or mixture }) end
    local mass_only = { log_mass = 10, sigma_log_mass = 1 }
    for words, mistake in pairs {
      ['no column "age_err"'] = function() flow(data:drop "age_err") end,
      ['"age"'] = function() flow(data:drop "age") end,
      ["sn2 has a value of age, but its age_err is -9"] = function() flow(data:with { age_err = -9 }) end,
      ['sn1 has no value in column "log_mass", only the code -9'] = function() flow(data:with { log_mass = -9 }) end,
      ["hosts with the same traits"] = function() flow(data, mixture_of(0.5, RED, mass_only)) end,
      ["each trait needs both"] = function() vela.host_population("h", { log_mass = 10 }) end,
      ["needs traits"] = function() vela.host_population("h", {}) end,
      ["h.sigma_log_mass"] = function() vela.host_population("h", { log_mass = 10, sigma_log_mass = -1 }) end,
      ["h.rho_age_colour"] = function() vela.host_population("h", list.merged(RED, { rho_age_colour = 1.2 })) end,
      ["determinant of the correlations of red"] = function()
        flow(data, mixture_of(0.5, list.merged(RED, { rho_age_colour = 0.9, rho_age_log_mass = -0.9 }), BLUE))
      end,
      ['cannot depend on column "log_mass"'] = function()
        flow(data, mixture_of(vela.sigmoid(vela.column "log_mass" - 10), RED, BLUE))
      end,
      ["the host of p"] = function() vela.population("p", { host = "red" }) end,
    } do support.fails(mistake, words) end
  end)
end)

describe("a fit with hosts", function()
  local function host(mass, colour)
    return { log_mass = uniform(mass - 0.3, mass + 0.3), sigma_log_mass = uniform(0.4, 0.8), rho = uniform(-0.6, 0.6),
      colour = colour, sigma_colour = 0.2 }
  end
  local mixture = mixture_of(parameter("f", uniform(0.2, 0.8)), host(10.5, 1.2), host(9.4, 0.8),
    { M_B = parameter("M_B", uniform(-19.5, -19.1)) })
  local function model_of(size)
    local rows = sample(size + 16)
    return vela.model {
      populations.flow(rows:head(size), nil, { mixture = mixture, selection = CUTS,
        H0 = parameter("H0", uniform(65, 75)), error_scale = parameter("scale", uniform(0.5, 2)) }),
      likelihood.calibrators { data = rows:take(list.slice(list.numbers(size + 16), size + 1)), mixture = mixture,
        selection = CUTS, modulus = 33 },
    }
  end

  it("saves, loads, and takes part in every check and in a plot of the hosts", function()
    local real = model_of(112)
    local model = real:with_data(real:simulate(real.space:values(real.space:start()), { seed = 1 }))
    local fit = vela.load(model:sample { ess = 200, chains = 2 }:save(support.folder() .. "/fit"))
    assert.equal(model:log_likelihood(fit:means()), fit.model:log_likelihood(fit:means()))
    assert.equal(128, #fit:loo().pointwise)
    local each, truths = fit:supernovae():head(112), model.terms[1].data:column "true_population"
    local chances = list.map(each:column "p_old", function(p, i) return truths[i] == "old" and p or 1 - p end)
    assert.is_true(list.sum(chances) / 112 > 0.8)
    local predictive = fit:posterior_predictive { mocks = 20 }
    assert.matches("sd of log_mass", tostring(predictive))
    assert.truthy(plots.words(predictive:plot())["colour"])
    local words = plots.words(vela.plot.hosts(fit))
    assert.truthy(words.red and words.blue and words.colour)
    support.fails(function() vela.plot.hosts(fit, { x = "mass" }) end, 'unknown trait "mass"')
  end)

  -- False alarms: 8e-4, by the calibration's design.
  it("passes calibration, with missing traits, calibrators and a fitted scale of the errors #slow", function()
    assert.is_true(support.mostly(function(trial)
      local options = { mocks = 100, sample = { ess = 400, chains = 2 }, seed = support.seed(trial) }
      return model_of(80):calibrate(options).passed
    end))
  end)
end)
