local exact = require "support.closed_forms"
local support = require "support"
local vela = require "vela"

describe("the significance of a gain in χ²", function()
  local rows = vela.table { x = { -1, 0, 1 }, y = { -1, 1, 3 } }
  local function line(offset, slope, data)
    return vela.model { vela.likelihood.normal { data = data or rows, value = vela.column "y", sigma = 1,
      mean = offset + slope * vela.column "x" } }
  end
  local function free(name, prior) return vela.parameter(name, prior or vela.prior.uniform(-9, 9)) end

  it("is the Gaussian equivalent of its chance", function()
    support.near(3, vela.significance(11.8292, 2).sigma, 1e-4)
    support.near(2, vela.significance(4, 1).sigma, 1e-9)
    support.near(50, vela.significance(2500, 1).sigma, 0.02)
    assert.equal("Δχ² = −9.00 for 1 more parameter: 3.0σ (p = 0.0027)", tostring(vela.significance(9, 1)))
  end)

  it("comes from the best fits of two models or fits", function()
    support.near(8, vela.significance(line(free "a", 0), line(free "a", free "b"):sample()).delta_chi2, 1e-6)
  end)

  it("counts a prior that both have as a measurement", function()
    local two, held = vela.table { x = { 0, 1 }, y = { 0, 2 } }, vela.prior.normal(-1, 1)
    -- With the prior, the offset is fitted to -1, 0 and 2; with a slope, to -1 and 0.
    support.near(14 / 3 - 1 / 2,
      vela.significance(line(free("a", held), 0, two), line(free("a", held), free "b", two)).delta_chi2, 1e-6)
  end)

  it("refuses where Wilks's theorem does not hold", function()
    local simple = line(free "a", 0)
    local function fails(fuller, text) support.fails(function() vela.significance(simple, fuller) end, text) end
    fails(line(free "a", 1), "the simpler model first")
    fails(line(free "a", free "b", rows:head(2)), "the same rows")
    fails(line(free "a", free("b", vela.prior.uniform(-1, 1))), "b is on a bound")
    fails(line(free "a", free("b", vela.prior.normal(0, 1))), "needs a flat one")
    fails(line(free "a" + free "b" * vela.column "x" ^ 2, -3), "fits worse")
    support.fails(function() vela.significance(-8, 2) end, "as a positive number")
  end)

  it("refuses priors that differ between the models", function()
    local function fails(first, second, text)
      local simpler, fuller = line(free("a", first), 0), line(free("a", second), free "b")
      support.fails(function() vela.significance(simpler, fuller) end, text)
    end
    local normal, uniform = vela.prior.normal, vela.prior.uniform
    fails(uniform(-9, 9), normal(1, 0.001), "a has different priors")
    fails(normal(1, 0.001), uniform(-9, 9), "a has different priors")
    fails(normal(1, 1), normal(1, 0.001), "a has different priors")
    fails(uniform(3, 9), uniform(-9, 9), "a is on a bound that only the simpler model has")
    support.near(8, vela.significance(line(free("a", uniform(0, 5)), 0), line(free "a", free "b")).delta_chi2, 1e-6)
  end)

  it("refuses a parameter that adds nothing", function()
    support.fails(function() vela.significance(line(free "a", 0), line(free "a" + free "c", free "b")) end, "is flat")
  end)

  it("halves the chance where the simpler model lies on a bound", function()
    local found = vela.significance(line(free "a", 0), line(free "a", free("b", vela.prior.uniform(0, 9))))
    support.near(0.00233887, found.p, 1e-7) -- a normal's tail beyond √8
  end)

  it("takes added parameters under new names, and with priors that end close by", function()
    local x = vela.column "x"
    local tight = free("c", vela.prior.uniform(-1, 1))
    local found = vela.significance(line(free "a", 0), line(free "level" + tight * x ^ 2, free "b"))
    support.near(8, found.delta_chi2, 1e-6)
    support.near(math.exp(-4), found.p, 1e-8)
  end)
end)

describe("the significance of what noise gives", function()
  local x, y, uniform = vela.column "x", vela.column "y", vela.prior.uniform
  local function free(name, lo, hi) return vela.parameter(name, uniform(lo, hi)) end
  local function normal(data, extra)
    return vela.model { vela.likelihood.normal { data = data, value = y, mean = free("a", -9, 9) + extra, sigma = 1 } }
  end
  local function mixed(data, share, second)
    local function part(weight, mean) return vela.log(weight / math.sqrt(2 * math.pi)) - (y - mean) ^ 2 / 2 end
    return vela.model { vela.likelihood.density { data = data, of = { "y" },
      log_density = vela.log_sum_exp(part(1 - share, free("a", -9, 9)), part(share, second)) } }
  end
  local function place(data) return free("place", data:column("x"):min(), data:column("x"):max()) end

  local SEARCHES = {
    ["a step's place"] = function(data)
      return normal(data, free("height", -9, 9) * vela.sigmoid((x - place(data)) / 0.02))
    end,
    ["the place of a bump that is off at a height of 1"] = function(data)
      return normal(data, (free("height", -9, 9) - 1) * vela.exp(-((x - place(data)) / 0.1) ^ 2))
    end,
    ["a second population"] = function(data) return mixed(data, free("share", 0, 1), free("second", -9, 9)) end,
  }

  for name, fuller in pairs(SEARCHES) do
    it("is refused with " .. name, function()
      for seed = 1, 4 do
        local data = exact.line(60, 0, seed)
        support.fails(function() vela.significance(normal(data, 0), fuller(data)) end, "Wilks's theorem")
      end
    end)
  end

  it("is refused for a second population that is really there", function()
    local data = exact.line(60, 0):with { y = function(row) return row.y + (row.x > 0.5 and 4 or 0) end }
    support.fails(function() vela.significance(normal(data, 0), SEARCHES["a second population"](data)) end,
      "means nothing under the simpler model")
  end)

  -- False alarms: 400 trials of chance 0.0455 fall outside 3 to 38 with a chance of 1e-5.
  it("passes 2σ as often as it should for a step in a fixed place, with a slope #slow", function()
    local over = 0
    for seed = 1, 400 do
      local data = exact.line(60, 0, support.seed(seed))
      local extra = free("height", -9, 9) * vela.sigmoid(x / 0.02) + free("slope", -9, 9) * x
      if vela.significance(normal(data, 0), normal(data, extra)).sigma > 2 then over = over + 1 end
    end
    support.near(20.5, over, 17.6)
  end)
end)
