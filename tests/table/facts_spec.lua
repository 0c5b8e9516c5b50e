local ladders = require "support.ladder"
local light_curves = require "vela.sn.data.light_curves"
local catalogue = require "support.catalogue"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local TOTAL = { kind = "total" }

local function path_for(name) return support.folder() .. "/" .. name end

local function again(t, format) return vela.data.read(t:save(path_for("t." .. (format or "csv")))) end

-- The file after another program has changed its list of rows.
local function edited(path, change)
  local lines = {}
  for line in support.read(path):gmatch "[^\n]+" do lines[#lines + 1] = line end
  local header = table.remove(lines, 1)
  return support.file(header .. "\n" .. table.concat(change(lines), "\n") .. "\n")
end

local function reversed(lines) return list.map(lines, function(_, i) return lines[#lines + 1 - i] end) end

describe("a table's facts", function()
  tables.quietly()

  for _, format in ipairs { "csv", "ecsv", "fitres", "fits" } do
    it("come back exactly from " .. format .. ", with no code among them", function()
      local facts = { zero_point = 0.1 + 0.2, range = { -math.huge, 3 }, sparse = { [7] = true }, flag = false,
        text = ("it's \"é\" # VARNAMES: a,b;\t\n&\127\255 "):rep(9), words = ("it's \"𝜇\" # a,b;\n&\127 "):rep(9) }
      local t = vela.table { name = { "a", "b" }, z = { 0.5, 1.5 } }:with_meta(list.merged(facts, { f = { print } }))
      local back = again(t:with_meta({}, { "SIMULATED" }), format)
      assert.equal(t:digest(), back:digest())
      assert.same({ "SIMULATED" }, back.marks)
      back.meta.sources, back.meta.history = nil, nil
      assert.same(facts, back.meta)
    end)

    it("keep a ladder in " .. format .. " from taking its repair or its dust twice", function()
      local once = ladders.with_dust(ladders.toy():repair_siblings(), ladders.MILKY_WAY)
      local rows = again(once, format)
      local back = rows:with_covariance(once:covariance():save(path_for "c.cov"), TOTAL)
      ladders.assert_same(once, back:repair_siblings())
      support.fails(function() ladders.with_dust(back, ladders.MILKY_WAY) end, "is not the dust model")
      support.fails(function() rows:with_meta { release = true }:ladder() end, "dust was replaced")
      local original = ladders.toy():covariance():save(path_for "o.cov")
      support.fails(function() rows:with_covariance(original, TOTAL) end, "not the one that the table had")
      assert.is_nil(rows:without_covariance():with_covariance(original, TOTAL).meta.siblings_repaired)
    end)
  end

  it("outlast another program's sort and cut, or the file is refused", function()
    local t = vela.table { x = list.numbers(100) }:with_meta { zero_point = 10.5, long = ("x"):rep(1000) }
    local path, other = t:save(path_for "t.csv"), t:with_meta { zero_point = 10 }:save(path_for "u.csv")
    local cut = vela.data.read(edited(path, function(lines) return table.move(reversed(lines), 1, 20, 1, {}) end))
    assert.same({ 20, 10.5, { "x" } }, { #cut, cut.meta.zero_point, cut:names() })
    for message, change in pairs {
      ["were removed"] = function(lines) return { lines[2] } end,
      ["damaged"] = function(lines) return { (lines[1]:gsub("10%.5", "10.6")) } end,
      ["different facts"] = function(lines) return { lines[1], support.read(other):match "\n([^\n]+)" } end,
    } do
      support.fails(function() vela.data.read(edited(path, change)) end, message)
    end
  end)

  it("show in the data of a file that has lost them", function()
    local shared = { { 0.03, 0.0028 }, { 0.0028, 0.03 } } -- twice the variance of N1448
    local once = ladders.toy():take { 1, 3 }:with_covariance(shared):repair_siblings()
    local twice = once:without_covariance():with_covariance(once:covariance()):repair_siblings()
    support.near(0.0028 - 0.037 ^ 2, twice:covariance():get(1, 2), 1e-15)
    local sne = catalogue.reduce({ { mB = catalogue.ABSENT, x0 = 1e-3 } }, { zero_point = 10.5 })
    sne.meta.zero_point = nil
    assert.equal(10.5, light_curves.zero_point_of(sne))
  end)

  it("follow their columns through a join and a new name", function()
    local sne = vela.table { name = { "a" }, mB = { 15.5 }, mass = { 7 } }
      :with_meta { zero_point = 10.5, placeholders = { mass = 7 } }
    local other = vela.table { name = { "a" } }:with_meta { zero_point = 10.635 }
    assert.equal(10.5, other:join(sne, "name").meta.zero_point)
    assert.equal(10.635, other:join(sne:drop "mB", "name").meta.zero_point)
    assert.equal(7, other:join(sne, "name"):rename { mass = "m" }.meta.placeholders.m)
  end)

  it("include a covariance, which merging may not pass over", function()
    local rows = catalogue.rows { {}, {} }:with_covariance { { 1, 0 }, { 0, 1 } }
    support.fails(function() rows:supernovae() end, "carries a covariance")
    assert.equal(2, rows:audit().supernovae)
  end)
end)

describe("the order of the rows", function()
  tables.quietly()

  it("must be that of a covariance file", function()
    local toy = ladders.toy()
    local path, matrix = toy:save(path_for "t.csv"), toy:covariance():save(path_for "c.cov")
    local plain = again(toy:without_covariance())
    for _, moved in ipairs { vela.data.read(path):sort "c", vela.data.read(edited(path, reversed)),
      plain:sort "c":with { x = 1 }, again(plain:sort "c") } do
      support.fails(function() moved:with_covariance(matrix, TOTAL) end, "rows were moved")
      support.fails(function() moved:with_covariance((vela.data.read_covariance(matrix, TOTAL))) end, "rows were moved")
      assert.truthy(moved:with_covariance(vela.data.read_covariance(matrix, TOTAL):copy()):covariance())
    end
    local sorted = plain:sort "-IS_CALIBRATOR":with_covariance(matrix, TOTAL):sort "c"
    ladders.assert_same(toy:sort "c", again(sorted):with_covariance(sorted:covariance():save(path_for "s.cov"), TOTAL))
  end)

  it("shows in the diagonal", function()
    for seed = 1, 10 do
      local draw, numbers = random.new(seed, 0), list.numbers(100)
      local errors = list.map(numbers, function() return 0.15 * math.exp(0.4 * draw:normal()) end)
      local path = vela.matrix(list.map(numbers, function(i)
        return list.map(numbers, function(j) return i == j and errors[i] ^ 2 + 0.003 * draw:uniform() or 0 end)
      end)):save(path_for "c.cov")
      assert.truthy(vela.table { MUERR = errors }:with_covariance(path, TOTAL))
      local other = vela.table { MUERR = reversed(errors) }
      support.fails(function() other:with_covariance(path, TOTAL) end, "another order")
    end
  end)
end)

describe("text that was meant for numbers", function()
  it("is refused with its cell where it is used as numbers", function()
    for text, cell in pairs { ["x\n1\n2\n(3)\n"] = '3 holds "(3)"', ["x\n1.5-\n2.5-\n3.5\n"] = '1 holds "1.5-"' } do
      local t = tables.read(text)
      support.fails(function() return t:column "x" * 2 end, cell)
      support.fails(function() t:sort "-x" end, cell)
      support.fails(function() t:bin("x", 2) end, cell)
    end
  end)

  it("does not keep a quoted header's #, unless vela wrote it", function()
    assert.same({ "m", "z" }, tables.read '"#m","z"\n1.5,2.5\n':names())
    assert.same({ "#m", "z" }, again(vela.table { ["#m"] = { 1.5 }, z = { 2.5 } }):names())
  end)
end)
