-- Table 3 of Wojtak & Hjorth, "Consistent extinction model ...": what each part of the new dust model does for the
-- fit of the calibrators. The paper's row for gamma alone is not reproduced; the last rows show how ill-conditioned
-- it is with the covariance as published.
local vela = require "vela"
local paper = require "lib.extinction"

local variants = {
  { "4.3, 0.4, 3.44", { R_B = 4.3, sigma_R_B = 0.4, gamma = 3.44 }, bic = "-11.0", H0 = "70.1" },
  { "4.3, 0.4, P23", { R_B = 4.3, sigma_R_B = 0.4 }, bic = "-4.5", H0 = "71.3" },
  { "4.3, P23, 3.44", { R_B = 4.3, gamma = 3.44 }, bic = "-3.2", H0 = "70.0" },
  { "P23, P23, 3.44", { gamma = 3.44 }, bic = "8.4", H0 = "72.8" },
  { "P23, P23, P23", {}, bic = "0", H0 = "73.0" },
  { "P23, P23, 3", { gamma = 3 }, bic = "", H0 = "" },
  { "P23, P23, 4", { gamma = 4 }, bic = "", H0 = "" },
  { "P23, P23, 6", { gamma = 6 }, bic = "", H0 = "" },
  { "P23, 0.4, 3.44", { sigma_R_B = 0.4, gamma = 3.44 }, bic = "", H0 = "" },
}

local function fits_with(dust)
  return paper.both(function(ladder) return paper.fit(paper.with_dust(paper.calibrators(ladder), dust)) end)
end

local results, baseline = paper.comparison "Table 3 (R_B, σ_R, γ)", fits_with(vela.dust.P23)
for _, variant in ipairs(variants) do
  local fits = fits_with(vela.dust.P23:with(variant[2]))
  results:add(variant[1] .. ": ΔBIC", variant.bic, fits, function(fit, i)
    return ("%.1f"):format(fit.bic - baseline[i].bic)
  end)
  results:add("  H0 by eq. 8", variant.H0, fits, function(fit) return ("%.2f"):format(paper.H0_of(fit.M_B)) end)
end
print(results)
