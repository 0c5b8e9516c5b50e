local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local read, contents = tables.read, tables.contents

local CLEAN = "CID,n,z,mB\n0042,1,0.0125,15.5\n2005e1,2,0.25,\n7876,-3,1.5e-3,-9.125\n"
local EXPECTED = {
  { name = "CID", kind = "text", rows = 3, values = { "0042", "2005e1", "7876" } },
  { name = "n", kind = "integer", rows = 3, values = { 1, 2, -3 } },
  { name = "z", kind = "number", rows = 3, values = { 0.0125, 0.25, 0.0015 } },
  { name = "mB", kind = "number", rows = 3, values = { 15.5, [3] = -9.125 } },
}
local BLANKS = CLEAN:gsub(",\n", ",-nan\n"):gsub(",", " ")
local ROWS = BLANKS:match "\n(.*)"
local FITRES = "VARNAMES: CID n z mB\n" .. ROWS:gsub("[^\n]+", "SN: %0")
local ECSV = [[
# %ECSV 1.0
# ---
# datatype:
# - {name: CID, datatype: string}
# - {name: n, description: 'no datatype: bool, it''s a count', datatype: int16}
# - {name: z, unit: '', description: a long one,
#   datatype: float64}
# - name: mB
#   datatype: float32
#   meta: !!omap
#   - {datatype: string}
]]

describe("a table is read the same from", function()
  tables.quietly()

  local forms = {
    { "CSV", CLEAN },
    { "TSV", CLEAN:gsub(",", "\t") },
    { "columns between blanks", BLANKS },
    { "columns aligned by tabs and spaces", BLANKS:gsub(" 0%.", "\t\t0."):gsub(" z", "\t z"):gsub("\n", "  \n ") },
    { "a # header below comments", "# my sample of 3\n#" .. BLANKS:gsub("\n", "\n# ---\n", 1) .. "# the end\n" },
    { "rows with comments", BLANKS:gsub("15.5", "15.5 # bright") },
    { "FITRES", FITRES },
    { "FITRES with other lines", "# a\nDOCUMENTATION:\n  PURPOSE: a test\nNVAR: 4\n\n"
      .. FITRES:gsub("SN: 7", "#\nVARNAMES: CID n z mB\nROW: 7") .. "END:\n" },
    { "an SNANA light curve", "SNID: 1\nMWEBV: 0.02 +- 0.001 MW\nNOBS: 3\n"
      .. FITRES:gsub("VARNAMES", "VARLIST"):gsub("SN:", "OBS:") .. "END:\n" },
    { "runs of tabs under a comment", "#  CID   n   z   mB\n#\n" .. ROWS:gsub("[^\n]+", "\t%0"):gsub(" 0%.", "\t\t0.")
      :gsub(" 1%.", "\t\t1."):gsub(" ", "\t") },
    { "ECSV", ECSV .. BLANKS:gsub("%-nan", '""') },
    { "ECSV with commas", ECSV .. "# delimiter: ','\n# schema: astropy-2.0\n" .. CLEAN },
    { "CSV with every cell quoted", CLEAN:gsub("([^,\n]*)([,\n])", '"%1"%2') },
    { "semicolons with decimal commas", CLEAN:gsub(",", ";"):gsub("%.", ",") },
    { "blanks with decimal commas", BLANKS:gsub("%.", ",") },
    { "quoted decimal commas", CLEAN:gsub("(%-?%d+)%.([%de-]+)", '"%1,%2"') },
    { "a sep= line", "sep=;\n" .. CLEAN:gsub(",", ";") },
    { "padded cells", CLEAN:gsub(",", " ,\u{A0} ") },
    { "a title and blank rows", "Low-z sample, 2024\n\n" .. CLEAN:gsub("\n", "\n,,,\n") },
    { "a title padded by a spreadsheet", "Low-z sample,,,,,\n" .. CLEAN:gsub("\n", ",,\n") },
    { "a title above blanks", "A sample of nearby supernovae\n" .. BLANKS },
    { "rows that end in a comma", CLEAN:gsub("\n", ",\n"):gsub("mB,", "mB") },
    { "a table with bars and a rule", CLEAN:gsub(",", " | "):gsub("[^\n]+", "| %0 |"):gsub("\n", "\n|---|:--|\n", 1) },
    { "typeset minus signs and Fortran exponents", CLEAN:gsub(",%-", ",−"):gsub("e%-3", "D-03") },
  }
  for _, form in ipairs(forms) do
    it(form[1] .. ", however it is saved", function()
      local text = form[2]
      for _, saved in ipairs { text, "\u{FEFF}" .. text:gsub("\n", "\r\n"), text:gsub("\n", "\r"), text:sub(1, -2),
        "\n" .. text .. "\n\n", tables.gzip(text:sub(1, 20)) .. tables.gzip(text:sub(21)) } do
        assert.are.same(EXPECTED, contents(read(saved)))
      end
    end)
  end
end)

describe("reading", function()
  tables.quietly()

  it("keeps names as text", function()
    local t = read "SNID,Field,code,gaia,tag,SN,count\n1,2,007,9007199254740993,2005e1,1.5,3\n3,4,8,1,2006e2,2.5,4\n"
    assert.are.same({ SNID = "1", Field = "2", code = "007", gaia = "9007199254740993", tag = "2005e1", SN = 1.5,
      count = 3 }, t:row(1))
    assert.are.equal("1.50", read("v\n1.50\n", { text = "v" }):column "v"[1])
  end)

  it("takes quotes, booleans, missing values and an unnamed index", function()
    local t = read ',name,ok,x,note\n0,a,True,NA,"say ""hi"",\n# twice"\n1,b,FALSE,inf,NULL\n'
    assert.are.same({ index = 0, name = "a", ok = true, note = 'say "hi",\n# twice' }, t:row(1))
    assert.are.same({ index = 1, name = "b", ok = false, x = math.huge, note = "NULL" }, t:row(2))
    assert.are.same({ "NGC 1", "M 2" }, read "host name\tz\nNGC 1\t0.1\nM 2\t0.2\n":column "host name":list())
  end)

  it("tells a separating comma from a decimal one by the header", function()
    assert.are.same({ a = 1, b = 25 }, read "a,b\n1,25\n3,5\n":row(1))
    assert.are.same({ a = 1.25 }, read "a\n1,25\n3,5\n":row(1))
    assert.are.same({ ["host mass"] = 10.5 }, read "host mass\n10.5\n9.5\n":row(1))
    assert.are.same({ host = "NGC 1" }, read "host\nNGC 1\nM 2\n":row(1))
  end)

  it("does not take a first row of words and missing values for the header", function()
    assert.are.same({ name = "a", host = "N1" }, read "#name host z\na N1 nan\nb N2 0.1\n":row(1))
    assert.are.same({ name = "a" }, read "#name,z,c\na,,\nb,0.1,0.2\nc,0.1,0.2\n":row(1))
  end)

  it("rounds every number as strtod does", function()
    math.randomseed(5)
    local cells = { "0.1", "4.9e-324", "1.7976931348623157e308", "9007199254740993.0", "1.e22", "1.e23", ".5" }
    for i = #cells + 1, 20000 do
      cells[i] = ("%." .. math.random(1, 20) .. (i % 2 == 0 and "e" or "f")):format(
        (math.random() - 0.5) * 10.0 ^ math.random(-25, 25))
    end
    local x = read("x\n" .. table.concat(cells, "\n") .. "\n"):column "x"
    for i, cell in ipairs(cells) do assert(x[i] == tonumber(cell), cell) end
  end)

  it("takes options where a file is ambiguous", function()
    assert.are.equal(1.234, read("a;b\n1,234;2\n", { decimal = "," }):row(1).a)
    assert.are.same({ a = 1, b = 2.5 }, read("1 2.5\n", { names = { "a", "b" } }):row(1))
    assert.are.same({ z = 0.1, mB = 15 }, read("# z mB\n# none mag\n0.1 15\n", { header = 1 }):row(1))
    local renamed = read("p:q\nx,y:2\n", { delimiter = ":", header = 1, names = { "a", "b" } })
    assert.are.same({ a = "x,y", b = 2 }, renamed:row(1))
  end)

  it("records the checksum of the contents, gzipped or not", function()
    local expected = "309b0e45a73d3fc5325e2b6ed0a01ef8b9cde6b05a5633c1f893f970d52bfddc"
    assert.are.equal(expected, read "a\n1\n".meta.sources[1].sha256)
    assert.are.equal(expected, read(tables.gzip "a\n1\n").meta.sources[1].sha256)
  end)

  it("takes a pipe, and notes a title and a last line with no end", function()
    local result = support.run({ "-e", 'print(#vela.data.read "/dev/stdin")' }, { input = "Sample\na,b\n1,2" })
    assert.are.equal("1\n", result.out)
    assert.matches('line 1 is taken for a title: "Sample"', result.err, 1, true)
    assert.matches("line 3 has no line end", result.err, 1, true)
  end)

  it("notes a comment that it takes for names, if that may be prose", function()
    local result = support.run({ "-e", 'vela.data.read "/dev/stdin"' }, { input = "# A. Ash, B. Birch\n0.5\t1.5\n" })
    assert.matches("the comment on line 1 is taken for the names", result.err, 1, true)
  end)

  support.with_data("gives every cell of the published files", function(data)
    for name, rows in pairs { ["pantheon_plus/Pantheon+SH0ES.dat"] = 1701, ["other/jla_lcparams.txt"] = 740,
      ["other/Foundation_DR1.FITRES.TEXT"] = 180, ["other/DES-SN5YR_HD+MetaData.csv"] = 1829,
      ["other/SIM_0001.FITRES.gz"] = 3235 } do
      local t, lines = vela.data.read(data .. "/" .. name), {}
      local pipe <close> = assert(io.popen("gzip -cdf " .. support.quote(data .. "/" .. name)))
      for line in pipe:lines() do lines[#lines + 1] = line:find "^[^#]" and line:gsub("^SN:", "") or nil end
      assert.are.same({ rows, "text" }, { #t, t:column(t:names()[1]):kind() })
      for i, row in t:rows() do
        local words = (lines[#lines - rows + i] .. ","):gmatch(name:find "csv" and "([^,]*)," or "[^%s,]+")
        for _, column in ipairs(t:names()) do
          local word = words()
          assert(row[column] == (t:column(column):kind() == "text" and word or tonumber(word)), column)
        end
      end
    end
  end)
end)

describe("a quote", function()
  local function names_in(text) return require("vela").data.read(support.file(text)):names() end

  it("in a comment does not hide a FITRES header", function()
    assert.same({ "CID", "z" }, names_in '# bands g,"r\nVARNAMES: CID z\nSN: a 0.1\n')
  end)

  it("around another delimiter does not make that the file's", function()
    assert.same({ "name", "a;b", "c" }, names_in 'name,"a;b",c\nx,";y",z\nw,u,v\n')
    assert.same({ "a", "b" }, names_in 'a,b\n1,"two words"\n2,"x y\n1.5 2\n3.5 4\n5.5 6"\n')
    assert.same({ "name", "a\tb" }, names_in 'name,"a\tb"\nx,"y\tz"\n')
  end)
end)
