local Table = require "vela.table.table"
local columns = require "vela.core.column"
local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local function saved(t, format) return t:save(support.folder() .. "/t." .. format) end

local WORDS = { "2011fe", "007", "12", "1.5", "1,5", "true", "NA", "=1+1", "+", "-", "@x", "'", "'=", "a'b", "é", "x;y",
  "|", '"', 'a"b', "---", ":::", "SN:", "VARNAMES:" }
local AWKWARD = { " padded ", "two words", "a\nb", "\ttab", "#hash", "nan", "a,b", "x\n\n# y", "x\nVARNAMES: a",
  "#12", "#REF!", "x y\n1.5 2\n3.5 4\n5.5 6", "x\n|a|\n 1" }

local function any_double()
  local value = string.unpack("d", string.pack("i8", math.random(0)))
  return ({ value, math.random(-9, 9) + 0.0, math.random(), -0.0, math.huge, 1.234 })[math.random(6)]
end

local function random_table(format)
  local makers = {
    number = any_double,
    integer = function() return math.random(-(1 << 53), 1 << 53) // (1 << math.random(0, 52)) end,
    boolean = function() return math.random(2) == 1 end,
    text = function()
      local words = format ~= "fitres" and math.random(3) == 1 and AWKWARD or WORDS
      local word = words[math.random(#words)]
      return format == "fits" and (word:gsub("[^ -~]", "?"):gsub(" $", "")) or word
    end,
  }
  local rows, names, made = math.random(6), {}, {}
  for j = 1, math.random(5) do
    local kind, values = ({ "number", "integer", "boolean", "text" })[math.random(4)], {}
    for i = 1, rows do
      if math.random(5) > 1 then values[i] = makers[kind]() end
    end
    values[math.random(rows)] = kind == "number" and 0.5 or makers[kind]() -- CSV learns kinds from the cells
    names[j] = j == 1 and kind == "text" and "CID" or math.random(4) == 1 and makers.text() .. j or "c" .. j
    if made[names[j]] then names[j] = "c" .. j end
    made[names[j]] = columns.new(values, { kind = kind, length = rows })
  end
  return Table.new(names, made, { marks = math.random(3) == 1 and { "BLINDED", "NOT A VALID LIKELIHOOD" } or {} })
end

describe("a saved table", function()
  tables.quietly()

  for _, format in ipairs { "csv", "ecsv", "fitres", "fits" } do
    it("reads back bit for bit from " .. format, function()
      math.randomseed(6)
      local path = support.folder() .. "/t." .. format
      for _ = 1, 80 do
        local t = random_table(format)
        local read, again = pcall(vela.data.read, t:save(path))
        assert(read and again:digest() == t:digest(), tostring(again) .. "\n" .. support.read(path))
        assert.are.same(t.marks, again.marks)
      end
    end)
  end

  local t = vela.table { name = { "007", "=cmd()" }, ok = { true, false }, z = { 0.1, 0 / 0 } }
    :with_meta({}, { "SIMULATED" })

  it("is CSV in which no cell is a formula", function()
    assert.are.equal('name,ok,z,vela_marks\n007,true,0.1,SIMULATED\n"\'=cmd()",false,,SIMULATED\n',
      support.read(saved(t, "csv")))
  end)

  it("is ECSV", function()
    assert.are.equal([[
# %ECSV 1.0
# ---
# datatype:
# - {name: "name", datatype: string}
# - {name: "ok", datatype: bool}
# - {name: "z", datatype: float64}
# meta:
#   vela_marks: [SIMULATED]
name ok z
007 True 0.1
"=cmd()" False ""
]], support.read(saved(t, "ecsv")))
  end)

  it("is FITRES", function()
    assert.are.equal("# vela_marks: [SIMULATED]\n# vela_kinds: name=text ok=boolean z=number\nVARNAMES: name ok z\n"
      .. "SN: 007 1 0.1\nSN: =cmd() 0 nan\n", support.read(saved(t, "FITRES")))
  end)

  it("is FITS under any name, and refuses text that FITS would change", function()
    local path = t:save(support.folder() .. "/!t.fits[1][z>0]", { format = "fits" })
    assert.are.equal(0, #support.read(path) % 2880)
    assert.are.equal(t:digest(), vela.data.read(path):digest())
    for _, text in ipairs { "é", "a ", "a\nb" } do
      support.fails(function() saved(vela.table { a = { text } }, "fits") end, "FITS cannot hold", "ECSV")
    end
  end)

  it("opens whole if the first release saved it", function()
    for format, names in pairs { csv = { "#12", "#REF!", "#2011fe" }, ecsv = { "#12", "#REF!", "#2011fe" },
      fitres = { "a#12", "007", "SN:" } } do
      local expected = vela.table({ name = names, z = { 0.25, 0 / 0, 1.234 }, n = { 1, 2, 0 / 0 },
        ["z.mask"] = { true, false, true }, note = { "a;b", "=1", "x|y" } },
        { names = { "name", "z", "n", "z.mask", "note" } })
      local found = vela.data.read(tables.fixture("released." .. format))
      assert.are.same(tables.contents(expected), tables.contents(found))
      assert.are.same({ "SIMULATED" }, found.marks)
    end
  end)

  it("has a point in its numbers, as no locale reaches them", function()
    local result = support.run { "-e", 'local name = os.setlocale "C.UTF-8" or os.setlocale "en_US.UTF-8"'
      .. 'print(os.setlocale(nil, "time") == name, os.setlocale(nil, "numeric"))' }
    assert.are.equal("true\tC\n", result.out)
  end)

  it("leaves the old file alone when it cannot be written", function()
    local path = support.file("old", "t.fitres")
    support.fails(function() vela.table { host = { "NGC 1" } }:save(path) end, 'cannot hold "NGC 1" in column host')
    support.fails(function() vela.table { a = { "x\ry" } }:save(path, { format = "csv" }) end, "carriage return")
    support.fails(function() t:save(path .. ".txt") end, "cannot tell the format")
    assert.are.equal("old", support.read(path))
  end)

  it("is refused, and not written, if it would not read back", function()
    local wide, one = {}, vela.table { a = { 1.5 } }
    for j = 1, 4097 do wide["c" .. j] = { 1.5 } end
    for _, case in ipairs {
      { vela.table(wide), "csv", "4096 columns" },
      { one:head(0), "ecsv", "no rows" },
      { vela.table { name = { "a", "Total" }, x = { 1.5, 9 } }, "fits", "Total" },
      { vela.table { a = { ("x"):rep(1 << 20) .. "x" } }, "fitres", "longer than" },
      { one:with_meta({}, { "A\nB C" }), "ecsv" },
      { one:with_meta({}, { "A, B" }), "csv", "a mark" },
      { vela.matrix { { 1, 0.5 }, { 0, 1 } }, "cov", "not symmetric" },
    } do
      local path = support.folder() .. "/t." .. case[2]
      support.fails(function() case[1]:save(path) end, "would not read back", case[3])
      assert.is_nil((io.open(path)))
    end
    support.fails(function() vela.matrix { { 1 } }:save(support.folder() .. "/c.npy") end, "saved as text")
  end)

  it("gives a path that opens it again under a relative --out, as a fit does", function()
    local result = support.run { "--out", "results", "-e", [[
      local a = vela.parameter("a", vela.prior.uniform(0, 1))
      local fit = vela.model { vela.likelihood.normal { value = a, mean = 0.5, sigma = 0.1 } }:sample()
      print(vela.load(fit:save "x").a.mean == vela.load "x".a.mean, #vela.data.read(fit:draws():head(3):save "x.csv"))
    ]] }
    assert.equal("true\t3\n", result.out)
  end)

  it("goes under --out, and says that its covariance is not in it", function()
    local code = 'vela.table { a = { 1 } }:with_covariance { { 2 } }:save "t.csv"'
    local result = support.run { "--out", "results", "-e", code }
    assert.are.same({ 1 }, vela.data.read(result.folder .. "/results/t.csv"):column("a"):list())
    assert.matches("t:covariance():save", result.err, 1, true)
  end)
end)
