local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local refused = tables.refused

local function ecsv(datatype, rest)
  return ("# %%ECSV 1.0\n# ---\n# datatype:\n# - {name: a, datatype: %s}\n%s"):format(datatype, rest)
end

describe("each option that a refusal suggests", function()
  tables.quietly()

  -- The text, how many columns and rows it has, and the options that are refused.
  for _, case in ipairs {
    { "a\t0.1\t35.3\nb\t0.2\t36.7\n", 3, 2 },
    { "a\t0.1\t35.3\nb\t0.2\t36.7\n", 3, 2, { header = 1 } },
    { "# a short note\n1 2\n3 4\n5 6\n", 2, 3, { header = 2 } },
    { "Sample 3\n0.1 2 3\n0.2 3 4\n", 3, 2 },
    { "# z mB\n# ratio mag\n0.1 15\n", 2, 1 },
    { "a,b\n1,2\n\nc,d,e\n1,2,3\n4,5,6\n", 3, 2 },
    { "a;b\n1,234;2\n", 2, 1 },
    { "a;b\n1.234;2\n", 2, 1 },
    { 'a,"z ""obs"""\n1,0.5\n2,<0.1\n', 2, 2 },
    { "a,a\n1,0.5\n2,<0.1\n", 2, 2 },
    { support.read(tables.fixture "two.npz"), 2, 2 },
  } do
    it("reads " .. ("%q"):format(case[1]:match "^[%g ]*"), function()
      local _, message = pcall(tables.read, case[1], case[4])
      local cures, names = 0, '"p", "q", "r"'
      for cure in tostring(message):gmatch "%b{}" do
        local t = tables.read(case[1], load("return " .. cure:gsub("%.%.%.", names:sub(1, 5 * case[2] - 2)))())
        assert.are.same({ case[2], case[3] }, { #t:names(), #t }, cure)
        cures = cures + 1
      end
      assert(cures > 0, message)
    end)
  end
end)

describe("a file is refused, with the cause, when it", function()
  tables.quietly()

  it("is missing, at the user's line", function()
    local result = support.run { support.file('\nvela.data.read "no.csv"\n', "mine.lua") }
    assert.are.equal(1, result.status)
    assert.matches("mine.lua:2: cannot read no.csv: No such file or directory", result.err, 1, true)
    support.fails(function() vela.data.read(support.folder()) end, "Is a directory")
  end)

  it("is empty", function()
    for _, text in ipairs { "", "\n \n", "# a b\n", "a,b\n", "VARNAMES: CID z\n", ecsv("int8", "a\n") } do
      refused(text, "empty")
    end
  end)

  it("has a row of the wrong length", function()
    refused("a b c\n1 2 3\n\n# x\n4 5\n6 7 8\n", "line 5 has 2 values, but the header names 3", "truncated")
    refused("a,b,c\n1,2\n", "line 2 has 2 values")
    refused("#a b c\n1 2\n3 4 5\n6 7 8\n", "line 2 has 2 values")
    refused('a,b\n"x\ny",1\n2,0,5\n3,1\n', "line 4 has 3 values", "decimal comma")
    refused("a b\nx 1 2\ny 3 4\n", "line 2 has 3 values, but the header names 2")
    refused("VARNAMES: CID z\nSN: a 0.1\nSN: b\n", "line 3 has 1 value,")
  end)

  it("is cut short", function()
    refused("a z\nx 0.123456\ny 0.234567\nz 0.34", "line 4 looks truncated")
    refused("a z\nx 0.1\ny 1.2e-", 'line 3 has "1.2e-"')
    refused('a,b\n1,"x\n', "line 2 opens a quote")
    refused("VARNAMES: CID z\nSN: a 0.1\nS", "line 3 does not begin with SN:")
    local packed = tables.gzip("a b\n" .. ("1 2\n"):rep(50))
    for size = 4, #packed - 1 do refused(packed:sub(1, size), "truncated") end
    refused(packed:sub(1, -9) .. "\1\2\3\4" .. packed:sub(-4), "damaged")
  end)

  it("is not UTF-8 text", function()
    refused("\xFF\xFEa\0\n\0", "UTF-16")
    refused("a\0,\0b\0\n\0", "UTF-16")
    refused("PK\3\4\0", "spreadsheet")
    refused("\x89HDF\r\n\x1a\n\0", "HDF5", "export")
    refused("PAR1\x15\4\x15\0", "Parquet", "export")
    refused("name,z\nS\xE3o,0.1\n", "row 1", "S\\xE3o", "not UTF-8")
    refused("a\u{A0}b\n1\u{A0}2\n", "no-break spaces")
    refused("| a\u{A0}b |\n| 1\u{A0}2 |\n", "no-break spaces")
    support.fails(function() require("vela").table { ["a\u{A0}b"] = { 1 } }:save(support.folder() .. "/t.csv") end,
      "cannot be named")
    refused("version https://git-lfs.github.com/spec/v1\n", "Git LFS")
  end)

  it("has numbers that could be read two ways", function()
    refused("a;b\n1,234;2\n", 'line 2 has "1,234" in column a', 'decimal = ","')
    refused("a;b\n1.234;2\n", 'line 2 has "1.234" in column a', 'decimal = "."')
    refused('a,b\n0.5,"1,234"\n', '"1,234"', '"0.5"', "one decimal mark")
    for _, cell in ipairs { "55,815.2", "55.815,2", "1 234 567", "55'815.2" } do
      refused("a;b\n1;" .. cell .. "\n", cell, "thousands separators")
    end
  end)

  it("has text among numbers", function()
    for _, cell in ipairs { "#DIV/0!", "<0.1", "0.1.2", "1e999", "0x10" } do
      refused("a,z\n1,0.5\n2," .. cell .. "\n", 'line 3 has "' .. cell .. '" in column z', 'text = { "z" }')
    end
    refused("z mB\n0.1 15.5\nz mB\n0.2 16.5\n", "line 3 repeats the header")
    refused("name,z,c\n,-,-\na,0.1,0.2\n", "line 2", "units")
    refused("name,z\na,0.1\nTotal,0.1\n", '"Total"', "sum up")
    refused(ecsv("int64", "a\n1.5\n"), "line 6", "not an integer")
    refused(ecsv("bool", "a\n2\n"), "line 6", "not a boolean")
  end)

  it("has no one header", function()
    refused("1 2.5\n3 4.5\n", "no line above line 1", "names =")
    refused("# z mB\n# ratio mag\n0.1 15\n", "either line 1 or line 2", "header =")
    refused("# name host\na N1\n7876 N2\n", "either line 1 or line 2")
    refused("a,b\n1,2\n\nc,d,e\n1,2,3\n4,5,6\n", "line 2", "another table")
    refused("a,,c\n1,2,3\n", "column 2 has values, but no name")
    refused("VARNAMES: CID z\nSN: a 1\nVARNAMES: CID c\nSN: b 2\n", "line 3 starts a second table")
    refused("VARNAMES: CID z\nSN: a 1\nSM: b 2\n", "line 3 does not begin with SN:")
    refused("SN: a 1\nVARNAMES: CID z\nSN: b 2\n", "line 1 is a row")
    refused(ecsv("float64", "a b\n1 2\n"), "names 2 columns", "describes 1")
    refused(ecsv("complex128", "a\n1\n"), "complex128")
  end)

  it("has a line that may be a row or a comment", function()
    refused("name,z\na,0.1\n#2011fe,0.2\n", "line 3 begins with #", "a space after the #", "double quotes")
    assert.are.equal(1, #tables.read "name,z\na,0.1\n# 2011fe,0.2\n")
    assert.are.equal(2, #tables.read 'name,z\na,0.1\n"#2011fe",0.2\n')
    refused("z,c\n0.1,0.2\n#REF!,0.2\n0.3,0.1\n", 'line 3 has "#REF!" in column z')
  end)

  it("is past a limit, also after decompression", function()
    local names = {}
    for j = 1, 4096 do names[j] = "c" .. j end
    local header = table.concat(names, ",")
    assert.are.equal(4096, #tables.read(header .. "\n" .. ("1,"):rep(4095) .. "1\n"):names())
    refused(header .. ",more\n" .. ("1,"):rep(4096) .. "1\n", "4096 columns")
    refused("VARNAMES: " .. table.concat(names, " ") .. " more\n", "4096 columns")
    assert.are.equal(1 << 20, #tables.read("a\n" .. ("x"):rep(1 << 20) .. "\n"):row(1).a)
    refused(tables.gzip("a\n" .. ("x"):rep((1 << 20) + 1) .. "\n"), "line 2 is longer", "1048576 bytes")
    refused(tables.gzip "a\n" .. tables.gzip(("1\n"):rep(100000)):rep(10000), "10000000 rows")
  end)
end)
