local ladders = require "support.ladder"
local support = require "support"
local vela = require "vela"

local control_test = vela.ladder.control_test

-- False alarms: by the scatter over ten seeds, about 3e-4 in all.
describe("the control test", function()
  local toy = ladders.toy()
  local function M_B_of(rows) return vela.ladder.fit(toy:take(rows)).M_B end
  local function not_2021pit(row) return row.name ~= "2021pit" end

  it("draws whole supernovae, each subsample as often as any other", function()
    local test = control_test(toy, { where = not_2021pit, draws = 3000 })
    assert.are.same({ { "2001el", "2011fe" }, 3 }, { test.names, test.pool })
    support.near(M_B_of { 1, 2, 4 }, test.M_B, 1e-12)
    support.near(M_B_of { 1, 2, 3, 4 }, test.whole, 1e-12)
    for _, rows in ipairs { { 1, 2, 3 }, { 1, 2, 4 }, { 3, 4 } } do
      local expected, count = M_B_of(rows), 0
      for i = 1, 3000 do count = count + (math.abs(test.controls[i] - expected) < 1e-10 and 1 or 0) end
      support.near(1000, count, 100)
    end
    -- It is the faintest of the three, and ties with a third of the draws.
    support.near(1 / 6, test.p, 0.02)
    support.near(0.967, test.significance, 0.08)
    assert.matches("fainter by", tostring(test))
  end)

  it("chooses a supernova only if all its rows qualify", function()
    local test = control_test(toy, { where = function(row) return row.c > 0.05 end, draws = 300 })
    assert.are.same({ "2021pit" }, test.names)
    assert.is_true(test.significance < 0)
  end)

  it("works in the flow", function()
    local test = control_test(toy,
      { where = function(row) return row.zHD > 0.05 end, among = "flow", H0 = 70, draws = 10 })
    support.near(vela.ladder.fit(toy:take { 6, 7 }, { H0 = 70 }).M_B, test.M_B, 1e-12)
  end)

  it("repeats with its seed", function()
    local function controls(seed)
      return control_test(toy, { where = not_2021pit, draws = 50, seed = seed }).controls:list()
    end
    assert.are.same(controls(1), controls(1))
    assert.are_not.same(controls(1), controls(2))
  end)

  it("names the cause of bad input", function()
    support.fails(function() control_test(toy, { where = function() return true end }) end, "3 of the 3")
    support.fails(function() control_test(toy, { where = function() return false end }) end, "0 of the 3")
    support.fails(function() control_test(toy, {}) end, "where must be a function")
    support.fails(function() control_test(toy, { where = not_2021pit, among = "all" }) end, '"calibrators" or "flow"')
  end)
end)
