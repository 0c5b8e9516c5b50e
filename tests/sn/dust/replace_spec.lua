local ladders = require "support.ladder"
local support = require "support"
local vela = require "vela"

local P23, milky_way, replace = vela.dust.P23, ladders.MILKY_WAY, vela.dust.replace

describe("replacing the dust model", function()
  local toy = ladders.toy()
  local replaced = ladders.with_dust(toy, milky_way)

  local function floor_gain(colour, host, floor)
    return floor * ((milky_way:floor(colour, host) / P23:floor(colour, host)) ^ 2 - 1)
  end
  local function gain(i, j) return replaced:covariance():get(i, j) - toy:covariance():get(i, j) end

  it("corrects each calibrator row at its own colour and mass, and no row of the flow", function()
    support.near(11.7 - milky_way:shift(0.02, "high") + P23:shift(0.02, "high"), replaced:row(2).m_b_corr, 1e-12)
    support.near(11.6 - milky_way:shift(0.1, "low") + P23:shift(0.1, "low"), replaced:row(3).m_b_corr, 1e-12)
    ladders.assert_same(ladders.flow(toy), ladders.flow(replaced))
  end)

  it("adds the mean change of a supernova's floors to its whole block, and nothing between siblings", function()
    local mean = (floor_gain(0.08, "high", 0.012) + floor_gain(0.02, "high", 0.008)) / 2
    for _, entry in ipairs { { 1, 1 }, { 1, 2 }, { 2, 1 }, { 2, 2 } } do
      support.near(mean, gain(table.unpack(entry)), 1e-15)
    end
    support.near(floor_gain(0.1, "low", 0.02), gain(3, 3), 1e-15)
    assert.are.equal(0, gain(1, 3))
  end)

  it("gives the same in two steps as in one, and can be undone", function()
    local between = P23:with { gamma = 2 }
    ladders.assert_same(replaced, replace(ladders.with_dust(toy, between), { from = between, to = milky_way }))
    ladders.assert_same(toy, replace(replaced, { from = milky_way, to = P23 }))
  end)

  it("refuses a model that the rows no longer carry, even after a cut", function()
    support.fails(function() ladders.with_dust(replaced:take { 4, 5 }, milky_way) end,
      "not the dust model that 2011fe carries", "R_B 4.3")
  end)

  it("changes only the supernovae whose every row is chosen, and remembers which", function()
    local red = replace(toy, { from = P23, to = milky_way, where = function(row) return row.c > 0.04 end })
    for i, changed in ipairs { false, false, true, false, false, true, false } do
      assert.are.equal(changed, red:row(i).m_b_corr ~= toy:row(i).m_b_corr)
    end
    ladders.assert_same(replaced:without { "2021pit", "b" },
      ladders.with_dust(red:without { "2021pit", "b" }, milky_way))
    support.fails(function() ladders.with_dust(red, milky_way) end, "2021pit carries")
  end)

  it("puts a missing mass in the low bin, and says so", function()
    for _, missing in ipairs { -9, 0 / 0 } do
      local massless = ladders.with_dust(toy:with { HOST_LOGMASS = { 11, 11, missing, 10.5, 9, 9, 9 } }, milky_way)
      ladders.assert_same(replaced, massless)
      assert.matches("no host mass.* 2021pit", massless.meta.history[#massless.meta.history])
    end
  end)

  it("names the cause of bad input", function()
    support.fails(function() replace(toy, { to = milky_way }) end, "from must be a dust model")
    support.fails(function() ladders.with_dust(toy:without_covariance(), milky_way) end, "with a covariance")
    support.fails(function() ladders.with_dust(ladders.flow(toy), milky_way) end, "no calibrators")
    support.fails(function() ladders.with_dust(toy:with { c = { 0, 0, 0 / 0, 0, 0, 0, 0 } }, milky_way) end,
      "c of 2021pit is missing")
  end)
end)
