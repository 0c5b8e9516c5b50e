local layout = require "vela.base.layout"
local support = require "support"
local vela = require "vela"

local function printed(code) return support.run { "-e", code }.out end

describe("layout", function()
  it("aligns by the width on the screen", function()
    assert.are.equal("name      x\nσ_M     1.5\n超新星   10",
      layout.grid({ { "σ_M", "1.5" }, { "超新星", "10" } }, { header = { "name", "x" }, align = "lr" }))
    assert.are.equal(2, layout.width "\27[1me\u{301}x\27[0m")
  end)

  it("goes on below with the columns that do not fit, and wraps a last column of prose", function()
    assert.are.equal("a  1111  2222\n\na  3333", layout.grid({ { "a", "1111", "2222", "3333" } }, { width = 14 }))
    assert.are.equal("key  one two three four five\n     six seven",
      layout.grid({ { "key", "one two three four five six seven" } }, { width = 30 }))
  end)

  it("wraps at spaces, and keeps indentation", function()
    assert.are.equal("> aa bb\n> cc\n>   dd\n>   eee", layout.wrap("aa bb cc\n  dd eee", { width = 8, indent = "> " }))
  end)

  it("rounds a measurement to its error", function()
    for expected, pair in pairs { ["71.54 ± 0.98"] = { 71.543, 0.982 }, ["73.45 ± 1.05"] = { 73.449, 1.046 },
      ["-19.2491 ± 0.0296"] = { -19.2491, 0.0296 }, ["1.000 ± 0.100"] = { 1, 0.0999 }, ["250 ± 31"] = { 250.2, 31.4 },
      ["1.2346e-07 ± 2.00e-09"] = { 1.2346e-7, 2e-9 }, ["3 ± 0"] = { 3, 0 } } do
      assert.are.equal(expected, layout.measure(pair[1], pair[2]))
    end
  end)
end)

describe("printing", function()
  it("lines up a table's points, and shows its marks and missing values", function()
    local t = vela.table { name = { "a", "b\27[2J" }, z = { 0.125, 12.5 }, n = { nil, 3 } }
    assert.are.equal("[BLINDED]\n2 rows, 3 columns, with a covariance\n"
      .. "   n  name           z\n1  –  a          0.125\n2  3  b\\x1B[2J  12.500",
      tostring(t:with_covariance { { 1, 0 }, { 0, 1 } }:with_meta({}, { "BLINDED" })))
  end)

  it("never shows a small number as zero", function()
    assert.matches("1.5e%-09", tostring(vela.table { x = { 1000, 1.5e-9 } }))
  end)

  it("fits a large table on the screen, naming what it leaves out; t:print() leaves out nothing", function()
    local make = "local c, n = {}, {} for i = 1, 100 do n[i] = i end for j = 10, 49 do c['column' .. j] = n end "
    local brief = printed(make .. "print(vela.table(c))")
    for line in brief:gmatch "[^\n]+" do assert.is_true(layout.width(line) <= 80) end
    assert.matches("^100 rows, 40 columns\n.*⋮\n 96 .*and 33 more columns: column17, .*column49\n$", brief)
    assert.are.equal(102, select(2, printed(make .. "vela.table(c):print()"):gsub("\n", "")))
  end)

  it("shows columns, rows and matrices, with the marks of the run", function()
    assert.are.equal("number column, 2 rows, 1 missing\n1    –\n2  0.5",
      tostring(vela.table { x = { nil, 0.5 } }:column "x"))
    assert.are.equal("a  1\nb  x", tostring(vela.table { a = { 1 }, b = { "x" } }:row(1)))
    assert.are.equal("1 × 2 matrix\n   1    2\n1  1  0.5", tostring(vela.matrix { { 1, 0.5 } }))
    local result = support.run { "--simulated", "-e", 't = vela.table { x = { 1 } } print(t, t:column "x", t:row(1))' }
    assert.are.equal(3, select(2, result.out:gsub("%[SIMULATED%]", "")))
  end)

  it("copes with no rows", function()
    local none = vela.table { x = { 0.5 } }:head(0)
    assert.are.same({ "0 rows, 1 column\n  x", "number column, 0 rows" }, { tostring(none), tostring(none:column "x") })
  end)
end)
