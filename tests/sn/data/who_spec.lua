local catalogue = require "support.catalogue"
local check = require "vela.base.check"
local list = require "vela.base.list"
local names = require "vela.sn.data.names"
local observations = require "vela.checking.observations"
local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local SPELLINGS = { "2008fv", "SN2008fv", "SN 2008fv", "sn2008FV", "AT2008fv", "2008fv_comb" }

local function model(...)
  local mean = vela.parameter("m", vela.prior.uniform(0, 30))
  return vela.model(list.map({ ... }, function(columns)
    return vela.likelihood.normal { data = vela.table(columns):with { mB = 15 }, value = vela.column "mB", mean = mean,
      sigma = 1 }
  end))
end

local function hosts(listed, mu)
  return vela.data.hosts(vela.table { host = { "G" }, supernovae = { listed }, mu = { mu }, sigma = { 0.05 } },
    { shared_error = 0 })
end

describe("who is who", function()
  tables.quietly()

  it("is the same for every spelling, wherever names are matched", function()
    for _, a in ipairs(SPELLINGS) do
      for _, b in ipairs(SPELLINGS) do
        local one, other = vela.table { name = { "x", a } }, vela.table { name = { b }, mass = { 9.5 } }
        assert.equal(1, #catalogue.reduce { { CID = a, RA = catalogue.ABSENT }, { CID = b, RA = catalogue.ABSENT } })
        assert.same({ "x" }, catalogue.names(one:without(b)))
        assert.equal(9.5, one:join(other, "name"):row(2).mass)
        local calibrators = catalogue.reduce({ { CID = a } }, { hosts = hosts(b, 35.5) })
        assert.equal("G", calibrators:row(1).host)
        assert.truthy(vela.likelihood.calibrators { data = calibrators, hosts = hosts(b, 35.5),
          population = vela.population "p" })
        support.fails(function() model({ name = { a } }, { CID = { b } }) end, "would count twice")
        assert.is_nil(observations.difference({ label = "a", model = model { name = { a } } },
          { label = "b", model = model { name = { b } } }))
      end
    end
  end)

  it("keeps different names apart", function()
    local all = { "2008f", "2008fv", "2008fv_2", "SNF20080514-002", "F20080514-002", "ATLAS16cpu", "LAS16cpu", "7",
      "007", "PS1-14xw", "PS11-4xw" }
    assert.equal(#all, #list.keys(list.positions(list.map(all, names.key))))
  end)

  it("takes no missing-value marker for a name", function()
    for _, marker in ipairs { "NA", "nan", "#N/A", "None", "--", "NULL", "#REF!", "-9" } do
      support.fails(function() catalogue.reduce { { CID = marker }, { CID = marker } } end, "CID is missing")
      local t = vela.table { name = { marker, marker } }
      assert.equal(0, t:join(t:with { mass = 9 }, "name"):column("mass"):count())
      assert.truthy(model({ name = { marker } }, { name = { marker } }))
    end
  end)

  it("refuses one supernova with two redshifts", function()
    for _, z in ipairs { 0.22, 0.6 } do
      support.fails(function() catalogue.reduce { { CID = "53", zHD = 0.18 }, { CID = "53", zHD = z } } end,
        "supernova 53", ("%g, but 0.18"):format(z))
    end
  end)

  it("goes by position where names differ, and tells siblings and namesakes apart", function()
    local seen = { name = { "2005ku" }, RA = { 344.9 }, DEC = { 0.5 }, PKMJD = { 53700 }, z = { 0.044 } }
    local undated = { name = { "SDSS10805" }, ra = { -15.1 }, dec = { 0.5 }, z = { 0.0441 } }
    support.fails(function() model(seen, undated) end, "SDSS10805", "2005ku")
    assert.equal(0.0441, vela.table(seen):join(vela.table(undated), "name", { suffix = "_b" }):row(1).z_b)
    assert.truthy(model(seen, list.merged(undated, { name = { "2009aa" } })))
    assert.truthy(model(seen, list.merged(seen, { name = { "b" }, PKMJD = { 54700 } })))
    assert.truthy(model(seen, list.merged(seen, { RA = { 10 }, z = { 0.5 } })))
    support.fails(function() model(seen, list.merged(seen, { PKMJD = { 2453700.5 } })) end, "would count twice")
    assert.equal(1, #catalogue.rows { { CID = "7876", RA = 19 }, { CID = "2005ir", RA = 19 }, {} }:without "2005ir")
  end)

  it("refuses a join in which two spellings could be meant", function()
    local two = vela.table { name = { "2016coj", "SN2016coj" }, n = { 1, 2 } }
    assert.equal(2, vela.table { name = { "SN2016coj" } }:join(two, "name"):row(1).n)
    support.fails(function() vela.table { name = { "AT2016coj" } }:join(two, "name") end, "rows 1 and 2")
  end)

  it("suggests a host's misspelt supernova, if that is at the host's distance", function()
    local rows = { { CID = "2013aa", zHD = 0.0033 }, { CID = "2017cbv", zHD = 0.0033 }, { CID = "2013ab", zHD = 0.1 } }
    support.fails(function() catalogue.reduce(rows, { hosts = hosts("2013aa,2017cvb", 30.5) }) end, 'mean "2017cbv"')
    local sne = catalogue.reduce(rows, { hosts = hosts("SN 2013aa SN 2013ac", 30.5) })
    assert.matches("not in the catalogue: SN2013ac", catalogue.notes(sne))
  end)

  it("suggests the same name as if each were tried alone", function()
    math.randomseed(3)
    local function word() return (("x"):rep(math.random(7)):gsub(".", function() return math.random(3) end)) end
    for _ = 1, 200 do
      local wanted, known, least = word(), list.map(list.numbers(12), word), math.huge
      for _, each in ipairs(known) do least = math.min(least, (select(2, check.nearest(wanted, { each })))) end
      assert.equal(least, select(2, check.nearest(wanted, known)))
    end
    assert.same({ "sitting", 3 }, { check.nearest("kitten", { "sitting" }) })
  end)
end)
