local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local parameter, uniform = vela.parameter, vela.prior.uniform
local flow, old = populations.flow, populations.old

describe("a model refuses", function()
  local data = populations.sample(5)
  local function with(name, value)
    return data:with { [name] = function(sn) return sn.name ~= "sn3" and sn[name] or value end }
  end
  local hosts = vela.data.hosts(vela.table { host = { "A" }, supernovae = { "sn1" }, mu = { 35 }, sigma = { 0.1 } },
    { shared_error = 0 })
  local a, b = vela.population "a", vela.population "b"
  local H0, f = parameter("H0", uniform(50, 100)), parameter("f", uniform(0, 1))
  local function calibrator(population)
    return vela.likelihood.calibrators { data = data:head(1), hosts = hosts, population = population }
  end

  for what, case in pairs {
    ["a missing column"] = { function() flow(data:select("name", "mB"), old) end, 'no column "x1"', ":supernovae()" },
    ["NaN"] = { function() flow(with("mB", 0 / 0), old) end, 'supernova sn3 has no value in column "mB"' },
    ["z = 0"] = { function() flow(with("z", 0), old) end, "supernova sn3 has z = 0" },
    ["a bad covariance"] = { function() flow(with("cov_mB_c", 1), old) end, "sn3 is not positive definite" },
    ["a negative variance"] = { function() flow(with("var_x1", -1), old) end, "sn3 is not positive definite" },
    ["an empty table"] = { function() flow(data:head(0), old) end, "empty table" },
    ["a repeated supernova"] = { function() flow(data:take { 1, 2, 1 }, old) end, "sn1 is twice" },
    ["a calibrator with no host"] = { function() vela.likelihood.calibrators { data = data, hosts = hosts,
      population = a } end,
      "calibrator sn2 has no host distance" },
    ["a supernova in two terms"] = { function() vela.model { flow(data, old), calibrator(a) } end,
      "supernova sn1 is in two terms, hubble_flow and calibrators" },
    ["fixed weights that do not sum to 1"] = {
      function() vela.model { flow(data, nil, { mixture = { { 0.5, a }, { 0.4, b } } }) } end, "must sum to 1", "0.9" },
    ["weights that sum to 1 only at the start"] = {
      function() vela.model { flow(data, nil, { mixture = { { f, a }, { f, b } } }) } end, "must sum to 1" },
    ["a negative weight"] = { function() flow(data, nil, { mixture = { { 1.5, a }, { -0.5, b } } }) end,
      "the weight of a must be between 0 and 1" },
    ["a mixture without weights"] = { function() flow(data, nil, { mixture = { a, b } }) end,
      "{ weight, population }" },
    ["no population"] = { function() flow(data) end, "either a population or a mixture" },
    ["two parameters of one name"] = {
      function() vela.model { flow(data, nil, { mixture = { { f, a }, { 1 - f, vela.population "a" } } }) } end,
      'two parameters are named "a.M_B"' },
    ["a negative dispersion"] = { function() vela.population("p", { sigma_M_B = -0.1 }) end,
      "p.sigma_M_B cannot be negative, but is -0.1" },
    ["a prior that allows one"] = { function() vela.population("p", { tau = vela.prior.normal(0.1, 0.1) }) end,
      "p.tau cannot be negative, but the prior" },
    ["a negative dispersion among values"] = {
      function() vela.model { flow(data, list.merged(old, { sigma_X1 = f })) }:log_likelihood { f = -1 } end,
      "p.sigma_X1 cannot be negative" },
    ["a shape below 1"] = { function() vela.population("p", { gamma = 0.5 }) end, "p.gamma must be between 1 and 20" },
    ["a misspelt slot"] = { function() vela.population("p", { sigma_MB = 0.1 }) end, 'did you mean "sigma_M_B"' },
    ["a misspelt slot, read"] = { function() return a.tao end, 'did you mean "tau"' },
    ["one prior in two slots"] = { function()
      local shared = uniform(0, 1)
      vela.population("p", { tau = shared, sigma_X1 = shared })
    end, "vela.parameter" },
    ["a slot that reads what is modelled"] = { function() flow(data, { R_B = 3 + vela.column "c" }) end,
      'p.R_B cannot depend on column "c"' },
    ["H0 and M_B both adrift"] = { function() vela.model { flow(data, {}, { H0 = H0 }) } end, "nothing to anchor" },
    ["calibrators that share no M_B"] = { function()
      vela.model { flow(data:without "sn1", nil, { H0 = H0, population = a }), calibrator(b) }
    end, "nothing to anchor" },
    ["a row outside the selection"] = { function() flow(with("c", 0.2), old,
      { selection = { c = { -0.15, 0.15 } } }) end,
      "supernova sn3 has c = 0.2, outside the selection" },
    ["a misspelt selection"] = { function() flow(data, old, { selection = { colour = { 0, 1 } } }) end, '"colour"' },
    ["a limit with no softness"] = { function() flow(data, old, { selection = { magnitude = { cut = 20 } } }) end,
      "sigma of the magnitude limit" },
    ["two zero points for one M_B"] = { function()
      vela.model { flow(data:without("sn1"):with_meta { zero_point = 10.5 }, nil, { population = a }),
        flow(data:head(1):with_meta { zero_point = 10.635 }, nil, { population = a }) }
    end, "zero points 10.5 and 10.635" },
    ["a misspelt value"] = { function() vela.model { flow(data, old, { H0 = H0 }) }:log_likelihood { HO = 70 } end,
      'did you mean "H0"' },
    ["a value left out"] = { function() vela.model { flow(data, old, { H0 = H0 }) }:log_likelihood {} end,
      'no value is given for parameter "H0"' },
  } do
    it(what, function() support.fails(table.unpack(case)) end)
  end

  it("nothing when the scale is anchored by calibrators, a prior or another term", function()
    local free = flow(data:without "sn1", nil, { H0 = H0, population = a })
    assert.equal(13, vela.model { free, calibrator(a) }.dimension)
    assert.equal(12, vela.model { free, vela.likelihood.normal { value = H0, mean = 70, sigma = 1 } }.dimension)
    assert.equal(12, vela.model { flow(data, { M_B = vela.prior.normal(-19.3, 0.03) }, { H0 = H0 }) }.dimension)
  end)
end)
