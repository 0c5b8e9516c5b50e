local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

describe("two catalogues", function()
  tables.quietly()
  local first = vela.table { name = { "sn2031aa", "b", "c", "d" }, ra = { 359.9999, 200, 10, 50 },
    dec = { -5, 89, 0, 0 }, peak = { 62900, 62950, 62960, 62970 } }
  local second = vela.table { name = { "c", "later", "b", "2031aa" }, ra = { 10.002, 50, 200.05, 0.0001 },
    dec = { 0, 0, 89, -5 }, peak = { 62960, 62990, 62951, 62900.3 } }

  it("are joined by angle on the sky and peak date", function()
    local function partners(options) return first:join_nearby(second, options):column "name_b":list() end
    assert.are.same({ "2031aa", "b" }, partners { suffix = "_b" })
    assert.are.same({ "2031aa", "b", "c", "later" }, partners { suffix = "_b", arcseconds = 8, days = false })
    support.fails(function() first:join_nearby(second:take { 3, 3 }, { suffix = "_b" }) end, "both near row 2")
  end)

  it("name the keys that find no partner", function()
    local result = support.run { "-e", 'vela.table { k = { "a", "b" } }:join(vela.table { k = { "b" } }, "k")' }
    assert.matches("1 of 2 rows have no partner: a\n", result.err, 1, true)
  end)
end)

describe("a catalogue with z and z_cmb", function()
  tables.quietly()

  it("has z_cmb for its distance and z as the heliocentric one, also when read back", function()
    local sne = tables.read "name z z_cmb mB mB_err x1 x1_err c c_err\na 0.016 0.0172 15 0.1 0 0.1 0 0.03\n"
      :supernovae { cov_mB_x1 = 0, cov_mB_c = 0, cov_x1_c = 0 }
    for _, t in ipairs { sne, vela.data.read(sne:save(support.folder() .. "/t.csv")):supernovae() } do
      assert.are.same({ z = 0.0172, z_hel = 0.016 }, t:select("z", "z_hel"):row(1))
    end
  end)
end)
