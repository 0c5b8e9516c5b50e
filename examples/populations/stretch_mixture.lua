-- Do the calibrators belong to the high-stretch peak? Section 3.2 of Wojtak & Hjorth, "Stretch to stretch,
-- dust to dust": two Gaussians fitted to all supernovae of the calibrators' volume, and a KS test.
local vela = require "vela"
local beside = require "lib.beside"
local paper = require "lib.two_population"
local statistics = require "lib.statistics"
local stretch = require "lib.stretch_peaks"

local reach = paper.calibrators:column "z":max()
local volume = paper.supernovae:where(function(sn) return sn.z <= reach end)
local best, published = stretch.mode(volume), { mean = 0.23, sigma = 0.56 }
local young = { mean = best.high, sigma = best.high_sigma }
local loss = 2 * (best.log_likelihood - stretch.mode(volume, published).log_likelihood)
local slow = paper.calibrators:where(function(sn) return sn.x1 >= -0.8 end)

local function test(calibrators, peak)
  local p = statistics.kolmogorov_smirnov(calibrators:column "x1", function(x1)
    return vela.normal_cdf((x1 - peak.mean) / peak.sigma)
  end)
  return ("%.3f"):format(p)
end

beside.rows(("The young peak of the %d supernovae at z ≤ %.4f"):format(#volume, reach), {
  { "mean", ("%.2f ± %.2f"):format(young.mean, best.errors.high), "0.23" },
  { "dispersion", ("%.2f ± %.2f"):format(young.sigma, best.errors.high_sigma), "0.56" },
  { "2 Δln L, with the paper's mean and dispersion", ("%.1f"):format(loss), "" },
  { "KS p, all calibrators", test(paper.calibrators, young), "0.024" },
  { "  against the paper's peak", test(paper.calibrators, published), "0.024" },
  { "KS p, without x1 < -0.8", test(slow, young), "0.25" },
  { "  against the paper's peak", test(slow, published), "0.25" },
}, volume)
