local plots = require "support.plots"
local support = require "support"
local surface = require "vela.core.surface"

local normal, LEVELS = plots.normal, { 0.68, 0.95 }

local function exponential() return -math.log(1 - math.random()) end

-- `area` is that of the true region of highest density that holds the probability p.
local CASES = {
  { name = "a Gaussian", draw = function() return 70 + normal(), 1e-3 * normal() end,
    area = function(p) return -2e-3 * math.pi * math.log(1 - p) end },
  { name = "a Gaussian ridge with a correlation of 0.99995",
    draw = function()
      local x = normal()
      return x, x + 0.01 * normal()
    end,
    area = function(p) return -0.02 * math.pi * math.log(1 - p) end },
  { name = "a Gaussian cut at its peak by two bounds", walls = { -1, 0, 0, 0, 1, 0 },
    draw = function() return math.abs(normal()), -math.abs(normal()) end,
    area = function(p) return -math.pi * math.log(1 - p) / 2 end },
  { name = "a Gaussian cut along the diagonal", walls = { 1, -1, 0 },
    draw = function()
      local a, b = normal(), normal()
      return math.min(a, b), math.max(a, b)
    end,
    area = function(p) return -math.pi * math.log(1 - p) end },
  { name = "two distant peaks", draw = function() return normal() + (math.random() < 0.5 and 12 or 0), normal() end,
    area = function(p) return -4 * math.pi * math.log(1 - p) end },
  { name = "a banana", slack = 0.12,
    draw = function()
      local x = normal()
      return x, x * x + 0.7 * normal()
    end,
    area = function(p) return -1.4 * math.pi * math.log(1 - p) end },
  { name = "an exponential against its bound", walls = { -1, 0, 0 },
    draw = function() return exponential(), normal() end },
  { name = "a ring",
    draw = function()
      local radius, angle = 5 + 0.5 * normal(), 2 * math.pi * math.random()
      return radius * math.cos(angle), radius * math.sin(angle)
    end },
}

describe("contours", function()
  before_each(function() math.randomseed(7) end)

  -- Tolerances are 3.5 standard errors of the two samples' counts, and 3 of the areas.
  for _, case in ipairs(CASES) do
    it("hold their probability of fresh draws from " .. case.name, function()
      local walls, x, y = case.walls or {}, plots.draws(10000, case.draw)
      local found, fresh_x, fresh_y = surface.contours(x, y, walls, LEVELS), plots.draws(4000, case.draw)
      for k, p in ipairs(LEVELS) do
        local held = 0
        for i = 1, #fresh_x do held = held + (plots.inside(found[k], fresh_x[i], fresh_y[i]) and 1 or 0) end
        support.near(p, held / #fresh_x, 3.5 * math.sqrt(p * (1 - p) * (1 / #x + 1 / #fresh_x)), "probability")
        if case.area then support.near(1, plots.area(found[k]) / case.area(p), case.slack or 0.05, "area") end
        for _, loop in ipairs(found[k]) do
          for w = 1, #walls, 3 do
            for i = 1, #loop.x do assert(walls[w] * loop.x[i] + walls[w + 1] * loop.y[i] <= walls[w + 2]) end
          end
        end
      end
    end)
  end

  it("reach a bound where the density is highest", function()
    local x, y = plots.draws(4000, CASES[3].draw)
    assert.is_true(plots.inside(surface.contours(x, y, CASES[3].walls, LEVELS)[1], 0.02, -0.02))
  end)

  it("leave the middle of a ring and the gap between two peaks empty", function()
    local x, y = plots.draws(4000, CASES[8].draw)
    assert.is_false(plots.inside(surface.contours(x, y, {}, LEVELS)[2], 0, 0))
    x, y = plots.draws(4000, CASES[5].draw)
    assert.are.equal(2, #surface.contours(x, y, {}, LEVELS)[2])
  end)

  it("are finite for any few, repeated or wild draws", function()
    for _ = 1, 60 do
      local scale, choices = 10.0 ^ math.random(-150, 150), math.random(1, 40)
      local x, y = plots.draws(math.random(0, 40), function()
        return scale * math.random(choices) ^ math.random(9), math.random(choices)
      end)
      for _, loops in ipairs(surface.contours(x, y, {}, LEVELS) or {}) do
        assert.is_true(math.abs(plots.area(loops)) < math.huge)
      end
    end
    assert.is_nil(surface.contours({ 1, 1, 1 }, { 1, 2, 3 }, {}, LEVELS))
  end)
end)

describe("smoothed densities", function()
  before_each(function() math.randomseed(8) end)

  local function moment(curve, power)
    local total = 0
    for i = 2, #curve.x do
      total = total + (curve.x[i] - curve.x[i - 1])
        * (curve.y[i] * curve.x[i] ^ power + curve.y[i - 1] * curve.x[i - 1] ^ power) / 2
    end
    return total
  end

  it("are no wider than the draws", function()
    local values, squares = plots.draws(4000, normal), 0
    for _, value in ipairs(values) do squares = squares + value * value end
    local curve = surface.curve(values, {})
    support.near(1, moment(curve, 0), 0.002, "integral")
    -- The same kernel with no correction would add 0.11.
    support.near(squares / #values, moment(curve, 2), 0.02, "variance")
  end)

  it("stop at a bound, at their full height", function()
    local curve = surface.curve(plots.draws(20000, exponential), { -1, 0, 0 })
    assert.are.equal(0, curve.x[1])
    for i = 1, #curve.x do support.near(math.exp(-curve.x[i]), curve.y[i], 0.1, "density") end
    curve = surface.curve(plots.draws(20000, function() return math.random() end), { -1, 0, 0, 1, 0, 1 })
    for i = 1, #curve.x do support.near(1, curve.y[i], 0.08, "uniform density") end
    support.near(1, curve.x[#curve.x], 1e-12)
  end)
end)
