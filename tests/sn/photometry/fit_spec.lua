local exact = require "support.exact"
local list = require "vela.base.list"
local mocks = require "support.photometry"
local plots = require "support.plots"
local posteriors = require "support.posteriors"
local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local ONE = mocks.truths(1):with { z = 0.1, mB = 16, x1 = 0.5, c = 0.1, PKMJD = 60000.5 }

-- A SALT3 folder whose templates are linear in phase and in wavelength, so that interpolation is exact.
local function first(phase, wave) return 1 + phase / 100 - wave / 20000 end
local function second(phase) return phase / 500 end
local function surface(changes)
  local function grid(value_at)
    return table.concat(list.generate(15 * 8, function(i)
      local phase, wave = (i - 1) // 8 * 5 - 20, 2000 + (i - 1) % 8 * 1000
      return ("%d %d %.12f\n"):format(phase, wave, value_at(phase, wave))
    end))
  end
  local folder, none = support.folder(), grid(function() return 0 end)
  for name, text in pairs(list.merged({
    ["SALT3.INFO"] = "RESTLAMBDA_RANGE: 2800 8000\nCOLORLAW_VERSION: 1\nCOLORCOR_PARAMS: 2800 8000 1 -0.2\n",
    ["salt3_template_0.dat"] = grid(first), ["salt3_template_1.dat.gz"] = tables.gzip(grid(second)),
    ["salt3_lc_variance_0.dat"] = none, ["salt3_lc_covariance_01.dat"] = none, ["salt3_lc_variance_1.dat"] = none,
    ["salt3_color_dispersion.dat"] = "2000 0.02\n9000 0.02\n" }, changes)) do
    support.write(folder .. "/" .. name, text)
  end
  return folder
end

describe("the model of a light curve", function()
  tables.quietly()

  it("is the integral of its spectrum through the filter", function()
    local model, stream = vela.salt(surface()), require("vela.core.random").new(support.seed(1))
    local filters = { V = vela.table { a = { 4800, 6200 }, b = { 1, 1 } } }
    for _ = 1, 20 do
      local z, phase = 0.3 * stream:uniform(), 50 * stream:uniform() - 10
      local x1, c = stream:normal(), stream:uniform() - 0.3
      local function photons(wave)
        local u = (wave / (1 + z) - 4302.57) / 1125.98
        return (first(phase, wave / (1 + z)) + x1 * second(phase)) * 10 ^ (0.4 * c * (1.2 * u - 0.2 * u * u)) * wave
      end
      local expected = 1e-12 * 10 ^ (0.4 * (27.5 - 0.27)) * 1e-4 / (1 + z) * exact.integrate(photons, 4800, 6200, 4)
        / (0.10884806 * math.log(6200 / 4800))
      local point = vela.table { time = { phase * (1 + z) }, band = { "V" }, mag = { 20 }, mag_err = { 1 } }
      local found = vela.data.photometry(point, { z = z, mwebv = 0, filters = filters })
        :points(vela.table { PKMJD = { 0 }, x0 = { 1e-4 }, x1 = { x1 }, c = { c } }, { model = model })
      support.near(1, found.MODEL[1] / expected, 1e-5)
      support.near(1 - math.exp(-0.02), found.MODEL_ERR[1] / expected, 1e-6)
    end
  end)

  it("refuses a surface that is not whole", function()
    for message, changes in pairs {
      ["regular grid"] = { ["salt3_template_0.dat"] = "0 2000 1\n0 3000 1\n1 2000 1\n1 3500 1\n" },
      ["different grids"] = { ["salt3_template_0.dat"] = "0 2000 1\n0 3000 1\n1 2000 1\n1 3000 1\n" },
      ["must hold numbers"] = { ["salt3_template_0.dat"] = "0 2000 1\n0 3000 x\n1 2000 1\n1 3000 1\n" },
      ["COLORLAW_VERSION 1"] = { ["SALT3.INFO"] = "COLORLAW_VERSION: 0\n" },
      ["that many coefficients"] = { ["SALT3.INFO"] = "COLORLAW_VERSION: 1\nCOLORCOR_PARAMS: 2800 8000 2 1\n" } } do
      support.fails(function() vela.salt(surface(changes)) end, message)
    end
    support.fails(function() vela.salt(support.folder()) end, "neither SALT2.INFO nor SALT3.INFO")
    support.fails(function() mocks.fit(mocks.exact(ONE), { wavelengths = { 2000, 7000 } }) end, "trained from 2800")
  end)
end)

describe("the fit of a light curve", function()
  tables.quietly()

  it("finds the truth in fluxes without noise, also far into the red", function()
    local truths = mocks.truths(30, support.seed(2))
    truths = truths:with { c = truths.c * 3 + 0.2 }
    local fits = mocks.fit(mocks.exact(truths))
    for _, name in ipairs { "PKMJD", "mB", "x1", "c" } do
      support.near(0, ((fits[name] - truths[name]) / fits[name .. "ERR"]):map(math.abs):max(), 0.01, name)
    end
    assert.same({ 0, 26 }, { fits.FIT_PROBLEM:count(), fits.NDOF:max() })
    support.near((60030 - truths.PKMJD[1]) / (1 + truths.z[1]), fits.TRESTMAX[1], 0.01)
  end)

  -- False alarms: under 1e-3.
  it("has standard pulls and χ² on 2000 mocks", function()
    local truths = mocks.truths(2000)
    assert.is_true(support.mostly(function(seed)
      local fits = mocks.mock(truths, support.seed(seed)):fit { model = mocks.model }
      local pulls, count = mocks.pulls(fits, truths)
      return count > 1980 and mocks.are_standard(pulls) and math.abs(fits.FITPROB:mean() - 0.5) < 0.03
    end))
  end)

  it("does not depend on the threads, or on the order of the points", function()
    local points = mocks.mock(mocks.truths(20), 1):points():drop "curve"
    local function fit_on(threads, t)
      return posteriors.with_settings({ threads = threads }, function() return mocks.fit(t):sort "CID".mB end)
    end
    assert.same(fit_on(1, points):list(), fit_on(3, points):list())
    support.near(0, (fit_on(1, points) - fit_on(1, points:sort "FLUXCAL")):map(math.abs):max(), 1e-7)
  end)

  it("heeds the survey's settings", function()
    local points = mocks.exact(ONE)
    local spoilt = points:with { FLUXCAL = function(p) return p.MJD == 60007 and p.BAND == "r" and 0 or p.FLUXCAL end }
    assert.equal(25, mocks.fit(spoilt, { clip = 100 }).NDOF[1])
    assert.equal(16, mocks.fit(points, { skip = { "i" } }).NDOF[1])
    assert.equal(16, mocks.fit(points, { wavelengths = { 3000, 6000 } }).NDOF[1])
    assert.equal(14, mocks.fit(points, { window = { -9, 12 } }).NDOF[1])
    assert.is_true(mocks.fit(points, { floor = 0.2 }).x1ERR[1] > 2 * mocks.fit(points).x1ERR[1])
  end)

  it("keeps the row of one that fails, with the reason, and lets it into no likelihood", function()
    local good = mocks.exact(ONE)
    local function when(test) return good:where(test) end
    local cases = { sound = good, one_band = when(function(p) return p.BAND == "g" end),
      too_few_points = when(function(p) return p.MJD == 60000 end), no_detection = good:with { FLUXCAL = 0.0 },
      no_usable_band = good:with { z = 5.0 }, no_redshift = good:with { z = -9.0 },
      poor_fit = good:with { FLUXCAL = function(p) return p.FLUXCAL * (p.MJD % 2 + 0.5) end } }
    local fits = mocks.fit(list.map(list.keys(cases), function(name) return cases[name]:with { name = name } end))
    for _, row in fits:rows() do assert.equal(row.CID, row.FIT_PROBLEM or "sound") end
    assert.matches("6 have a FIT_PROBLEM", table.concat(fits.meta.history))
    local saved = vela.data.read(fits:with { zCMB = 0.1 }:save(support.folder() .. "/fits.fitres"))
    local sne = saved:supernovae()
    assert.same({ "sound" }, sne.name:list())
    support.near(16, sne.mB[1], 1e-4)
    support.near(fits:where(function(row) return row.CID == "sound" end).mBERR[1] ^ 2, sne.var_mB[1], 1e-9)
    support.fails(function()
      vela.model { vela.likelihood.normal { data = fits:where(function(row) return row.mB ~= nil end),
        value = vela.column "mB", mean = vela.parameter("m", vela.prior.uniform(0, 30)), sigma = 1 } }
    end, "FIT_PROBLEM", "poor_fit")
  end)

  support.with_data("says when a light curve that starts after its peak has two minima", function(data)
    local root = data .. "/pantheon_plus_photometry/"
    local fits = vela.data.photometry(root .. "1_DATA/photometry/Foundation_DJ17",
      { filters = root .. "2_CALIBRATION/SNANA_kcor/kcor_Foundation_v6_1.fits", floor = 0.015 }):fit()
    local doubtful = fits:where(function(row) return row.FIT_PROBLEM == "two_minima" end)
    assert.is_true(#doubtful >= 1 and #doubtful <= 5 and doubtful.TRESTMIN:min() > 0)
  end)

  it("is drawn with a panel for each band", function()
    local photometry = mocks.mock(mocks.truths(2):with { z = 0.2 }, 1)
    local words = plots.words(vela.plot.light_curve(photometry, "sn2", { model = mocks.model }))
    assert.truthy(words.g and words.r and words.i and words.pull)
    support.fails(function() vela.plot.light_curve(photometry, "sn3") end, "sn3")
    support.fails(function() vela.plot.light_curve(photometry) end, "name one")
  end)
end)
