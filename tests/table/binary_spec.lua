-- FITS and NumPy files. Astropy and NumPy wrote those in tests/table/files, from invented rows.
local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local read, refused = tables.read, tables.refused

local function fixture(name) return support.read(tables.fixture(name)) end
local function rows_of(t) return { t:row(1), t:row(2) } end

local npy = require "support.numpy".npy

local function with_card(bytes, keyword, value)
  local at = assert(bytes:find(("%-8s="):format(keyword), 1, true))
  return bytes:sub(1, at - 1) .. ("%-8s= %-70s"):format(keyword, value) .. bytes:sub(at + 80)
end

local function expected_rows()
  return { { CID = "7", host = "NGC 1", z = 0.25, n = 65535, gaia = "4611686018427387905", ok = true },
    { CID = "8", n = 1, gaia = "-5", ok = false } }
end

-- A file of one binary table, from its cards after BITPIX and NAXIS, and its data.
local function fits_table(cards, data)
  local header = ""
  for keyword, value in ("XTENSION='BINTABLE' BITPIX=8 NAXIS=2 " .. cards):gmatch "(%w+)=(%S+)" do
    header = header .. ("%-80s"):format((value:find "^'" and "%-8s= %s" or "%-8s= %20s"):format(keyword, value))
  end
  return fixture "table.fits":sub(1, 2880) .. header .. "END" .. (" "):rep(2877 - #header) .. data
    .. ("\0"):rep(2880 - #data)
end

describe("a FITS file", function()
  tables.quietly()

  it("is held to its checksum", function()
    local cards = "NAXIS1=4 NAXIS2=2 PCOUNT=0 GCOUNT=1 TFIELDS=1 TTYPE1='n' TFORM1='J' DATASUM='12' EXTNAME='D'"
    local sound = fits_table(cards, string.pack(">i4i4", 5, 7))
    assert.same({ 5, 7 }, read(sound):column "n":list())
    refused(fits_table(cards, string.pack(">i4i4", 4, 7)), "checksum")
    refused(fits_table(cards .. " CHECKSUM='AAAAAAAAAAAAAAAA'", string.pack(">i4i4", 5, 7)), "checksum")
  end)

  it("may hold text of varying length", function()
    local function file(length)
      return fits_table("NAXIS1=8 NAXIS2=3 PCOUNT=7 GCOUNT=1 TFIELDS=1 TTYPE1='name' TFORM1='PA(6)'",
        string.pack(">i4i4i4i4i4i4", length, 0, 0, 0, 1, 6) .. "2030aab")
    end
    assert.same({ "2030aa", nil, "b" }, read(file(6)):column "name":list())
    for _, length in ipairs { -1, 8000, 1 << 30 } do refused(file(length), "damaged") end
  end)

  it("tells apart two tables of one name", function()
    local cards = "NAXIS1=4 NAXIS2=1 PCOUNT=0 GCOUNT=1 TFIELDS=1 TTYPE1='n' TFORM1='J' EXTNAME='D'"
    local both = fits_table(cards, "\0\0\0\1") .. fits_table(cards, "\0\0\0\2"):sub(2881)
    support.fails(function() read(both, { part = "D" }) end, '"D_1", "D_2"')
    assert.same({ n = 2 }, read(both, { part = "D_2" }):row(1))
  end)

  it("gives every kind of column, gzipped or not", function()
    local expected = expected_rows()
    expected[1].count, expected[1].flux_1, expected[1].flux_2 = 3, 1.5, math.huge
    expected[2].flux_1, expected[2].flux_2 = 2.5, -3.5
    assert.are.same(expected, rows_of(read(fixture "table.fits")))
    assert.are.same(expected, rows_of(read(tables.gzip(fixture "table.fits"))))
  end)

  it("may hold an ASCII table, whose blanks are missing, or an image", function()
    assert.are.same({ { name = "a", x = 1.25 }, { name = "b c" } }, rows_of(read(fixture "ascii.fits")))
    assert.are.same({ col1 = 38, col2 = 50, col3 = -25 }, read(fixture "image.fits"):row(2))
  end)

  it("with two tables needs one named", function()
    local both = fixture "table.fits" .. fixture "ascii.fits":sub(2881)
    refused(both, "more than one table", '{ part = "1" }')
    assert.are.same({ "name", "x" }, read(both, { part = 2 }):names())
  end)

  it("goes by the first card of a keyword that is repeated", function()
    local function repeating(bytes, keyword, value)
      local card, last = ("%-8s= %20s%50s"):format(keyword, value, ""), "END" .. (" "):rep(77)
      local before, after = bytes:match("^(.*)" .. last .. (" "):rep(80) .. "(.*)$")
      return before .. card .. last .. after
    end
    for _, name in ipairs { "image.fits", "table.fits" } do
      local clean = read(fixture(name)):digest()
      for _, keyword in ipairs { "NAXIS", "NAXIS1", "NAXIS2" } do
        assert.equal(clean, read(repeating(fixture(name), keyword, 1)):digest(), name .. " " .. keyword)
      end
    end
  end)

  it("is refused when it is cut short, or past a limit", function()
    local whole = fixture "table.fits"
    for size = 97, #whole - 1, 97 do refused(whole:sub(1, size)) end
    refused(with_card(whole, "NAXIS2", 1 << 40), "ends too soon")
    refused(with_card(whole, "TFIELDS", 1 << 40), "TFIELDS")
    refused(with_card(whole, "TFORM2", "'5A0'"), "damaged")
    refused(with_card(fixture "ascii.fits", "NAXIS1", 0), "damaged")
    local bytes = with_card(with_card(fixture "image.fits", "BITPIX", 8), "NAXIS1", 1) .. ("\0"):rep(10002000)
    refused(tables.gzip(with_card(bytes, "NAXIS2", 10000001)), "10000000 rows")
    refused(with_card(bytes, "NAXIS1", 4097), "4096 columns")
  end)
end)

describe("a NumPy file", function()
  tables.quietly()

  it("may hold records, lists of one length, or a matrix in Fortran's order", function()
    assert.are.same(expected_rows(), rows_of(read(fixture "records.npy")))
    assert.are.same(expected_rows(), rows_of(read(fixture "lists.npz")))
    assert.are.same({ a = 4, b = 5, c = 6 }, read(fixture "fortran.npy", { names = { "a", "b", "c" } }):row(2))
  end)

  it("may hold vectors and Latin letters in its records, or lists beside their covariance", function()
    assert.same({ ["µ"] = 1, v_1 = 2, v_2 = 3 },
      read(npy("[('\xB5', '<i4'), ('v', '<f4', (2,))]", "1,", string.pack("<i4ff", 1, 2, 3))):row(1))
    local pair, square = npy("'|u1'", "2,", "\1\2"), npy("'|u1'", "2, 2", "\1\0\0\1")
    local archive = require "support.numpy".npz { { "cov.npy", square }, { "z.npy", pair }, { "mu.npy", pair } }
    assert.same({ z = 2, mu = 2 }, read(archive):row(2))
    refused(npy("[('i', '<i4'), ('v', [('a', '<f4'), ('b', '<f4')])]", "1,", ("\0"):rep(12)), "other records")
  end)

  it("reads back any numbers, in either byte order and either layout", function()
    local PACKED = { f4 = "f", f8 = "d", i1 = "i1", i2 = "i2", i4 = "i4", i8 = "i8", u1 = "I1", u2 = "I2", u4 = "I4" }
    math.randomseed(9)
    for _, type_name in ipairs(require("vela.base.list").keys(PACKED)) do
      for trial = 1, 8 do
        local order, by_columns, rows, width = trial % 2 == 0 and "<" or ">", trial > 4, math.random(4), math.random(4)
        local top, values = 1 << math.min(53, 8 * type_name:sub(2) - 1), {}
        for k = 1, rows * width do
          values[k] = type_name:find "f" and math.random(-9999, 9999) / 64
            or math.random(-top, top - 1) + (type_name:find "u" and top or 0)
        end
        local t = read(npy(("'%s%s'"):format(order, type_name), rows .. ", " .. width,
          string.pack(order .. PACKED[type_name]:rep(#values), table.unpack(values)), by_columns))
        for k, value in ipairs(values) do
          local i, j = (k - 1) // width, (k - 1) % width
          if by_columns then i, j = (k - 1) % rows, (k - 1) // rows end
          assert.are.equal(value, t:column("col" .. j + 1)[i + 1])
        end
      end
    end
  end)

  it("is refused if it holds objects, or another type that vela lacks", function()
    refused(fixture "objects.npy", "Python objects")
    refused(npy("[('a', '<f8'), ('b', '|O')]", "1,", ("\0"):rep(16)), "Python objects")
    refused(npy("'<c16'", "1,", ("\0"):rep(16)), '"<c16"')
    refused(npy("'<f8'", "1, 1, 1", ("\0"):rep(8)), "3 axes")
  end)

  it("is refused when it is cut short or damaged", function()
    for _, name in ipairs { "fortran.npy", "lists.npz" } do
      for size = 7, #fixture(name) - 1, 13 do refused(fixture(name):sub(1, size)) end
    end
    local archive = fixture "two.npz"
    local checksum = archive:find("PK\1\2", 1, true) + 16
    support.fails(function()
      read(archive:sub(1, checksum - 1) .. "\1\2\3\4" .. archive:sub(checksum + 4), { part = "stat" })
    end, "damaged")
  end)

  it("is refused by its header when it is past a limit", function()
    refused(npy("'<f8'", "10000001,", ""), "10000000 rows")
    refused(npy("'<f8'", "1, 4097", ""), "4096 columns")
    refused(npy("'<f8'", "10000000, 100", ""), "4 GiB")
    refused(npy("'<U300000'", "1,", ""), "1048576 bytes")
    support.fails(function()
      vela.data.read_covariance(support.file(npy("'<f4'", "20001, 20001", "")), { kind = "total" })
    end, "20001 rows", "20000")
  end)
end)
