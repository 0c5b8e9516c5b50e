-- How the two populations differ: section 4.1 of Wojtak & Hjorth, "Stretch to stretch, dust to dust".
local vela = require "vela"
local beside = require "lib.beside"
local paper = require "lib.two_population"
local statistics = require "lib.statistics"
local uniform, f_old, old, young = vela.prior.uniform, paper.f_old, paper.old, paper.young

local function model(first, second, derived)
  return paper.model { populations = { mixture = { { f_old, first }, { 1 - f_old, second } } }, derived = derived }
end

local own_old = old:with("old", { alpha = uniform(0, 0.5), beta = uniform(0, 6) })
local own_young = young:with("young", { alpha = uniform(0, 0.5), beta = uniform(0, 6) })
local slopes = model(own_old, own_young, { ["Δ alpha"] = own_young.alpha - own_old.alpha,
  ["Δ beta"] = own_young.beta - own_old.beta })
print(("A slope for each population\n%s\n"):format(vela.tabulate { { "vela", slopes:sample() },
  { "paper", { ["Δ alpha"] = "consistent with 0", ["Δ beta"] = "consistent with 0" } },
  names = { "old.alpha", "young.alpha", "Δ alpha", "old.beta", "young.beta", "Δ beta" } }))

local function sigma(chi2) return ("%.1fσ"):format(vela.significance(chi2, 2).sigma) end
local apart = model(old, young, { dM = young.M_B - old.M_B, dR = young.R_B - old.R_B })
local fit = apart:sample()
local tied = model(old, young:with("young", { M_B = old.M_B, R_B = old.R_B }))
local gain = 2 * (apart:optimize().log_likelihood - tied:optimize().log_likelihood)
beside.rows("Young less old", {
  { "M_B", beside.measure(fit, "dM"), "about 0.04" },
  { "R_B", beside.measure(fit, "dR"), "about 1" },
  { "both, by the draws' covariance", sigma(statistics.distance(fit:draws "dM", fit:draws "dR")), "4σ" },
  { "both, by the likelihood ratio", sigma(gain), "" },
}, fit)
