local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local function sample()
  return vela.table({ { "a", "N1", 0.03, 0.1 }, { "b", "N2", 0.01, 0.3 }, { "c", "N1", 0.02, -0.1 },
    { "d", nil, 0.04, nil } }, { names = { "name", "host", "z", "c" } })
end
local function names(t) return table.concat(t:column "name":list()) end

describe("a table", function()
  tables.quietly()

  it("is the same from columns, named rows or listed rows", function()
    local expected = tables.contents(vela.table { name = { "a", "b" }, z = { 0.1, 0 / 0 } })
    assert.are.same(expected, tables.contents(vela.table { { name = "a", z = 0.1 }, { name = "b" } }))
    assert.are.same(expected, tables.contents(vela.table({ { "a", 0.1 }, { "b" } }, { names = { "name", "z" } })))
    support.fails(function() vela.table { a = { 1, 2 }, b = { 1 } } end, 'column "b" has 1 rows, but "a" has 2')
    support.fails(function() vela.table { { 1, 2 } } end, "no column name")
    support.fails(function() vela.table { a = { 1, "x" } } end, 'column "a": row 2 holds text')
  end)

  it("gives rows in which a missing value is nil and a misspelt column is an error", function()
    local t, seen = sample(), {}
    assert.is_nil(t:row(4).host)
    for i, row in t:rows() do seen[i] = row.name end
    assert.are.same({ "a", "b", "c", "d" }, seen)
    support.fails(function() return t:row(1).hots end, 'unknown column "hots"; did you mean "host"?')
    support.fails(function() t:where(function(row) return row.hots end) end, 'did you mean "host"?')
    support.fails(function() t:column "Z" end, 'did you mean "z"?')
    support.fails(function() t:row(5) end, "no row 5 among 4")
  end)

  it("cuts by a function or a mask, and does not take 0 for true", function()
    local t = sample()
    assert.are.equal("ad", names(t:where(function(row) return row.z > 0.025 end)))
    assert.are.equal("ab", names(t:where(t:column "c":map(function(c) return c > 0 end))))
    assert.are.equal("abcd", names(t))
    support.fails(function() t:where(function() return 0 end) end, "needs true or false")
  end)

  it("checks the names to leave out against the uncut table, and knows aliases", function()
    local cut = sample():head(2)
    assert.are.equal("b", names(cut:without { "a", "d" }))
    support.fails(function() cut:without "dd" end, 'unknown supernova "dd"; did you mean "d"?')
    assert.are.equal("acd", names(sample():with_meta { catalogue = { b = "b", ["7876"] = "b" } }:without "7876"))
    support.fails(function() cut:without { 7876 } end, "must be a string")
  end)

  it("sorts stably by several keys, with missing values last", function()
    local t = sample()
    assert.are.same({ "bcad", "bacd", "acbd", "cabd", "bacd" }, { names(t:sort "z"), names(t:sort "-c"),
      names(t:sort "host"), names(t:sort("host", "z")), names(t:sort "-host") })
  end)

  it("adds, selects, drops and renames columns", function()
    local t = sample():with { z = sample():column "z" * 100, red = function(row) return row.c and row.c > 0 end, k = 1 }
    assert.are.same({ "name", "host", "z", "c", "k", "red" }, t:names())
    assert.are.same({ name = "c", host = "N1", z = 2, c = -0.1, k = 1, red = false }, t:row(3))
    assert.are.same({ "colour", "name" }, t:select("c", "k", "name"):drop "k":rename { c = "colour" }:names())
    support.fails(function() t:with { x = { 1, 2 } } end, "has 2 rows, but the table has 4")
    support.fails(function() t:rename { c = "z" } end, 'two columns are named "z"')
  end)

  it("groups and aggregates", function()
    local groups = sample():group("host", { z = { "z", "max" }, n = { "c", "count" }, all = names })
    assert.are.same({ host = "N1", rows = 2, z = 0.03, n = 2, all = "ac" }, groups:row(1))
    assert.are.same({ rows = 1, z = 0.04, n = 0, all = "d" }, groups:row(3))
    support.fails(function() sample():group("host", { z = { "z", "meen" } }) end, 'did you mean "mean"?')
  end)

  it("bins, with each lower edge and the last upper one inside", function()
    local t = vela.table { x = { 0, 1, 1.5, 4, 5, 0 / 0 } }
    local bins = t:bin("x", { 0, 1, 2, 3, 4 }, { mean = { "x", "mean" } })
    assert.are.same({ 1, 2, 0, 1 }, bins:column "rows":list())
    assert.are.same({ 0, 1.25, [4] = 4 }, bins:column "mean":list())
    assert.are.same({ lower = 2.5, upper = 5, rows = 2 }, t:bin("x", 2):row(2))
    support.fails(function() t:bin("x", { 1, 1 }) end, "rise")
  end)

  it("joins by key without repeating or losing a row", function()
    local hosts = vela.table { host = { "N9", "N1" }, z = { 1, 2 } }:with_meta({}, { "BLINDED" })
    local joined = sample():join(hosts, "host", { suffix = "_host" })
    assert.are.same({ "abcd", { 2, [3] = 2 } }, { names(joined), joined:column "z_host":list() })
    assert.are.same({ "BLINDED" }, joined.marks)
    assert.are.equal("ac", names(sample():join(hosts:select "host", "host", { unmatched = "drop" })))
    support.fails(function() sample():join(hosts, "host") end, 'both tables have a column "z"')
    assert.equal(sample():digest(), sample():join(sample():head(2), "name"):digest())
    support.fails(function() hosts:join(sample(), "host") end, 'rows 1 and 3 of the other table both have host = "N1"')
    support.fails(function() sample():join(vela.table { host = { 1 } }, "host") end, "text in one table and numbers")
  end)

  it("describes its columns", function()
    local row = sample():describe():row(4)
    assert.are.same({ "c", "number", 1, -0.1, 0.1, 0.3 },
      { row.column, row.kind, row.missing, row.min, row.median, row.max })
    support.near(0.2, row.sd, 1e-15)
  end)

  it("hands on its marks and history, and has a checksum of its contents alone", function()
    local t = sample():with_meta({ zero_point = 10.635 }, { "SIMULATED" })
    local later = t:without "a":sort "z":group "host"
    assert.are.same({ { "SIMULATED" }, 10.635 }, { later.marks, later.meta.zero_point })
    assert.are.same({ "without a: 3 of 4 rows", "sort by z: 3 of 3 rows", "group by host" }, later.meta.history)
    assert.is_nil(t.meta.history)
    assert.are.equal(t:digest(), t:sort "z":sort "name":digest())
    assert.are_not.equal(t:digest(), t:sort "z":digest())
    assert.are_not.equal(t:digest(), t:rename { z = "zHD" }:digest())
  end)
end)
