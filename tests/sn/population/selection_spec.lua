local exact = require "support.exact"
local list = require "vela.base.list"
local populations = require "support.populations"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local changed, old, young = list.merged, populations.old, populations.young

-- ln of the chance of selection that vela divides by, from ln L with and without the selection.
local function log_chance(data, options, selection)
  local sn, limit = data:row(1), selection.magnitude
  local kept = limit and exact.Phi((limit.cut - sn.mB - (limit.x1 or 0) * sn.x1 - (limit.c or 0) * sn.c) / limit.sigma)
    or 1
  return populations.pointwise(populations.flow(data, nil, options))[1] + math.log(kept)
    - populations.pointwise(populations.flow(data, nil, changed(options, { selection = selection })))[1]
end

local function assert_random_cases(kinds, trials, tolerance)
  local stream = random.new(#kinds, trials)
  local function between(lo, hi) return populations.between(stream, lo, hi) end
  for trial = 1, trials do
    local data, slots = populations.sample(1, trial), populations.random(stream)
    local sn, selection = data:row(1), {}
    slots.gamma = trial % 2 == 0 and between(1, 2.5) ^ 2 or 1
    local all = { c = { sn.c - between(0.01, 0.3), sn.c + between(0.01, 0.3) },
      x1 = { sn.x1 - between(0.1, 3), sn.x1 + between(0.1, 3) },
      magnitude = { cut = sn.mB + between(-0.5, 1), sigma = between(0.15, 0.7) ^ 2, x1 = between(-0.1, 0.2),
        c = between(-2, 1) } }
    all.magnitude.cut = math.max(all.magnitude.cut,
      sn.mB + all.magnitude.x1 * sn.x1 + all.magnitude.c * sn.c - 3 * all.magnitude.sigma)
    for _, kind in ipairs(kinds) do selection[kind] = all[kind] end
    support.near(math.log(exact.chance(sn, exact.flow_distance(sn, 70), slots, selection)),
      log_chance(data, { population = vela.population("p", slots) }, selection), tolerance, "trial " .. trial)
  end
end

describe("the chance of selection", function()
  for _, kind in ipairs { "c", "x1", "magnitude" } do
    it("agrees with brute force for " .. kind, function() assert_random_cases({ kind }, 150, 1e-4) end)
  end

  for _, kinds in ipairs { { "c", "x1" }, { "c", "magnitude" }, { "x1", "magnitude" }, { "c", "x1", "magnitude" } } do
    it("agrees with brute force for " .. table.concat(kinds, " and "), function()
      assert_random_cases(kinds, #kinds == 3 and 6 or 30, 1e-3)
    end)
  end

  -- Noisy light curves and faint limits are where the quick way errs most, and must give way to the nested one.
  it("stays within 1e-3 of the nested integrals, for errors up to four times a nearby survey's #slow", function()
    local stream = random.new(support.seed(1))
    local function between(lo, hi) return populations.between(stream, lo, hi) end
    for trial = 1, 400 do
      local data, slots, noise = populations.sample(1, trial), populations.random(stream), between(1, 2) ^ 4
      local sn, reach = data:row(1), trial % 2 == 0 and 1 or 0.1
      for _, name in ipairs { "var_mB", "var_x1", "var_c", "cov_mB_x1", "cov_mB_c", "cov_x1_c" } do
        data = data:with { [name] = sn[name] * noise }
      end
      slots.gamma = trial % 3 == 0 and between(1, 6) or 1
      local function around(value, most)
        return { value - most * between(reach / 2, 1), value + most * between(reach / 2, 1) }
      end
      local selection = { c = around(sn.c, 0.4), x1 = around(sn.x1, 4),
        magnitude = { cut = sn.mB + between(-1, 1.5), sigma = between(0.15, 0.9) ^ 2, c = between(-1, 1) } }
      selection[({ "c", "x1", "magnitude", "c" })[trial % 7] or 1] = nil
      local kernel = populations.flow(data, slots, { selection = selection })._state:selection()
      support.near(0, vela.model {}:evaluate(kernel:each() - kernel:each(true), {}), 1e-3, "trial " .. trial)
    end
  end)

  it("agrees with brute force where hardly any pass, and those by a negative R_B or a blue colour", function()
    local data = populations.sample(1)
    local sn = data:row(1)
    for i, case in ipairs { { tau = 0.05, R_B = 3.6, sigma_R_B = 1.1, gamma = 1, c = { -0.15, 0.4 } },
      { tau = 0.05, R_B = 2.4, sigma_R_B = 0.85, gamma = 4.9, c = { -0.4, 0.3 } },
      { tau = 0.1, R_B = 2.6, sigma_R_B = 2, gamma = 4.1, c = { -0.5, 0.3 } },
      { tau = 0.09, R_B = 3.1, sigma_R_B = 1, gamma = 1, c = { -0.3, math.max(sn.c, -0.07) + 0.001 } } } do
      local slots = changed(young, { tau = case.tau, R_B = case.R_B, sigma_R_B = case.sigma_R_B, gamma = case.gamma,
        M_B = -18.2 })
      local selection = { c = case.c, x1 = { -2.5, 2.5 }, magnitude = { cut = sn.mB, sigma = 0.03 } }
      local expected = math.log(exact.chance(sn, exact.flow_distance(sn, 70), slots, selection))
      assert.is_true(expected < -8, "case " .. i .. " is rare")
      support.near(expected, log_chance(data, { population = vela.population("p", slots) }, selection), 1e-3,
        "case " .. i)
    end
  end)

  it("normalises a mixture as a whole", function()
    local data = populations.sample(1)
    local sn = data:row(1)
    local selection, distance = { magnitude = { cut = sn.mB - 0.1, sigma = 0.2 } }, exact.flow_distance(sn, 70)
    local mixture = { { 0.3, vela.population("old", old) }, { 0.7, vela.population("young", young) } }
    support.near(math.log(0.3 * exact.chance(sn, distance, old, selection)
      + 0.7 * exact.chance(sn, distance, young, selection)),
      log_chance(data, { mixture = mixture }, selection), 1e-4)
  end)

  it("takes an open end, and a limit for each survey", function()
    local data = populations.sample(6)
    local by_survey = populations.pointwise(populations.flow(data, old, { selection = { c = { -math.huge, 0.2 },
      magnitude = { cut = vela.by("survey", { deep = 20, wide = 19 }), sigma = 0.3 } } }))
    for i, sn in data:rows() do
      support.near(populations.pointwise(populations.flow(data:take { i }, old, { selection = { c = { -2, 0.2 },
        magnitude = { cut = sn.survey == "deep" and 20 or 19, sigma = 0.3 } } }))[1], by_survey[i], 1e-3)
    end
  end)
end)

describe("the mean reddening", function()
  it("agrees with brute force under a colour cut and at one colour", function()
    for _, gamma in ipairs { 1, 3.44 } do
      local slots = changed(young, { gamma = gamma })
      local population, width = vela.population("p", slots), math.sqrt(slots.sigma_c_int ^ 2 + 0.024 ^ 2)
      for c, passes in pairs {
        [{ -0.15, 0.15 }] = function(E) return exact.Phi((0.225 - E) / width) - exact.Phi((-0.075 - E) / width) end,
        [0] = function(E) return math.exp(-((0.075 - E) / width) ^ 2 / 2) end,
      } do
        support.near(exact.over_dust(slots, function(E) return E * passes(E) end, 2)
          / exact.over_dust(slots, passes, 2),
          vela.model {}:evaluate(population:mean_reddening { c = c, error = 0.024 }, {}), 1e-5)
      end
    end
  end)
end)
