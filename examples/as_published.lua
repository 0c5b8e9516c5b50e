-- Tables 1 to 3 of Wojtak & Hjorth, "Stretch to stretch, dust to dust", and the checks in its text, almost to their
-- printed digits. That takes three choices that the paper does not state. They are INFERRED from its results, and the
-- authors have not confirmed them. The other examples keep to the paper's text.
--   vela as_published.lua [ESS]      an ESS of 1000 is quicker, and leaves H0 uncertain by about 0.03
local vela = require "vela"
local Report = require "lib.two_population_report"

local paper = require("lib.two_population").reading {
  -- 1. The peculiar velocity in km/s, where the text has 250.
  sigma_v = 200,
  -- 2. The upper bounds of three priors, where vela's defaults have 8, 2 and 0.3.
  most = { R_B = 6, sigma_R_B = 1.5, cal_tau = 0.2 },
  -- 3. The calibrators' cut in colour acts on light curves, before they are merged into supernovae.
  light_curves = vela.data.pantheon_plus():where(function(row)
    return row.IS_CALIBRATOR == 0 or math.abs(row.c) < 0.15
  end),
}

print [[
Three choices here are inferred from the paper's results; it does not state them:
  1. sigma_v = 200 km/s, where its text has 250.
  2. R_B < 6, sigma_R_B < 1.5, and tau < 0.2 for model B's calibrators.
  3. The calibrators' light curves are cut at |c| < 0.15 before they are merged.
As in the paper, an error is half the range from 16 to 84 %, and a limit is at 68 %.
]]

local report = Report.new(paper, { ess = tonumber(arg[1] or 8000) })
report:tables()
report:populations()
report:calibrators()
report:H0()
