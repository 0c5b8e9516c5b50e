-- The text formats of journals, archives and samplers.
local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local read, refused, contents = tables.read, tables.refused, tables.contents
local RULE = ("-"):rep(40) .. "\n"

local function description(file, columns)
  return ("Byte-by-byte Description of file: %s\n%s Bytes Format Units Label Explanations\n%s%s%s"):format(
    file, RULE, RULE, columns, RULE)
end

describe("plain text", function()
  tables.quietly()

  it("of a CosmoSIS chain is named by its first line", function()
    local t = read("#a--m\ta--h\tpost\n#sampler=x\n" .. ("## k = 1\n## CITE a b\n"):rep(150)
      .. "0.3\t0.7\t-1.5\n#n=1\n")
    assert.are.same({ ["a--m"] = 0.3, ["a--h"] = 0.7, post = -1.5 }, t:row(1))
    assert.are.same({ "m", "h", "post" }, read "# m h post\n## steps = 3\n## a = b\n0.3 0.7 -1.5\n":names())
  end)

  it("takes the names from any kind of header", function()
    for _, text in ipairs { "#  z,   mu\n 1e-01\t 3.5e+01\n", "z, mu\n0.1 35\n", "# z,mu\n0.1 35\n",
      "# z mu\n0.1, 35\n", "# [z] [mu]\n0.1 35\n", "# VARNAMES: z mu\nSN: 0.1 35\n", "#VARNAMES: z mu\n0.1 35\n" } do
      assert.are.same({ z = 0.1, mu = 35 }, read(text):row(1), text)
    end
    assert.are.same({ "z", "value at z" }, read "# [z] [value at z]\n0.3 8.2\n":names())
    assert.are.same({ "e", "H", "e_3", "e_2" }, read "e H e e_2\n1 2 3 4\n":names())
    assert.are.same({ p = 1, q = 2.5 }, read("e e\n1 2.5\n", { names = { "p", "q" } }):row(1))
  end)

  it("may have one name too many only in CosmoMC's lcparam", function()
    assert.are.same({ name = "a", zcmb = 0.1, zhel = 0.2 }, read "#name zcmb zhel biascor \na 0.1 0.2\n":row(1))
    refused("# Columns z mu\n0.1 35\n", "no line above line 2")
  end)

  it("keeps rows that begin with a label or a spreadsheet's error", function()
    assert.are.same({ "#REF!", "#12", "c" }, read "name,z\n#REF!,0.1\n#12,0.2\n#note\nc,0.3\n":column "name":list())
  end)

  it("has gaps only where its cells line up under the names", function()
    local t = read " name    z  set     c\n    a  0.1  low  0.05\n    b  0.2      -0.07\n    c       low  0.01\n"
    assert.are.same({ { name = "b", z = 0.2, c = -0.07 }, { name = "c", set = "low", c = 0.01 } },
      { t:row(2), t:row(3) })
    refused(" name    z     c\n    a  0.1  0.05\n    b  0.2\n", "line 3 has 2 values")
    refused(" name    z     c\n    a  0.1  0.05\n    b     0.07  \n", "line 3 has 2 values")
  end)

  it("says what it took on trust", function()
    for text, said in pairs { ["# made today\n#F is a flag\n0.1 35\n"] = "line 1 is taken for the names",
      ["id,z\n#12,0.1\n"] = '"#12" is a row', ["e e\n1 2\n"] = '"e_2"' } do
      assert.matches(said, support.run({ "-e", 'vela.data.read "/dev/stdin"' }, { input = text }).err, 1, true)
    end
  end)

  support.with_data("of DESI and Union3 is read", function(data)
    local bao = vela.data.read(data .. "/desi_dr2/desi_gaussian_bao_ALL_GCcomb_mean.txt")
      :with_covariance(data .. "/desi_dr2/desi_gaussian_bao_ALL_GCcomb_cov.txt", { kind = "total" })
    assert.are.same({ 13, { "z", "value at z", "quantity" } }, { #bao, bao:names() })
    local union3 = vela.data.read(data .. "/union3/lcparam_full.txt")
    assert.are.same({ 22, 18 }, { #union3, #union3:names() })
  end)
end)

describe("ECSV", function()
  it("is missing where Astropy's mask says so, and keeps dates as text", function()
    local t = read "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: m, datatype: float64}\n\z
      # - {name: m.mask, datatype: bool}\n# - {name: t, datatype: 'datetime64[D]'}\n\z
      # meta: !!omap\n# - __serialized_columns__:\n#     m:\nm m.mask t\n10.5 False 2031-01-02\n-99.0 True 2031-01-03\n"
    assert.are.same({ { m = 10.5, t = "2031-01-02" }, { t = "2031-01-03" } }, { t:row(1), t:row(2) })
  end)
end)

describe("an archive's table", function()
  tables.quietly()

  local COLUMNS = { { "label", "text", 7, "A7", "char" }, { "n", "integer", 5, "I5", "int" },
    { "mu", "number", 9, "F9.4", "double" } }
  local LABELS = { "2031aa", "NGC 1", 'a"b', "#3", "1,5", "007", "a;b" }

  local function joined(pattern, field, between)
    local parts = {}
    for j, column in ipairs(COLUMNS) do parts[j] = pattern:gsub("N", column[3]):format(column[field] or field) end
    return table.concat(parts, between)
  end

  -- Each gives the header, and how a row and a missing value are written.
  local FORMATS = {
    AAS = function()
      return "Title: A sample\n" .. description("t.txt", " 1- 7 A7 --- label Name\n 8-12 I5 --- n [0/9]?=-9999 Count,\n"
        .. "            1 = few\n13-21 F9.4 mag mu ? Modulus (1)\n") .. "Note (1): rough.\n" .. RULE,
        "%-7s%5s%9s\n", { "", "-9999", "" }
    end,
    IPAC = function()
      return ("\\a = 1\n\\ a note\n|%s|\n|%s|\n|%s|\n|%s|\n"):format(joined("%Ns", 1, "|"), joined("%Ns", 5, "|"),
        joined("%Ns", "", "|"), joined("%Ns", "null", "|")), " %7s %5s %9s \n", { "null", "null", "" }
    end,
    VizieR = function()
      return "#Table\tt\n#Column\tlabel\t(A7)\tName\n\nlabel\tn\tmu\n \t \tmag\n-------\t-\t---\n",
        "%s\t%5s\t%9s\n", { " ", "", "" }
    end,
  }

  for name, format in pairs(FORMATS) do
    it("reads back from " .. name, function()
      math.randomseed(8)
      for _ = 1, 40 do
        local text, pattern, missing = format()
        local rows = {}
        for i = 1, math.random(6) do
          local row = { LABELS[math.random(#LABELS)], math.random(-999, 9999), math.random(-99999, 99999) / 1000 }
          local cells, gap = { row[1], row[2], ("%.4f"):format(row[3]) }, i > 1 and math.random(5)
          if row[gap] then row[gap], cells[gap] = nil, missing[gap] end
          rows[i], text = row, text .. pattern:format(table.unpack(cells))
        end
        assert.are.same(contents(vela.table(rows, { names = { "label", "n", "mu" } })), contents(read(text)), text)
      end
    end)
  end

  it("from VizieR may have passed through a spreadsheet, and is not mistaken", function()
    assert.are.same({ SN = "a", m = 1.5 }, read '"SN","m"\n" ","mag"\n"---","-"\n"a","1.5"\n':row(1))
    assert.are.equal(3, #read "SN\thost\na\tN1\n-\t-\nb\tN2\n")
  end)

  it("is not IPAC's merely for its bars", function()
    refused("| a | b |\n| 1 | 2 |\n  3   4\n", "line 3 has 1 value")
  end)

  it("from the CDS is described by the ReadMe beside it", function()
    local folder = support.folder()
    local readme = support.write(folder .. "/ReadMe", description("other.dat", " 1- 9 A9 --- all All\n")
      .. description("table?.dat", " 1- 2 I2 h RAh Hours\n 3 A1 --- DE- Sign\n 4- 7 F4.1 mag m ?=--- M\n") .. "(End)\n")
    local t = vela.data.read(support.write(folder .. "/table1.dat.gz", tables.gzip "03-10.5\n11+ ---\n"))
    assert.are.same({ { RAh = 3, ["DE-"] = "-", m = 10.5 }, { RAh = 11, ["DE-"] = "+" } }, { t:row(1), t:row(2) })
    assert.are.equal(readme, t.meta.sources[2].path)
    assert.are.same({ a = 1 }, vela.data.read(support.write(folder .. "/mine.dat", "a\n1\n")):row(1))
    support.fails(function() vela.data.read(readme) end, "a data file that lies beside it")
  end)

  it("is refused if a value strays from its column, it is cut short, or a second follows", function()
    refused("|  a|  b|\n -10.5  2\n", "line 2", "byte 5")
    refused(description("t", " 2- 4 F3.1 --- a A\n") .. "-1.5\n", '"-1.5" at byte 1')
    refused(description("t", " 1- 3 I3 --- a A\n 5- 7 I3 --- b B\n") .. "123 456\n123 4", "looks truncated")
    refused("a\tb\n \tmag\n-\t---\n1\t2\n\n#Table\tsecond\nc\td\n", "line 6 starts a second table")
  end)
end)
