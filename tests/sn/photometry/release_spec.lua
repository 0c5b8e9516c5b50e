-- The light curves of Pantheon+, beside the release's own fits and an independent fitter's. That fitter's results are
-- in the folder `reference`, beside the data.
local list = require "vela.base.list"
local mocks = require "support.photometry"
local support = require "support"
local vela = require "vela"

local function reference(data, name) return vela.data.read(("%s/../reference/salt_%s.csv"):format(data, name)) end

local photometry, nominal
local function fitted()
  photometry = photometry or vela.data.photometry "pantheon_plus"
  nominal = nominal or photometry:fit()
  return nominal
end

-- The share of rows in which all of mB, x1 and c are within so many of the release's errors.
local function share_within(errors, theirs, released)
  local ours = fitted()
  return #list.filter(list.numbers(#ours), function(i)
    return not list.find(mocks.MEASURED, function(name)
      return not ours[name][i] or math.abs(ours[name][i] - theirs[name][i]) > errors * released[name .. "ERR"][i]
    end)
  end) / #ours
end

describe("the light curves of Pantheon+", function()
  require("support.tables").quietly()

  support.with_data("have the reference's fluxes and errors, in SALT2 and SALT3", function(data)
    local surfaces = { SALT2 = vela.salt "pantheon_plus", SALT3 = vela.salt "salt3" }
    for i, row in reference(data, "fluxes"):rows() do
      local point = vela.table { MJD = { row.phase * (1 + row.z) }, BAND = { row.band }, FLUXCAL = { 0 },
        FLUXCALERR = { 1 } }
      local found = vela.data.photometry(point, { z = row.z, mwebv = row.ebv,
        dust = row.survey == 106 and "cardelli" or nil,
        filters = data .. "/pantheon_plus_photometry/2_CALIBRATION/SNANA_kcor/" .. row.kcor })
        :points(vela.table { PKMJD = { 0 }, x0 = { row.x0 }, x1 = { row.x1 }, c = { row.c } },
          { model = surfaces[row.surface] })
      support.near(1, found.MODEL[1] / row.flux, 3e-4, "flux " .. i)
      support.near(1, found.MODEL_ERR[1] / row.model_error_in_fit, 3e-4, "error " .. i)
    end
  end)

  support.with_data("have the reference's fits, and the release's within an error", function(data)
    local theirs, ours = reference(data, "fits"), fitted()
    local released = vela.data.pantheon_plus():take((theirs:column "row" + 1):list())
    assert.same(released.CID:list(), ours.CID:list())
    assert.is_true(share_within(0.05, theirs, released) >= 0.99)
    assert.is_true(share_within(1, released, released) >= 0.98)
    for name, expected in pairs { FITCHI2 = theirs.chi2, NDOF = theirs.ndof, PKMJDERR = theirs.cov_t0_t0 ^ 0.5,
      x0ERR = theirs.cov_x0_x0 ^ 0.5, x1ERR = theirs.cov_x1_x1 ^ 0.5, cERR = theirs.cov_c_c ^ 0.5,
      COV_x1_c = theirs.cov_x1_c, COV_x1_x0 = theirs.cov_x0_x1, COV_c_x0 = theirs.cov_x0_c,
      COV_PKMJD_x0 = theirs.cov_t0_x0, COV_PKMJD_x1 = theirs.cov_t0_x1, COV_PKMJD_c = theirs.cov_t0_c } do
      support.near(0, (ours[name] / expected - 1):map(math.abs):quantile(0.9), 0.01, name)
    end
  end)

  support.with_data("take a user's settings for one survey #slow", function()
    local changed = vela.data.photometry("pantheon_plus", { surveys = { [10] = { window = { -10, 30 } } } }):fit()
    local function part(fits, is_DES) return fits:where(function(row) return (row.IDSURVEY == 10) == is_DES end) end
    assert.same(part(fitted(), false).mB:list(), part(changed, false).mB:list())
    assert.is_true(part(fitted(), true).TRESTMAX:quantile(0.5) > 50 and part(changed, true).TRESTMAX:quantile(0.5) < 30)
  end)

  support.with_data("shift as the reference's do under each variant #slow", function(data)
    fitted()
    local ours, theirs = photometry:fit { systematics = true }, reference(data, "systematics")
    for _, variant in ipairs(list.distinct(theirs.variant:list())) do
      local own = theirs:where(function(row) return row.variant == variant end)
      -- In errors, and for the three together: dust hardly moves x1, so those shifts alone are rounding.
      local missed, whole = 0, 0
      for _, name in ipairs(mocks.MEASURED) do
        local expected = own["d" .. name] * own.weight / ours[name .. "ERR"]
        local found = ours[("d_%s.%s"):format(name, variant:gsub("cal_", "calibration."))] / ours[name .. "ERR"]
        missed, whole = missed + ((found - expected) ^ 2):sum(), whole + (expected ^ 2):sum()
      end
      support.near(0, math.sqrt(missed / whole), 0.05, variant)
    end
  end)

  -- False alarms: under 1e-3.
  support.with_data("give mocks with standard pulls, at their real dates and errors #slow", function()
    local truths = fitted():select("PKMJD", "mB", "x1", "c")
    truths = truths:take(list.join(list.numbers(#truths), list.numbers(#truths)))
    assert.is_true(support.mostly(function(seed)
      local mock = vela.data.photometry { photometry, photometry }:simulate(truths, { seed = support.seed(seed) })
      local pulls, count = mocks.pulls(mock:fit(), truths)
      return count > 2600 and mocks.are_standard(pulls)
    end))
  end)
end)
