local coordinates = require "support.coordinates"
local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local populations = require "support.populations"
local prior_draws = require "vela.model.prior_draws"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local column, normal, parameter, prior = vela.column, vela.likelihood.normal, vela.parameter, vela.prior

local function log_normal(x, mean, sd) return -((x - mean) / sd) ^ 2 / 2 - math.log(sd * math.sqrt(2 * math.pi)) end

-- False alarms: by the scatter over ten seeds, about 1e-3 in all.
describe("a vector parameter", function()
  local rows = vela.table { name = { "a", "b", "c", "d" }, y = { 1, 2, 4, 8 }, survey = { "n", "s", "n", "w" },
    bin = { 2, 1, 1, 2 } }
  local offset = parameter("offset", prior.normal(0, 3), { keys = rows:column "survey" })
  local step = parameter("step", prior.uniform({ -5, 0 }, 5))
  local function model_of(mean, data)
    return vela.model { normal { data = data or rows, value = column "y", mean = mean, sigma = 2 } }
  end
  local model = model_of(offset:by "survey" + step:by "bin")

  it("has members by key or by position", function()
    assert.same({ "offset.n", "offset.s", "offset.w", "step[1]", "step[2]" }, model:__names())
    assert.same({ "offset.s ~ normal(0, 3)", "step[2] ~ uniform(0, 5)" },
      { tostring(offset:at "s"), tostring(step:at(2)) })
    assert.equal(5, model.dimension)
    assert.equal(7, model:evaluate(vela.sum(offset) * step:at(1), { offset = { 1, 2, 4 }, step = { 1, 3 } }))
  end)

  it("gives each row its member, in any order of the rows", function()
    local values = { offset = { 0.5, 1, 3 }, ["step[1]"] = -1, ["step[2]"] = 2 }
    local expected = log_normal(1, 2.5, 2) + log_normal(2, 0, 2) + log_normal(4, -0.5, 2) + log_normal(8, 5, 2)
    support.near(expected, model:log_likelihood(values), 1e-12)
    support.near(expected, model:with_data { rows:sort "-y" }:log_likelihood(values), 1e-12)
    support.near(log_normal(0.5, 0, 3) + log_normal(1, 0, 3) + log_normal(3, 0, 3) - math.log(50),
      model:log_prior(values), 1e-12)
    assert_gradient(model, coordinates(model, values), 1e-6)
  end)

  it("may be left at the centre of a normal prior, and of no other", function()
    assert.equal(model:log_likelihood { offset = { 0, 1, 0 }, step = { 1, 1 } },
      model:log_likelihood { ["offset.s"] = 1, step = { 1, 1 } })
    support.fails(function() model:log_likelihood { offset = { 0, 0, 0 } } end,
      'no value is given for parameter "step[1]"')
  end)

  it("reaches a Lua likelihood as a list, and by name", function()
    local custom = vela.model { vela.likelihood.custom { parameters = { offset },
      log_likelihood = function(v) return v.offset[3] + 10 * v["offset.n"] end } }
    assert.equal(13, custom:log_likelihood { offset = { 1, 2, 3 } })
  end)

  it("names the cause of a mistake", function()
    for message, mistake in pairs {
      ['did you mean "s"'] = function() offset:at "S" end,
      ["members 1 to 2, and no member 3"] = function() step:at(3) end,
      ['offset has no member for supernova b, whose "name"'] = function() model_of(offset:by "name",
        rows:take { 2 }) end,
      ["3 values for 4 rows"] = function() model_of(offset) end,
      ["match them with :by"] = function() model_of(offset, rows:take { 2, 1, 4 }) end,
      ["different keys"] = function() return offset + parameter("x", prior.flat(), { keys = { "s", "n", "w" } }) end,
      ["is for 2"] = function() parameter("x", prior.normal({ 1, 2 }, 1), { size = 3 }) end,
      ["size 2, but 3 different keys"] = function() parameter("x", prior.flat(), { size = 2, keys = { 1, 2, 3 } }) end,
      ["the most is 100000"] = function() parameter("x", prior.flat(), { size = 1e9 }) end,
      ["must be positive"] = function() prior.normal(0, { 1, 0 }) end,
      ["must be a list of 2 numbers"] = function() model:log_prior { step = { 1 } } end,
      ["given twice"] = function() model:log_prior { step = { 1, 1 }, ["step[1]"] = 2 } end,
      ["2 × 2 matrix cannot multiply offset"] = function() return vela.matrix { { 1, 0 }, { 0, 1 } } * offset end,
      ["not positive definite"] = function() prior.multivariate_normal(0, { { 1, 2 }, { 2, 1 } }) end,
      ["there are 3 values"] = function() prior.multivariate_normal({ 0, 0, 0 }, { { 1, 0 }, { 0, 1 } }) end,
      ['named "step"'] = function() vela.model { parameters = { step, parameter("step", prior.flat()) } } end,
    } do
      support.fails(mistake, message)
    end
  end)

  it("is folded away in printouts once it is long", function()
    local long = parameter("long", prior.normal(0, 1), { size = 40 })
    local fit = vela.model { parameters = { long, step }, derived = { twice = 2 * step } }:sample()
    assert.matches("\nstep%[2%] .*\ntwice%[2%] .*\n40 members of long %(R%-hat", tostring(fit))
    assert.not_matches("long%[", tostring(fit) .. tostring(fit.model) .. tostring(fit.model:optimize()))
    assert.matches("long%[40%]", tostring(vela.tabulate { { "a", fit }, names = { "long" } }))
    assert.equal(fit:draws("long[3]")[7], fit:derive("third", function(v) return v.long[3] end):draws("third")[7])
    support.fails(function() fit:draws "long" end, 'such as "long[1]"')
  end)
end)

describe("a matrix times a vector", function()
  it("is the plain product, dense or sparse, with its gradient", function()
    local stream = random.new(1)
    for _, share in ipairs { 1, 0.4, 0.1, 0 } do
      local entries = list.map(list.numbers(9), function()
        return list.map(list.numbers(14), function() return stream:uniform() < share and stream:normal() or 0 end)
      end)
      local v, matrix = parameter("v", prior.normal(0, 1), { size = 14 }), vela.matrix(entries)
      local values, product = { v = list.map(entries[1], function() return stream:normal() end) }, matrix * v
      matrix:set(1, 1, 99)
      local model = vela.model { normal { value = list.numbers(9), mean = product, sigma = 1 } }
      for i, row in ipairs(entries) do
        local sum = 0
        for j, entry in ipairs(row) do sum = sum + entry * values.v[j] end
        support.near(sum, model:evaluate(product, values)[i], 1e-12)
      end
      assert_gradient(model, coordinates(model, values), 1e-6)
    end
  end)
end)

describe("a multivariate normal prior", function()
  local centre = parameter("centre", prior.normal(1, 0.5))
  local v = parameter("v", prior.multivariate_normal({ centre, 2 }, { { 4, 1.2 }, { 1.2, 1 } }))
  local model = vela.model { parameters = { v } }

  it("has the textbook density, in its values and in its coordinates", function()
    local values = { centre = 0.5, v = { 1.5, 1 } }
    support.near(log_normal(0.5, 1, 0.5) + log_normal(1.5, 0.5, 2) + log_normal(1, 2.3, 0.8), model:log_prior(values),
      1e-12)
    support.near(model:log_prior(values), model.space:log_density(coordinates(model, values), false), 1e-12)
    assert_gradient(model, { 0.3, -1, 2 }, 1e-6)
  end)

  it("gives draws of its covariance", function()
    local columns = prior_draws.weighted(model, 20000, random.new(support.seed(1)))
    support.near(4.25, columns[2]:sd() ^ 2, 0.2)
    support.near(1.2, ((columns[2] - 1) * (columns[3] - 2)):mean(), 0.08)
  end)

  it("gives the evidence of the closed form", function()
    local evidence = vela.model { normal { value = { 2, 0 }, mean = v, sigma = 1 } }:sample():evidence()
    local slope = 1.2 / 5.25
    support.near(log_normal(2, 1, 5.25 ^ 0.5) + log_normal(0, 2 + slope, (2 - 1.2 * slope) ^ 0.5),
      evidence.log_evidence, 0.02)
    assert.same({ "centre", "v" }, list.keys(evidence.halved))
  end)
end)

describe("vela.log_sum_exp", function()
  it("adds densities that would overflow, underflow or vanish", function()
    support.near(1000 + math.log(3), vela.log_sum_exp(1000, 1000, 1000), 1e-12)
    support.near(-2000 + math.log(1 + math.exp(-1)), vela.log_sum_exp(-2001, -2000, -math.huge), 1e-12)
    assert.equal(-math.huge, vela.log_sum_exp(-math.huge, -math.huge))
    support.fails(function() vela.log_sum_exp(1) end, "two or more")
  end)

  -- The kernel's own mixture is the truth here, and is itself tested against brute force.
  it("makes a mixture of two populations' rows, with gradients through the kernels", function()
    local data, f = populations.sample(21), parameter("f", prior.uniform(0, 1))
    local function free(name, slots)
      return vela.population(name, list.merged(slots,
        { tau = prior.uniform(0, 0.3), R_B = prior.uniform(0, 8), M_B = prior.uniform(-21, -18),
          gamma = prior.uniform(1, 8) }))
    end
    local old, young = free("old", populations.old), free("young", populations.young)
    local function rows_of(population, selection)
      return populations.flow(data, nil, { population = population, selection = selection }).pointwise
    end
    local function mixed(selection)
      return vela.model { vela.likelihood.density { data = data, of = { "mB", "x1", "c" },
        log_density = vela.log_sum_exp(vela.log(f) + rows_of(old, selection), vela.log(1 - f) + rows_of(young)) } }
    end
    local whole = vela.model { populations.flow(data, nil, { mixture = { { f, old }, { 1 - f, young } } }) }
    local values = whole.space:values(whole.space:start())
    support.near(whole:log_likelihood(values), mixed():log_likelihood(values), 1e-6)
    for _, model in ipairs { mixed(), mixed { c = { -0.15, 0.15 } } } do
      assert_gradient(model, coordinates(model, values), 2e-3, 1e-4)
    end
  end)
end)

describe("a model's description", function()
  it("does not change with the options that made it", function()
    local data, selection = populations.sample(6), { c = { -0.3, 0.3 } }
    local cosmology = vela.cosmology.flat_lcdm { Omega_m = 0.3 }
    local model = vela.model { populations.flow(data, populations.old,
      { selection = selection, cosmology = cosmology }) }
    selection.c[2], cosmology.values.Omega_m = 0.15, 1
    assert.equal(model:log_likelihood {}, model:with_data { data }:log_likelihood {})
  end)

  it("has distance moduli that follow the table, however its redshifts were named", function()
    local data, cosmology = populations.sample(6), vela.cosmology.flat_lcdm()
    local moved = data:with { z = data:column "z" + 0.01 }:sort "c"
    local expected = 0
    for _, sn in moved:rows() do expected = expected + log_normal(sn.mB, exact.modulus(sn.z, sn.z_hel, 70) - 19, 1) end
    for _, redshifts in ipairs { { column "z", column "z_hel" }, { data:column "z", data:column "z_hel" } } do
      local model = vela.model { normal { data = data, value = data:column "mB", sigma = 1,
        mean = cosmology:modulus(redshifts[1], redshifts[2], 70) - 19 } }
      support.near(expected, model:with_data { moved }:log_likelihood {}, 1e-6)
    end
  end)
end)
