local aliases = require "vela.sn.data.aliases"
local catalogue = require "support.catalogue"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local who = require "vela.sn.data.who"

local ARCSECOND = 1 / 3600

local function names(changes) return aliases.names(catalogue.rows(changes)):list() end

-- The haversine formula, in arcseconds.
local function separation(ra1, dec1, ra2, dec2)
  local h = math.sin(math.rad(dec1 - dec2) / 2) ^ 2
    + math.cos(math.rad(dec1)) * math.cos(math.rad(dec2)) * math.sin(math.rad(ra1 - ra2) / 2) ^ 2
  return math.deg(2 * math.asin(math.sqrt(h))) * 3600
end

describe("aliases", function()
  it("joins two names at one place and date, under the IAU-style one", function()
    assert.same({ "2005ir", "2005ir" }, names { { CID = "7876", RA = 19 }, { CID = "2005ir", RA = 19, PKMJD = 55002 } })
    assert.same({ "b", "b" }, names { { CID = "b", RA = 19 }, { CID = "a", RA = 19 + ARCSECOND } })
  end)

  it("keeps apart siblings, neighbours, and supernovae at other redshifts", function()
    for _, other in ipairs { { RA = 19, PKMJD = 55400 }, { RA = 19 + 20 * ARCSECOND }, { RA = 19, zHD = 0.05 } } do
      assert.same({ "sn1", "sn2" }, names { { RA = 19 }, other })
    end
  end)

  it("matches across RA = 0 and the pole", function()
    assert.same({ "sn1", "sn1" }, names { { RA = 360 - ARCSECOND }, { RA = ARCSECOND } })
    assert.same({ "sn1", "sn1" }, names { { RA = 0, DEC = 90 - ARCSECOND }, { RA = 180, DEC = 90 - ARCSECOND } })
  end)

  it("takes no missing-value code for a position or a date", function()
    for _, same in ipairs { { RA = -999, DEC = -999 }, { RA = 0, DEC = 0 }, { RA = -9, DEC = -9 },
      { RA = 1, PKMJD = -9 } } do
      assert.same({ "sn1", "sn2" }, names { same, same })
    end
    assert.same({ "sn1", "sn1" }, names { { RA = 20, DEC = -9 }, { RA = 20, DEC = -9 } })
  end)

  it("takes a position that dozens share for a field centre, and says so", function()
    local rows = {}
    for i = 1, 100 do rows[i] = { RA = 52.5 } end
    local sne = catalogue.reduce(rows)
    assert.equal(100, #sne)
    assert.matches("100 rows share their position", catalogue.notes(sne))
  end)

  it("still joins two names just beside such a position", function()
    local rows = { { RA = 52.5 + 15 * ARCSECOND }, { RA = 52.5 + 16 * ARCSECOND } }
    for i = 3, 42 do rows[i] = { RA = 52.5 } end
    assert.same({ "sn1", "sn1", "sn3", "sn4" }, { table.unpack(names(rows), 1, 4) })
  end)

  it("lets the position decide between rows of one name, and the date or the redshift only without it", function()
    local function pair(first, second)
      return names { list.merged(first, { CID = "7" }), list.merged(second, { CID = "7" }) }
    end
    assert.same({ "7", "7" }, pair({ RA = 19 }, { RA = 19, PKMJD = 5000.5 }))
    assert.same({ "7/1", "7/2" }, pair({ RA = 19 }, { RA = 20 }))
    assert.same({ "7", "7" }, pair({ RA = -999 }, { RA = 20, PKMJD = 2455001 }))
    assert.same({ "7/1", "7/2" }, pair({ RA = -999 }, { RA = 20, PKMJD = 55100 }))
  end)

  it("can be turned off, as positions in hours need", function()
    support.fails(function() catalogue.reduce { { RA = "12:30:00" } } end, "RA holds text", "aliases = false")
    assert.equal(1, #catalogue.reduce({ { RA = "12:30:00" } }, { aliases = false }))
    assert.equal(2, #catalogue.reduce({ { RA = 19 }, { RA = 19 } }, { aliases = false }))
  end)

  it("tells apart supernovae that only share a name", function()
    assert.same({ "7/3", "7/1", "7/3", "7/2" },
      names { { CID = "7" }, { CID = "7", RA = -999, PKMJD = 53000 }, { CID = "7" }, { CID = "7/2" } })
    assert.same({ "7/1", "7/2" }, names { { CID = "7" }, { CID = "7", RA = -999, zHD = 0.6, PKMJD = -9 } })
    assert.same({ "7/1", "SN7/2" }, names { { CID = "7" }, { CID = "SN7", RA = 130 } })
  end)

  it("finds the links that comparing all pairs finds", function()
    for seed = 1, 20 do
      local draw, ra, dec, peak, z, expected = random.new(seed, 0), {}, {}, {}, {}, {}
      local centre = { 360 * draw:uniform(), 170 * draw:uniform() - 85 }
      local function root(i) return expected[i] and root(expected[i]) or i end
      for i = 1, 120 do
        ra[i] = centre[1] + 80 * ARCSECOND * draw:uniform() / math.cos(math.rad(centre[2]))
        dec[i], peak[i], z[i] = centre[2] + 80 * ARCSECOND * draw:uniform(), 15 * draw:uniform(), 0.01 * draw:uniform()
        for j = 1, i - 1 do
          local a, b = root(i), root(j)
          if a ~= b and separation(ra[i], dec[i], ra[j], dec[j]) <= 5 and math.abs(peak[i] - peak[j]) <= 5
            and math.abs(z[i] - z[j]) <= 0.005 then
            expected[math.max(a, b)] = math.min(a, b)
          end
        end
      end
      assert.truthy(next(expected))
      local firsts = who.match({ count = 120, from = {}, ra = ra, dec = dec, peak = peak, z = z }, {}, true)
      assert.same(list.generate(120, root), firsts)
    end
  end)
end)
