-- The figures come from an independent implementation in Python, which reproduces the paper's tables.
local ladders = require "support.ladder"
local marks = require "vela.base.marks"
local support = require "support"
local vela = require "vela"

local P23, milky_way = vela.dust.P23, ladders.MILKY_WAY
local OPTIONS = { cosmology = ladders.SERIES, indefinite = "allow" }

local DUST = { {}, { R_B = 4.3, sigma_R_B = 0.4, gamma = 3.44 }, { R_B = 4.3, sigma_R_B = 0.4 },
  { R_B = 4.3, gamma = 3.44 }, { gamma = 3.44 } }
-- For each of those: the calibrators' M_B, χ² and ΔBIC, then the joint H0 and χ².
local RELEASED = {
  { -19.249, 57.13, 0, 73.45, 300.19 },
  { -19.335, 49.22, -10.8, 70.66, 285.54, indefinite = true },
  { -19.299, 53.74, -5.5, 71.83, 288.77, indefinite = true },
  { -19.343, 46.53, -3.1, 70.31, 292.66 },
  { -19.277, 56.05, -1.2, 72.37, 299.65, indefinite = true },
}
local REPAIRED = {
  { -19.248, 55.93, 0, 73.43, 295.45 },
  { -19.333, 53.26, -9.0, 70.67, 294.31 },
  { -19.296, 57.21, -2.7, 71.87, 297.68 },
  { -19.342, 43.58, -5.3, 70.34, 283.52 },
  { -19.275, 51.38, -3.3, 72.57, 290.80 },
}

local cached
local function released()
  cached = cached or vela.data.pantheon_plus():ladder()
  return cached
end

local function assert_table(ladder, reference)
  local baseline = vela.ladder.fit(ladders.calibrators(ladder)).bic
  for i, expected in ipairs(reference) do
    local data = ladders.with_dust(ladder, P23:with(DUST[i]))
    local alone = vela.ladder.fit(ladders.calibrators(data), OPTIONS)
    support.near(expected[1], alone.M_B, 0.002, "M_B")
    support.near(expected[2], alone.chi2, 0.15, "χ²")
    support.near(expected[3], alone.bic - baseline, 0.15, "ΔBIC")
    local model = vela.model { vela.likelihood.ladder { data = data, cosmology = ladders.SERIES, indefinite = "allow",
      M_B = vela.parameter("M_B", vela.prior.uniform(-21, -18)),
      H0 = vela.parameter("H0", vela.prior.uniform(50, 100)) } }
    local best, joint = model:optimize(), vela.ladder.fit(data, OPTIONS)
    for _, found in ipairs { { best.values.H0, best.chi2 }, { joint.H0, joint.chi2 } } do
      support.near(expected[4], found[1], 0.05, "H0")
      support.near(expected[5], found[2], 0.15, "joint χ²")
    end
    assert.are.same({ expected.indefinite and marks.INVALID }, model.marks)
  end
end

-- False alarms: by the scatter over ten seeds, about 1e-3 for the control tests. Nothing else here is random.
describe("the Pantheon+ ladder", function()
  support.with_data("gives the reference table as released", function() assert_table(released(), RELEASED) end)

  support.with_data("gives the reference table once repaired", function()
    assert_table(released():repair_siblings(), REPAIRED)
  end)

  support.with_data("gives the reference errors and tensions", function()
    local before = vela.ladder.fit(released(), OPTIONS)
    local after = vela.ladder.fit(ladders.with_dust(released(), milky_way), OPTIONS)
    support.near(1.05, before.H0_error, 0.01)
    support.near(0.98, after.H0_error, 0.01)
    support.near(5.2, vela.tension(before), 0.05)
  end)

  support.with_data("is refused with the new dust model, for the siblings of N3147", function()
    support.fails(function() vela.ladder.fit(ladders.with_dust(released(), milky_way)) end,
      "2 combinations of 1997bq, 2008fv_comb, 2021hpr.", ":repair_siblings()")
  end)

  support.with_data("carries P23 and no other dust model", function()
    support.fails(function() vela.dust.replace(released(), { from = milky_way, to = P23 }) end,
      "which is vela.dust.P23")
  end)

  support.with_data("has floors that are 0.84 of P23's scatter in the median calibrator", function()
    local ratios = ladders.calibrators(released()):with {
      ratio = function(row) return row.biasCor_m_b_COVADD ^ 0.5 / P23:floor(row.c, row.HOST_LOGMASS or "low") end }
    support.near(0.84, ratios:column("ratio"):median(), 0.01)
  end)

  support.with_data("gives the reference control tests #slow", function()
    local function massive(row) return (row.HOST_LOGMASS or 0) > 10 end
    local function red(row) return massive(row) and row.c > 0 end
    for _, case in ipairs { { P23, massive, 27, 2.0 }, { P23, red, 12, 2.3 }, { milky_way, massive, 27, 0.85 },
      { milky_way, red, 12, 1.4 } } do
      local ladder = ladders.with_dust(released():repair_siblings(), case[1])
      local test = vela.ladder.control_test(ladder, { where = case[2], draws = 100000 })
      assert.are.same({ case[3], 42 }, { #test.names, test.pool })
      support.near(case[4], test.significance, 0.15)
    end
  end)
end)
