local gsl = require "vela.core.gsl"
local support = require "support"

describe("the root finder", function()
  it("finds a root from either end, at an end, and at zero", function()
    support.near(math.sqrt(2), gsl.root(function(x) return x * x - 2 end, 2, 0), 1e-14)
    support.near(3, gsl.root(function(x) return x - 3 end, 3, 5), 1e-14)
    support.near(0, gsl.root(function(x) return x ^ 3 end, -1, 2), 1e-14)
    support.near(1, 1e9 * gsl.root(function(x) return math.log(1e9 * x) end, 1e-12, 1e12), 1e-13)
  end)

  it("gives nil without a change of sign or a number, and passes on an error", function()
    assert.is_nil(gsl.root(math.exp, 0, 1))
    assert.is_nil(gsl.root(function(x) return math.abs(x) == 1 and x or nil end, -1, 1))
    support.fails(function() gsl.root(function(x) return math.abs(x) == 1 and x or error "mine" end, -1, 1) end, "mine")
  end)
end)

describe("the width of a text", function()
  it("is the same in any locale, and leaves the user's alone", function()
    local script = support.file [[
      local width, before = require("vela.base.layout").width, os.setlocale()
      print(width "σ±", width "超新星", width "e\u{301}", width "\u{1F52D}", width "\u{10FFFF}",
        before == os.setlocale())]]
    for _, locale in ipairs { "C", "C.UTF-8", "no_such.locale" } do
      assert.equal("2\t6\t1\t2\t1\ttrue\n", support.run({ script }, { env = { LC_ALL = locale } }).out)
    end
  end)
end)
