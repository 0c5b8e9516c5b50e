local columns = require "vela.core.column"
local support = require "support"
local vela = require "vela"

describe("a column", function()
  it("takes its kind from its values", function()
    assert.are.equal("integer", columns.new { 1, 2 }:kind())
    assert.are.equal("number", columns.new { 1, 2.5 }:kind())
    assert.are.equal("boolean", columns.new { false, true }:kind())
    assert.are.equal("text", columns.new { "007" }:kind())
    assert.are.equal("float", math.type(columns.new({ 1 }, { kind = "number" })[1]))
  end)

  it("has nil for a missing value and outside its rows", function()
    local c = columns.new({ 1.5, 0 / 0, nil, 4 }, { length = 5 })
    assert.are.same({ 5, 2, { 1.5, [4] = 4 } }, { #c, c:count(), c:list() })
    for _, outside in ipairs { 0, -1, 6, 1.5, math.mininteger } do assert.is_nil(c[outside]) end
    assert.are.same({ "", [3] = "a\0b" }, columns.new { "", nil, "a\0b" }:list())
  end)

  it("refuses what it cannot hold exactly, and changes", function()
    support.fails(function() columns.new { 1, "2" } end, "row 2 holds text (2) among integer values")
    support.fails(function() columns.new { (1 << 53) + 1 } end, "beyond 2^53")
    support.fails(function() columns.new({ 1.5 }, { kind = "integer" }) end, "row 1")
    support.fails(function() columns.new { {} } end, "row 1 is a table")
    support.fails(function() columns.new { 1 }:take { 2 } end, "no row 2 among 1")
    assert.has_error(function() columns.new { 1 }[1] = 2 end)
  end)

  it("does arithmetic row by row, and keeps a missing value missing", function()
    local a, b = columns.new { 1, 2, nil, 4 }, columns.new { 2, 4, 1, 0.5 }
    assert.are.same({ 3, 6, [4] = 4.5 }, (a + b):list())
    assert.are.same({ 9, 8, [4] = 6 }, (10 - a):list())
    assert.are.same({ -1, -1, [4] = -16 }, (-a * 2 / b):list())
    assert.are.same({ 1, 1, [4] = 1 }, (a ^ 0):list())
    assert.are.same({ false, true, [4] = true }, a:map(function(x) return x > 1 end):list())
    support.fails(function() return a + columns.new { 1 } end, "columns of 4 and 1 rows")
    support.fails(function() return a + columns.new { "a", "b", "c", "d" } end, "text")
    support.fails(function() return a < 2 end, "t:where")
  end)

  it("gives statistics of the values that it has", function()
    local c = columns.new { 2, 4, 4, nil, 4, 5, 5, 7, 9 }
    assert.are.same({ 40, 5, 2, 9, 4.5 }, { c:sum(), c:mean(), c:min(), c:max(), c:median() })
    support.near(math.sqrt(32 / 7), c:sd(), 1e-15)
    support.near(7.6, c:quantile(0.9), 1e-14)
    support.near(1, columns.new { 1e12 + 1, 1e12 + 2, 1e12 + 3 }:sd(), 1e-12)
    assert.are.equal(1, columns.new { 0, 1, math.huge }:median())
    assert.is_nil(columns.new({}, { length = 2 }):mean())
    support.fails(function() c:quantile(68) end, "from 0 to 1")
  end)

  it("joins others of its kind", function()
    local whole = columns.concat { columns.new { 1 }, columns.new { 2.5 } }
    assert.are.same({ "number", { 1, 2.5 } }, { whole:kind(), whole:list() })
    assert.are.same({ "a", [3] = "b" }, columns.concat { columns.new { "a" }, columns.new { nil, "b" } }:list())
    support.fails(function() columns.concat { whole, columns.new { "a" } } end, "text values after number")
  end)

  it("packs to fixed bytes, and refuses damaged ones", function()
    assert.are.equal(string.pack("<BI8dd", 0, 2, 0.1, -2), columns.new { 0.1, -2 }:pack())
    local text = string.pack("<BI8I8I8I8zz", 3, 3, 3, 3, 4, "ab", "")
    assert.are.equal(text, columns.new { "ab", nil, "" }:pack())
    assert.are.same({ "ab", [3] = "" }, columns.unpack(text):list())
    for size = 0, #text - 1 do support.fails(function() columns.unpack(text:sub(1, size)) end, "damaged") end
    support.fails(function() columns.unpack(string.pack("<BI8d", 1, 1, 0.5)) end, "damaged")
  end)
end)

describe("a matrix", function()
  it("gives blocks and copies", function()
    local m = vela.matrix { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 } }
    assert.are.equal(string.pack("<I8I8dddd", 2, 2, 9, 7, 3, 1), m:take { 3, 1 }:pack())
    local copy = require("vela.core.matrix").unpack(m:copy():pack())
    copy:set(1, 2, 0)
    assert.are.same({ 2, 0, 4 }, { m:get(1, 2), copy:get(1, 2), copy:get(2, 1) })
  end)

  it("refuses entries outside it, and ragged rows", function()
    support.fails(function() vela.matrix { { 1 } }:get(0, 1) end, "no entry (0, 1) in a 1 × 1 matrix")
    support.fails(function() vela.matrix { { 1, 2 }, { 3 } } end, "row 2 of the matrix has 1 values")
  end)
end)

describe("the standard deviation", function()
  it("scales with values whose squares no double holds, in a column and in a fit", function()
    local values = require("vela").table { x = { 1, 2, 3, 5, 4, 8, 7, 6, 9 } }:column "x"
    for _, scale in ipairs { 1e-170, 1e170 } do
      local diagnosis = require("vela.core.diagnostics").describe({ values * scale }, 1, 1, 1)[1]
      support.near(math.sqrt(7.5), (values * scale):sd() / scale, 1e-14)
      support.near(math.sqrt(7.5), diagnosis.sd / scale, 1e-14)
      assert.is_number(diagnosis.rhat)
    end
  end)
end)
