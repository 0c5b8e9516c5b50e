local exact = require "support.exact"
local list = require "vela.base.list"
local populations = require "support.populations"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local PROMISED = 2e-4
local changed, old, young = list.merged, populations.old, populations.young

local function assert_flow_exact(data, mixture)
  local parts = {}
  for k, part in ipairs(mixture) do parts[k] = { part[1], vela.population("p" .. k, part[2]) } end
  local computed = populations.pointwise(populations.flow(data, nil, { mixture = parts }))
  for i, sn in data:rows() do
    local density, distance = 0, exact.flow_distance(sn, 70)
    for _, part in ipairs(mixture) do density = density + part[1] * exact.density(sn, distance, part[2]) end
    support.near(math.log(density), computed[i], PROMISED, "ln L of " .. sn.name)
  end
end

describe("the population likelihood", function()
  it("agrees with brute force over wide ranges of every slot", function()
    local stream = random.new(1)
    for trial = 1, 60 do
      local slots = populations.random(stream)
      slots.gamma = trial % 2 == 0 and populations.between(stream, 1, 2.5) ^ 2 or 1
      -- Alone, a supernova gets no nodes to spare from a harder neighbour.
      for seed = 1, 4 do assert_flow_exact(populations.sample(1, 100 * trial + seed), { { 1, slots } }) end
    end
  end)

  it("agrees with brute force for mixtures of any size, at any number of rows", function()
    assert_flow_exact(populations.sample(17), { { 0.484, old }, { 0.516, young } })
    assert_flow_exact(populations.sample(9),
      { { 0.1, old }, { 0.2, changed(young, { gamma = 3.44 }) }, { 0, old }, { 0.3, changed(old, { X1 = 1 }) },
        { 0.4, young } })
  end)

  it("agrees with brute force for dust far thinner than the colour's scatter", function()
    for _, tau in ipairs { 0.003, 0.0003 } do
      assert_flow_exact(populations.sample(1), { { 1, changed(old, { tau = tau }) } })
    end
  end)

  it("is a plain Gaussian without dust", function()
    local sn = populations.sample(1):row(1)
    local dustless = populations.pointwise(populations.flow(populations.sample(1), changed(old, { tau = 0 })))[1]
    support.near(math.log(exact.density(sn, exact.flow_distance(sn, 70), changed(old, { tau = 1e-7 }))), dustless,
      PROMISED)
  end)

  it("is finite all over the priors, and so is its gradient", function()
    local data, stream, uniform = populations.sample(40), random.new(2), vela.prior.uniform
    local f, selection = vela.parameter("f", uniform(0, 1)),
      { c = { -0.15, 0.15 }, magnitude = { cut = 20, sigma = 0.3 } }
    for _, options in ipairs { {}, { selection = { c = selection.c } },
      { selection = { magnitude = selection.magnitude } } } do
      options.mixture = { { f, vela.population "a" }, { 1 - f, vela.population("b", { gamma = uniform(1, 8) }) } }
      local model = vela.model { populations.flow(data, nil, options) }
      for trial = 1, 400 do
        local position = {} -- beyond 10, a coordinate is pressed against its bound
        for i = 1, model.dimension do position[i] = populations.between(stream, -10, 10) * (1 + trial % 3) end
        local gradient, density = require("vela.core.program").gradient(model.space:density(true), position)
        assert.equal(0, density - density, "ln p is " .. density)
        for i = 1, #gradient do assert.equal(0, 0 * gradient[i], model.quantities[i].name) end
      end
    end
  end)

  it("follows columns: a mass step and a fraction that depends on mass", function()
    local data, mass = populations.sample(11), vela.column "log_mass"
    local stepped = vela.population("old", changed(old, { R_B = vela.ifelse(mass:gt(10), 2.5, 4),
      sigma_M_B = vela.by("survey", { deep = 0.05, wide = 0.12 }) }))
    local f = vela.sigmoid(0.2 + 0.7 * (mass - 10))
    local computed = populations.pointwise(populations.flow(data, nil,
      { H0 = 73, mixture = { { f, stepped }, { 1 - f, vela.population("young", young) } } }))
    for i, sn in data:rows() do
      local share, distance = vela.sigmoid(0.2 + 0.7 * (sn.log_mass - 10)), exact.flow_distance(sn, 73)
      local own = changed(old, { R_B = sn.log_mass > 10 and 2.5 or 4,
        sigma_M_B = sn.survey == "deep" and 0.05 or 0.12 })
      support.near(math.log(share * exact.density(sn, distance, own)
        + (1 - share) * exact.density(sn, distance, young)),
        computed[i], PROMISED)
    end
  end)

  it("is the same with every instruction set", function()
    local script = support.file(([[
      package.path = %q
      local populations = require "support.populations"
      local p = vela.population("p", { gamma = vela.prior.uniform(1, 8) })
      local model = vela.model { populations.flow(populations.sample(13), nil, { selection = { c = { -0.2, 0.2 },
        magnitude = { cut = 19.5, sigma = 0.3 } }, mixture = { { 0.4, p }, { 0.6, p:with("q", { gamma = 1 }) } } }) }
      local gradient, density = require("vela.core.program").gradient(model.space:density(true), model.space:start())
      print(require("vela.core.cpu").instruction_set(), density, table.unpack(gradient:list()))]]):format(package.path))
    local function results(set)
      local run, words = support.run({ script }, { env = { VELA_SIMD = set } }), {}
      assert.equal(0, run.status, run.err)
      for word in run.out:gmatch "%S+" do words[#words + 1] = tonumber(word) or word end
      return words
    end
    local plain = results "plain"
    assert.equal("plain", plain[1])
    for _, set in ipairs { "avx2", "avx512" } do
      local wide = results(set)
      for i = 2, #plain do support.near(plain[i], wide[i], 1e-4 * (1 + math.abs(plain[i])), set) end
    end
    assert.matches("VELA_SIMD must be", support.run({ script }, { env = { VELA_SIMD = "sse" } }).err)
  end)

  it("gives the same bits however many threads share a gradient", function()
    local gradient = require("vela.core.program").gradient
    local slope = vela.parameter("slope", vela.prior.uniform(-1, 1))
    local model = vela.model { populations.flow(populations.sample(3500), { R_B = 3 + slope * vela.column "z" }) }
    local alone, value = gradient(model.space:density(true), model.space:start(), 1)
    for threads = 2, 5 do
      local shared, same = gradient(model.space:density(true), model.space:start(), threads, 3)
      assert.same({ alone:list(), value }, { shared:list(), same })
    end
  end)

  it("gives the same draws when a chain has several threads", function()
    local script = support.file(([[
      package.path = %q
      local populations = require "support.populations"
      local slots = require("vela.base.list").merged(populations.old, { M_B = vela.prior.uniform(-21, -18) })
      local model = vela.model { populations.flow(populations.sample(2100), slots) }
      print(model:sample { chains = 2, warmup = 30, max_draws = 30 }:draws():digest())]]):format(package.path))
    local alone = support.run { "--threads", "1", script }.out
    assert.equal(65, #alone)
    assert.equal(alone, support.run { "--threads", "6", script }.out)
  end)
end)

describe("on the real catalogue", function()
  local function paper() return require "lib.two_population" end

  support.with_data("ln L at Table 1's values is 88.83, and each supernova's is right", function()
    local samples = paper()
    support.near(88.83, samples.model():log_likelihood(samples.table_1), 0.005)
    assert_flow_exact(samples.flow, { { 0.484, old }, { 0.516, young } })
  end)

  support.with_data("it holds where small scatter narrows the integrand, for gamma from 1 to 6", function()
    local calibrators, hosts = paper().calibrators, vela.data.cepheid_hosts()
    local model_b = changed(young, { M_B = -19.3, X1 = 0, sigma_X1 = 0.71, tau = 0.1, R_B = 4.3, sigma_R_B = 0.4 })
    for _, changes in ipairs { { sigma_M_B = 0.01 }, { R_B = 5.5, beta = 2.4, sigma_R_B = 0.2, sigma_M_B = 0.02 },
      { sigma_M_B = 0, sigma_R_B = 2 }, { sigma_M_B = 0, sigma_R_B = 0 } } do
      for _, gamma in ipairs { 1, 1.1, 1.5, 3.44, 6 } do
        local slots = changed(changed(model_b, changes), { gamma = gamma })
        local term = vela.likelihood.calibrators { data = calibrators, hosts = hosts,
          selection = { c = { -0.15, 0.15 } },
          population = vela.population("cal", slots) }
        local computed = populations.pointwise(term)
        for i, sn in calibrators:rows() do
          local latents = term.units.latents
          local distance = { modulus = latents.vector.members[latents.members[i]].prior.centre, variance = 0 }
          support.near(math.log(exact.density(sn, distance, slots)
            / exact.chance(sn, distance, slots, { c = { -0.15, 0.15 } })),
            computed[i], PROMISED, ("%s at gamma %g"):format(sn.name, gamma))
        end
      end
    end
  end)
end)
