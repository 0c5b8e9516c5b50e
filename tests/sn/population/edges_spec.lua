local list = require "vela.base.list"
local populations = require "support.populations"
local review_edges = require "vela.sn.population.edges"
local support = require "support"
local vela = require "vela"

local CUTS = { c = { -0.3, 0.3 }, x1 = { -3, 3 } }
local template = populations.sample(200)

local function mock(size, seed, selection)
  return vela.model(populations.flow(template, populations.old, { selection = selection }))
    :simulate({}, { size = size, seed = support.seed(seed) })[1]
end

-- The review at the true values.
local function problem(data, selection)
  local model = vela.model(populations.flow(data, populations.old, { selection = selection }))
  local at_truth = { count = 1, at_some = function(value) return { model:evaluate(value, {}) } end }
  return review_edges(model.terms[1]._state, at_truth)[1]
end

-- False alarms: five comparisons at four standard errors, and two verdicts at 2e-4: 8e-4 in all.
describe("the review of a sample's edges", function()
  it("reports about one in a hundred mocks of the model itself #slow", function()
    for _, selection in ipairs { {}, CUTS, { magnitude = { cut = 19, sigma = 0.3 } } } do
      local alarms = list.filter(list.numbers(300), function(seed)
        return problem(mock(60, seed, selection), selection)
      end)
      assert.is_true(#alarms <= 12) -- a chance of 1e-5 at that rate
    end
    assert.is_true(support.mostly(function(seed) return problem(mock(20000, seed, CUTS), CUTS) == nil end))
  end)

  it("expects as many as a cut removes #slow", function()
    local whole = mock(20000, 2, CUTS)
    for words, keep in pairs {
      ["c above"] = function(sn) return sn.c < 0.24 end, ["c below"] = function(sn) return sn.c > -0.14 end,
      ["x1 above"] = function(sn) return sn.x1 < 0.5 end, ["x1 below"] = function(sn) return sn.x1 > -2.6 end,
    } do
      local kept = whole:where(keep)
      local expected, removed = problem(kept, CUTS):match(words .. " %S+ where it expects (%d+)"), #whole - #kept
      support.near(removed, tonumber(expected), 4 * math.sqrt(removed), words)
    end
    local expected = problem(mock(5000, 3, { magnitude = { cut = 19.8, sigma = 1e-3 } }))
      :match "mB above 19.8, where it expects (%d+)"
    local removed = #mock(5000, 3):where(function(sn) return sn.mB > 19.8 end)
    support.near(removed, tonumber(expected), 4 * math.sqrt(removed), "mB")
  end)

  it("is in the verdict of a fit, until the cut is stated", function()
    local function verdict(seed, selection)
      local blue = mock(500, 3 + seed):where(function(sn) return sn.c < 0.1 end)
      local slots = list.merged(populations.old,
        { tau = vela.prior.uniform(0, 0.3), c_int = vela.prior.uniform(-1, 1) })
      return table.concat(vela.model(populations.flow(blue, slots, { selection = selection })):sample().problems)
    end
    assert.matches("ends too soon for the model: no supernova has c above 0.09", verdict(1))
    assert.is_true(support.mostly(function(seed) return verdict(seed, { c = { -math.huge, 0.1 } }) == "" end))
  end)
end)
