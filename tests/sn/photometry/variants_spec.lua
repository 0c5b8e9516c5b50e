local Salt = require "vela.sn.photometry.salt"
local list = require "vela.base.list"
local mocks = require "support.photometry"
local support = require "support"
local vela = require "vela"

local TRUTHS = mocks.truths(3):with { z = 0.15 }

describe("a variant", function()
  require("support.tables").quietly()

  local function assert_shifts(variant, changed_points, changed_options, changed_model)
    local fits = mocks.fit(mocks.exact(TRUTHS), {}, { variants = { own = list.merged(variant, { weight = 0.5 }) } })
    local changed = mocks.fit(changed_points or mocks.exact(TRUTHS), changed_options, { model = changed_model })
    assert.is_true(fits["d_c.own"]:map(math.abs):min() > 1e-4)
    for _, name in ipairs(mocks.MEASURED) do
      support.near(0, (fits["d_" .. name .. ".own"] - (changed[name] - fits[name]) / 2):map(math.abs):max(), 2e-5, name)
    end
  end

  it("of a zero point shifts as fainter fluxes do", function()
    local points = mocks.exact(TRUTHS)
    local scale = points.BAND:map(function(band) return band == "g" and 10 ^ -0.008 or 1 end)
    assert_shifts({ zero_point = { g = 0.02 } },
      points:with { FLUXCAL = points.FLUXCAL * scale, FLUXCALERR = points.FLUXCALERR * scale })
  end)

  it("of a wavelength shifts as a redder filter does", function()
    local g = mocks.filters.g
    assert_shifts({ wavelength = { g = 50 } }, nil,
      { filters = list.merged(mocks.filters, { g = g:with { wavelength = g.wavelength + 50 } }) })
  end)

  it("of the Milky Way shifts as less dust does", function() assert_shifts({ mwebv = 0.8 }, nil, { mwebv = 0.04 }) end)

  it("of the surface shifts as a fit with it does", function()
    local other = Salt._new(list.merged(mocks.model._parts, { law = { 2800, 7000, 0.3 } }))
    assert_shifts({ model = other }, nil, {}, other)
  end)

  it("may act on one survey, and follows its rows through the merging", function()
    local points = mocks.exact(TRUTHS)
    local function merged(second, variants)
      local surveys = { mocks.read(points, { survey = "A" }), mocks.read(second, { survey = "B", floor = 0.1 }) }
      return vela.data.photometry(surveys)
        :fit { model = mocks.model, variants = variants }:with { zCMB = 0.15 }:supernovae()
    end
    local sne = merged(points, { own = { survey = "B", zero_point = { g = 0.005 } } })
    local scale = points.BAND:map(function(band) return band == "g" and 10 ^ -0.002 or 1 end)
    local changed = merged(points:with { FLUXCAL = points.FLUXCAL * scale, FLUXCALERR = points.FLUXCALERR * scale })
    assert.equal(3, #sne)
    for _, name in ipairs { "mB", "c" } do
      support.near(1, ((changed[name] - sne[name]) / sne["d_" .. name .. ".own"]):mean(), 0.05, name)
    end
  end)

  it("tells apart the surveys of one table", function()
    local points = mocks.exact(TRUTHS):with { IDSURVEY = function(p) return p.name == "sn2" and 5 or 7 end }
    local shifts = mocks.fit(points, {}, { variants = { own = { survey = 5, zero_point = { g = 0.01 } } } })["d_c.own"]
    assert.is_true(shifts[1] == 0 and shifts[2] > 0.001 and shifts[3] == 0)
  end)

  -- The trend, left in, pulls it by over five errors. False alarms: under 1e-4.
  it("that only rescales colour is not measured by a population", function()
    local fits = mocks.mock(mocks.truths(400, support.seed(3)), support.seed(4)):fit { model = mocks.model }
    fits = fits:with { zCMB = fits.zHEL }:with_systematics { scale = { c = 0.02 * vela.column "c" } }
    local function pull(sne)
      local population = vela.population("all",
        { tau = 0.01, R_B = 3, sigma_R_B = 0.1, sigma_c_int = vela.prior.uniform(0, 0.3) })
      return vela.model { vela.likelihood.hubble_flow { data = sne, H0 = 70, population = population, plain = true,
        systematics = true } }:optimize().values["systematics.scale"]
    end
    support.near(0, pull(fits:supernovae()), 1.5)
    assert.is_true(pull(fits:drop "FIT_PROBLEM":supernovae()) < -5)
  end)

  it("is refused if it is mistaken", function()
    for message, variant in pairs { ["changes nothing"] = { weight = 1 }, ['"G"'] = { zero_point = { G = 0.01 } },
      ["goes by band"] = { zero_point = 0.01 }, ["at most 1"] = { zero_point = { g = 27.5 } },
      ["survey of"] = { survey = "DES", mwebv = 0.9 }, ["zero_point"] = { zeropoint = {} } } do
      support.fails(function() mocks.fit(mocks.exact(TRUTHS), {}, { variants = { own = variant } }) end, message)
    end
    local bare = list.merged(mocks.model._parts)
    bare.variants = nil
    support.fails(function() mocks.fit(mocks.exact(TRUTHS), {}, { model = Salt._new(bare), systematics = true }) end,
      "has none")
  end)
end)

-- False alarms: under 1e-4. The stand-in is drawn with H0 = 70 and w = −1, and each tolerance is three of its errors.
describe("the examples, on mock photometry,", function()
  local function printed(name)
    local text = require("support.examples").run(name, { simulated = true }).out
    assert.matches("SIMULATED", text)
    return text
  end

  it("find the true H0 #slow", function()
    support.near(70, support.number_after("\nH0 +", printed "light_curves/h0.lua"), 3.6)
  end)

  it("find the true w0 #long", function()
    support.near(-1, support.number_after("\nw0 +", printed "light_curves/dark_energy.lua"), 0.3)
  end)
end)
