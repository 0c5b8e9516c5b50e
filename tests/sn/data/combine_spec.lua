local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local combine = vela.data.combine
local sample = populations.sample(8):with_meta { zero_point = 10.635 }
local first = sample:head(5):with { z_err = 1e-3 }
  :with_meta { nature = { cuts = { c = { -0.2, 0.15 } }, z_error = "z_err" } }
local second = sample:take { 5, 6, 7, 8 }:with { name = { "SN5", "sn6", "sn7", "sn8" }, field = "X3" }
  :with_systematics { filter = { mB = 0.1 } }

local function pointwise(data)
  return populations.pointwise(populations.flow(data, populations.old, { plain = false }),
    data:has "d_mB.filter" and { systematics = { 1 } } or {})
end

describe("combining catalogues", function()
  it("keeps the first of each supernova, and lists the overlap", function()
    local both = combine { first, second }
    assert.same(sample:column("name"):list(), both:column("name"):list())
    assert.same({ 1, 1, 1, 1, 1, 2, 2, 2 }, both:column("catalogue"):list())
    assert.same({ name = "SN5", catalogue = 2, kept_as = "sn5", kept_from = 1 }, list.merged(both.meta.overlap:row(1)))
    assert.same({ 1, 3, 7 }, { #both.meta.overlap, both:column("field"):count(), #both:without "SN5" })
  end)

  it("keeps supernovae that share a name, a season and a redshift, but not a position", function()
    local function survey(ra)
      return sample:with { ra = function(_, row) return ra + row end, dec = 10, peak = 59000 }
    end
    assert.equal(16, #combine { survey(10), survey(200) })
    assert.equal(8, #combine { survey(10), survey(10):with { peak = 9000 } })
  end)

  it("gives each row the likelihood that it had in its own catalogue, in a mock and a file too", function()
    local both, path = combine { first, second }, support.folder() .. "/both.ecsv"
    both:save(path)
    for _, found in ipairs { pointwise(both), pointwise(vela.data.read(path)) } do
      for row = 1, 8 do
        support.near(row <= 5 and pointwise(first)[row] or pointwise(second)[row - 4], found[row], 2e-4)
      end
    end
    local mock = vela.model { populations.flow(both, populations.old, { plain = false }) }
      :simulate({}, { size = 900 })[1]
    assert.is_true(mock:where(function(sn) return sn.c_max < 1 end):column("c"):max() < 0.15)
    assert.is_true(mock:column("c"):max() > 0.15)
    assert.equal(900, #pointwise(mock))
  end)

  it("keeps namesakes apart", function()
    local both = combine { first, first:head(1):with { z = 0.19 } }
    assert.same({ "sn1/2", 0 }, { both:column "name"[6], #both.meta.overlap })
  end)

  it("refuses zero points that differ or are unknown, and errors that hold different things", function()
    support.fails(function() combine { first, second:with_meta { zero_point = 10.5 } } end, "zero point 10.5")
    support.fails(function() combine { first, populations.sample(2) } end, "zero point of catalogue 2 is not known")
    support.fails(function() combine { first, second:with_meta { nature = { holds = { lensing = true } } } } end,
      "differ in what their errors hold")
    support.fails(function() combine(first) end, "two or more tables")
  end)

  support.with_data("finds Foundation's supernovae in Pantheon+", function(data)
    local function read(path) return vela.data.read(data .. path):supernovae() end
    local pantheon, foundation = vela.data.pantheon_plus():supernovae(), read "/other/Foundation_DR1.FITRES.TEXT"
    local both = combine { pantheon, foundation }
    local by_name = list.positions(list.map(pantheon:column "name", string.lower))
    local namesakes = list.filter(foundation:column "name", function(name) return by_name[name:lower()] end)
    assert.is_true(#namesakes > 150 and #both.meta.overlap >= #namesakes)
    assert.equal(#pantheon + #foundation, #both + #both.meta.overlap)
    support.fails(function() combine { pantheon, read "/other/jla_lcparams.txt" } end, "is not known")
  end)
end)
