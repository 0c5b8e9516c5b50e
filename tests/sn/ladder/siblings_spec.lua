local ladders = require "support.ladder"
local support = require "support"

describe("repairing siblings", function()
  local toy = ladders.toy()
  local repaired = toy:repair_siblings()

  it("takes the host's variance from between different CIDs of one host, and from nowhere else", function()
    for i = 1, #toy do
      for j = 1, #toy do
        local siblings = math.max(i, j) == 3 and i ~= j
        support.near(siblings and 0.037 ^ 2 or 0, toy:covariance():get(i, j) - repaired:covariance():get(i, j), 1e-15)
      end
    end
    assert.are.equal("repair_siblings: N1448", repaired.meta.history[#repaired.meta.history])
  end)

  it("does nothing the second time, whatever came between", function()
    ladders.assert_same(repaired, repaired:repair_siblings())
    local later = ladders.with_dust(repaired:take { 3, 1, 5 }, ladders.MILKY_WAY)
    ladders.assert_same(later, later:repair_siblings())
  end)

  it("gives the same before or after a cut or a change of dust", function()
    ladders.assert_same(repaired:take { 5, 3, 2 }, toy:take { 5, 3, 2 }:repair_siblings())
    ladders.assert_same(ladders.with_dust(repaired, ladders.MILKY_WAY),
      ladders.with_dust(toy, ladders.MILKY_WAY):repair_siblings())
  end)

  it("refuses a calibrator whose host it does not know", function()
    support.fails(function() toy:with { IS_CALIBRATOR = { 1, 1, 1, 1, 1, 0, 0 } }:repair_siblings() end, "a is in none")
  end)
end)
