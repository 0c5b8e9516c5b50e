local aliases = require "vela.sn.data.aliases"
local catalogue = require "support.catalogue"
local support = require "support"
local vela = require "vela"

local function load()
  local sne = catalogue.supernovae(vela.data.pantheon_plus())
  return sne, sne:where(function(sn) return sn.calibrator end),
    sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
end

local function percentages(sne)
  local scatter = sne:audit().scatter
  return ("%.0f %.0f %.0f"):format(100 * scatter.mB, 100 * scatter.x1, 100 * scatter.c)
end

local OUTLIERS = { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }

describe("Pantheon+", function()
  support.with_data("has the samples of Wojtak & Hjorth", function()
    local sne, calibrators, flow = load()
    assert.same({ 1701, 1533, 541, 536, 42 }, { #vela.data.pantheon_plus(), #sne, #flow, #flow:without(OUTLIERS),
      #calibrators })
    assert.equal(4, #calibrators:where(function(sn) return sn.x1 < -0.8 end))
    assert.equal(37, #require("vela.base.list").keys(require("vela.base.list").positions(calibrators:column "host")))
    assert.same({ "N1559", 10.635, 7 }, { catalogue.find(sne, "2005df").host, sne.meta.zero_point,
      sne.meta.placeholders.log_mass })
  end)

  -- From SciPy's Nelder–Mead, with three starts a supernova.
  support.with_data("has the extra scatter that an independent reduction finds", function()
    local _, calibrators, flow = load()
    assert.same({ "12 90 13", "16 93 10" }, { percentages(calibrators), percentages(flow) })
  end)

  support.with_data("finds a supernova by either name, however the rows were cut", function()
    local sne = load()
    assert.equal(10, #sne:audit().aliases)
    assert.equal(1531, #sne:without { "2005df_ANU", "7876" })
    local rows = vela.data.pantheon_plus():where(function(row) return row.CID == "7876" end)
    assert.same({ "2005ir" }, aliases.names(rows):list())
    assert.equal(0, #catalogue.supernovae(rows):without { "7876", "2011fe" })
  end)

  support.with_data("is audited, as rows or as any cut of its supernovae", function()
    local _, calibrators, flow = load()
    assert.same({ 15, 5 }, { #vela.data.pantheon_plus():audit().repaired, #flow:audit().repaired })
    assert.equal(47, #flow:without(OUTLIERS):audit().placeholder_mass:where(function(sn) return sn.log_mass == 7 end))
    local audit = calibrators:audit()
    assert.same({ "2021pit" }, catalogue.names(audit.missing_mass))
    assert.same({ "2005df", "2005df", "N1448", "N1448", "N3147", "N3147", "N3147" },
      audit.mass_conflicts:where(function(entry) return entry.straddles end):column("of"):list())
  end)

  support.with_data("has Cepheid distances that agree with the published hosts", function()
    local _, calibrators = load()
    local hosts = vela.data.cepheid_hosts()
    local row_of = require("vela.base.list").positions(hosts:column "host")
    for i = 1, #calibrators do
      local sn = calibrators:row(i)
      support.near(sn.CEPH_DIST, hosts:row(row_of[sn.host]).mu, 0.002, sn.name)
    end
  end)
end)
