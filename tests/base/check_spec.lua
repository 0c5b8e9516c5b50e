local support = require "support"
local check = require "vela.base.check"

describe("checks of user input", function()
  it("suggest the nearest option", function()
    support.fails(function() check.options({ chians = 2 }, { "seed", "chains" }, "sample") end,
      'unknown option of sample "chians"; did you mean "chains"?')
  end)

  it("point at the user's line", function()
    local script = support.file('local check = require "vela.base.check"\ncheck.number(0 / 0, "H0")\n', "mine.lua")
    local result = support.run { script }
    assert.are_not.equal(0, result.status)
    assert.matches("mine.lua:2: H0 must be a finite number, not NaN", result.err, 1, true)
  end)
end)
