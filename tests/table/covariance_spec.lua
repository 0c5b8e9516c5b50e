local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local TOTAL = { kind = "total" }
local function read(text, options) return (vela.data.read_covariance(support.file(text), options or TOTAL)) end
local function refused(text, ...)
  support.fails(function() read(text) end, ...)
end

-- Each entry tells which two rows it belongs to.
local function entry(a, b) return 1000 * math.min(a, b) + math.max(a, b) end
local function labelled(count)
  local rows, matrix = {}, {}
  for i = 1, count do
    rows[i], matrix[i] = { name = "sn" .. i, n = i, x = math.random(), kin = math.random(5) }, {}
    for j = 1, count do matrix[i][j] = entry(i, j) end
  end
  return vela.table(rows):with_covariance(matrix)
end

describe("a table's covariance", function()
  tables.quietly()

  it("follows the rows through any chain of verbs", function()
    local kin = vela.table { kin = { 4, 1, 2, 3 }, extra = { 1, 2, 3, 4 } }
    local verbs = {
      function(t) return t:where(function() return math.random() < 0.9 end) end,
      function(t) return t:sort("kin", "-x") end,
      function(t) return t:with { x = function() return math.random() end }:sort "x" end,
      function(t) return t:without { "sn" .. math.random(30) } end,
      function(t) return t:head(math.max(0, #t - 1)) end,
      function(t) return t:join(kin, "kin", { unmatched = "drop" }):drop "extra" end,
    }
    math.randomseed(3)
    for _ = 1, 20 do
      local t = labelled(30)
      for _ = 1, 6 do t = verbs[math.random(#verbs)](t) end
      local n, expected = t:column "n", {}
      for i = 1, #t do
        expected[i] = {}
        for j = 1, #t do expected[i][j] = entry(n[i], n[j]) end
      end
      assert.are.equal(vela.matrix(expected):pack(), t:covariance():pack())
    end
  end)

  it("refuses repeated rows, and does not outlive its rows", function()
    local t = labelled(3)
    support.fails(function() t:take { 2, 1, 2 } end, "row 2 is taken twice", "without_covariance")
    assert.are.equal(3, #t:without_covariance():take { 2, 1, 2 })
    local groups = t:group("n", { variance = function(group) return group:covariance():get(1, 1) end })
    assert.is_nil(groups:covariance())
    assert.are.same({ 1001, 2002, 3003 }, groups:column "variance":list())
    support.fails(function() vela.table { n = { 1 } }:join(t, "n") end, "covariance cannot follow a join")
  end)

  it("cannot be changed behind the table's back", function()
    local given = vela.matrix { { 1 } }
    local t = vela.table { n = { 1 } }:with_covariance(given)
    given:set(1, 1, 2)
    assert.are.equal(1, t:covariance():get(1, 1))
    support.fails(function() t:covariance():set(1, 1, 2) end, ":copy()")
    assert.are_not.equal(t:digest(), t:with_covariance(given):digest())
  end)

  it("must be of the table's size", function()
    support.fails(function() labelled(3):with_covariance(support.file "2\n1 0 0 1\n", TOTAL) end, "2 × 2", "3 rows")
    support.fails(function() labelled(1):with_covariance { { 1, 2 } } end, "1 × 2", "1 rows")
  end)
end)

describe("a covariance file", function()
  tables.quietly()

  it("gives one matrix in every layout", function()
    local counted = "2\n1.5\n-0.25\n-0.25\n2\n"
    for _, text in ipairs { counted, tables.gzip(counted), "2\n1.5 -0.25 -0.25 2",
      "2.0e+00\r\n1.5\t-.25\r\n-.25\t2\r\n",
      "\u{FEFF}# total\n\n1.5   -0.25\n-0.25 2 # last\n", "1.5, -0.25,\n-0.25, 2,\n", "1,5;-0,25\n-0,25;2\n",
      "1.5\n-0.25\n-0.25\n2\n", "2\n1,5\n-0,25\n-0,25\n2\n", '"1.5","-0.25"\n"-0.25","2"\n' } do
      assert.are.equal(vela.matrix { { 1.5, -0.25 }, { -0.25, 2 } }:pack(), read(text):pack(), text)
    end
  end)

  it("must be said to be the total, or systematics with errors to add", function()
    local path, t = support.file "2\n1 0.5 0.5 2\n", vela.table { MUERR = { 2, 3 } }
    support.fails(function() t:with_covariance(path) end, 'kind = "total"', 'kind = "systematics"')
    support.fails(function() t:with_covariance(path, { kind = "systematics" }) end, "errors")
    support.fails(function() t:with_covariance(path, { kind = "total", errors = "MUERR" }) end, "only then")
    support.fails(function() t:with_covariance(path, { kind = "systematics", errors = { 1, -9 } }) end, "negative")
    local whole = t:with_covariance(path, { kind = "systematics", errors = "MUERR" })
    assert.are.equal(vela.matrix { { 5, 0.5 }, { 0.5, 11 } }:pack(), whole:covariance():pack())
    assert.are.equal(path, whole.meta.sources[1].path)
  end)

  it("needs no N, also if its first value is whole", function()
    assert.are.equal(vela.matrix { { 3, 1 }, { 1, 2 } }:pack(), read "3\n1\n1\n2\n":pack())
  end)

  it("may hold the inverse: as text, SNANA's triangle, or an image with labels along two sides", function()
    local text = support.file "50 -25\n-25 25\n"
    for _, path in ipairs { text, tables.fixture "triangle.npz", tables.fixture "image.fits" } do
      local m = vela.data.read_covariance(path, { kind = "inverse" })
      for k, expected in ipairs { 0.04, 0.04, 0.04, 0.08 } do
        support.near(expected, m:get((k + 1) // 2, 2 - k % 2), 1e-15)
      end
    end
    support.fails(function() read("1 2\n2 1\n", { kind = "inverse" }) end, "not positive definite")
  end)

  it("is not taken for a covariance if it is SNANA's inverse", function()
    local t, path = vela.table { MUERR = { 0.1, 0.1, 0.1 } }, tables.fixture "triangle.npz"
    support.fails(function() t:with_covariance(path, TOTAL) end, '{ kind = "inverse" }')
    support.fails(function() t:with_covariance(path, { kind = "systematics", errors = "MUERR" }) end, "an inverse")
    support.near(0.01, t:with_covariance(path, { kind = "inverse" }):covariance():get(3, 3), 1e-15)
  end)

  it("must be named, of several", function()
    local t, path = vela.table { n = { 1, 2 } }, tables.fixture "two.npz"
    support.fails(function() t:with_covariance(path, TOTAL) end, '"stat", "total"', '{ part = "stat" }')
    assert.are.equal(4, t:with_covariance(path, { kind = "total", part = "total" }):covariance():get(2, 2))
    support.fails(function() t:with_covariance(tables.fixture "fortran.npy", TOTAL) end, "no square matrix")
  end)

  support.with_data("of DES-Dovekie has its rows' errors, and Union3's image agrees with its text", function(data)
    local des = vela.data.read(data .. "/des_dovekie/DES-Dovekie_HD.csv")
      :with_covariance(data .. "/des_dovekie/STATONLY.npz", { kind = "inverse" })
    for i, row in des:rows() do support.near(1, math.sqrt(des:covariance():get(i, i)) / row.MUERR, 1e-4) end
    local image = vela.data.read_covariance(data .. "/union3/mu_mat_union3_cosmo=2_mu.fits", { kind = "inverse" })
    local text = vela.data.read(data .. "/union3/lcparam_full.txt")
      :with_covariance(data .. "/union3/mag_covmat.txt", TOTAL):covariance()
    for i = 1, 22 do
      for j = 1, 22 do support.near(text:get(i, j), image:get(i, j), 1e-12) end
    end
  end)

  it("may be asymmetric by rounding, and no more", function()
    local m = read "2\n0.03\n0.00575443\n0.00575446\n0.03\n"
    assert.are.equal(m:get(1, 2), m:get(2, 1))
    support.near(0.005754445, m:get(1, 2), 1e-17)
    refused("2\n0.03\n0.00575\n0.00576\n0.03\n", "not symmetric", "(2, 1) is 0.00576", "(1, 2) is 0.00575")
    refused("1e-12 0\n5e-13 1e-12\n", "not symmetric")
  end)

  it("is refused with the cause", function()
    refused("", "empty")
    refused("3\n1 0 0 1\n", "4 values", "3 × 3", "needs 9")
    refused("1\n1\n2\n", "2 values", "needs 1")
    refused("1 0\n0 1\n0 1\n", "line 3 goes past")
    refused("3\n0.5\n0\n0\n", "3 values", "needs 9")
    refused("0.5\n0\n0\n0.5\n0\n", "5 values", "not a full square")
    refused("1 0 0\n0 1\n", "line 2 has 2 values", "first row has 3")
    refused("2\n1\nnan\n0\n1\n", 'line 3 holds "nan"')
    refused("-1 0\n0 1\n", "variance of -1 in row 1")
    refused("20001\n", "20001 rows", "20000")
    refused("2\n0.03177108\n0.00575443\n0.00575443\n0.034", "line 5 looks truncated")
    refused(tables.gzip "1\n1\n":sub(1, -5), "truncated")
  end)

  it("is saved exactly", function()
    math.randomseed(4)
    for size = 1, 8 do
      local m = require("vela.core.matrix").new(size, size)
      for i = 1, size do
        for j = 1, i do
          m:set(i, j, math.random() * 10.0 ^ math.random(-30, 30))
          m:set(j, i, m:get(i, j))
        end
      end
      assert.are.equal(m:pack(), vela.data.read_covariance(m:save(support.folder() .. "/m.cov"), TOTAL):pack())
    end
  end)

  support.with_data("of the release goes with the ladder's rows", function(data)
    local all = vela.data.read(data .. "/pantheon_plus/Pantheon+SH0ES.dat")
    local path = data .. "/pantheon_plus/Pantheon+SH0ES_STAT+SYS_ladder.cov"
    support.fails(function() all:with_covariance(path, TOTAL) end, "354 × 354", "1701 rows")
    local ladder = all:where(function(row) return row.IS_CALIBRATOR == 1 or row.USED_IN_SH0ES_HF == 1 end)
    local matrix, file = ladder:with_covariance(path, TOTAL):covariance(), assert(io.open(path))
    assert.are.equal(354, file:read "n")
    for k = 0, 354 * 354 - 1 do
      assert(math.abs(matrix:get(k // 354 + 1, k % 354 + 1) - file:read "n") < 2e-8)
    end
    file:close()
  end)
end)

describe("a matrix that is declared to be systematics", function()
  local errors = { 0.11, 0.2, 0.15, 0.18, 0.12, 0.25, 0.22, 0.13, 0.16, 0.19, 0.14, 0.21 }
  local t = vela.table { sigma = errors }
  -- An offset that all rows share, and so many times each row's own variance.
  local function attach(offset, own)
    local matrix = require("vela.table.matrix")._tabulate(#errors, function(i, j)
      return offset ^ 2 + (i == j and own * errors[i] ^ 2 or 0)
    end)
    return t:with_covariance(matrix:save(support.folder() .. "/c.cov"), { kind = "systematics", errors = "sigma" })
  end

  it("is refused if it is the total, however large its systematics", function()
    for _, offset in ipairs { 0, 0.03, 0.5 } do support.fails(function() attach(offset, 1) end, "twice", '"total"') end
  end)

  it("is taken if it is not, however large", function()
    for _, case in ipairs { { 0.03, 0 }, { 0.16, 0 }, { 0.5, 0 }, { 0.5, 0.3 } } do
      local offset, own = table.unpack(case)
      support.near(offset ^ 2 + (1 + own) * 0.11 ^ 2, attach(offset, own):covariance():get(1, 1), 1e-15)
    end
  end)
end)
