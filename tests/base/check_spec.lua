local support = require "support"
local check = require "vela.base.check"

describe("checks of user input", function()
  it("suggest the nearest option", function()
    support.fails(function() check.options({ chians = 2 }, { "seed", "chains" }, "sample") end,
      'unknown option of sample "chians"; did you mean "chains"?')
  end)

  it("suggest a name only if it is close, or holds what was typed", function()
    local known = { "H0", "Omega_m", "old.sigma_M_B", "tau" }
    for typed, meant in pairs { h0 = "H0", omegam = "Omega_m", sigma_M_B = "old.sigma_M_B", tua = "tau" } do
      assert.equal(meant, check.meant(typed, known))
    end
    for _, typed in ipairs { "w", "beta", "distance", "" } do assert.is_nil(check.meant(typed, known), typed) end
    support.fails(function() check.unknown("quantity", "beta", known) end, '"beta"; choose from H0, Omega_m')
  end)

  it("point at the user's line", function()
    local script = support.file('local check = require "vela.base.check"\ncheck.number(0 / 0, "H0")\n', "mine.lua")
    local result = support.run { script }
    assert.are_not.equal(0, result.status)
    assert.matches("mine.lua:2: H0 must be a finite number, not NaN", result.err, 1, true)
  end)
end)

describe("a count", function()
  it("is refused at once if it is absurd, but a seed may be of any size", function()
    local t = require("vela").table { y = { 1, 2, 3 } }
    support.fails(function() check.count(1 << 62, "mocks") end, "mocks must be at most 10000000")
    support.fails(function() t:bin("y", 1 << 62) end, "bins must be at most")
    assert.same({ 1 << 62, 3 }, { check.count(1 << 62, "seed", 0), #t:head(1 << 62) })
  end)
end)

describe("an error of Lua's own", function()
  local function complaint(code) return support.run { "-e", code }.err end

  it("names the user's call if it arises in the library", function()
    assert.matches("^vela: %(command line%):1: map cannot use what it was given.*vela/base/list.lua",
      complaint 'require("vela.base.list").map(nil, print)')
    assert.matches("generate cannot use", complaint 'require("vela.base.list").generate({}, print)')
  end)

  it("stays as it is in the user's code, even where the library calls that", function()
    assert.matches("^vela: %(command line%):1: attempt to index",
      complaint "vela.table { y = { 1 } }.y:map(function(y) return y.z end)")
  end)

  it("is forestalled where arguments are often mistaken", function()
    local vela = require "vela"
    local t, plot = vela.table { y = { 1 } }, vela.plot
    support.fails(function() plot.density { "y" } end, "needs data")
    support.fails(plot.points, "plot.points needs options")
    support.fails(function() t:column "y":map "log" end, "map takes a function")
    support.fails(function() t:with_meta(true) end, "with_meta takes")
    support.fails(function() plot.line { x = vela.matrix { { 1 } }, y = { 1 } } end, "not a matrix")
  end)
end)
