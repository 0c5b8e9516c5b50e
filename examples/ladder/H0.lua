-- H0 from the distance ladder, with Milky Way-like dust in the calibrators' hosts.
-- Wojtak & Hjorth, "Consistent extinction model ...", section 4.3.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local milky_way = vela.dust.P23:with { R_B = 4.3, sigma_R_B = 0.4, gamma = 3.44 }
local ladder = vela.data.pantheon_plus():ladder():repair_siblings()
ladder = vela.dust.replace(ladder, { from = vela.dust.P23, to = milky_way })

local model = vela.model {
  vela.likelihood.ladder {
    data = ladder,
    M_B = parameter("M_B", uniform(-21, -18)),
    H0 = parameter("H0", uniform(50, 100)),
    cosmology = vela.cosmology.kinematic { q0 = -0.51, j0 = 1 },
  },
}
local fit = model:sample()
print(fit)
print(("\nχ² = %.1f for %d rows"):format(model:optimize().chi2, #ladder))
if not require("lib.beside").is_blinded then
  print(("H0 is %.1fσ from Planck's"):format(vela.tension(fit)))
  print "The paper, with the covariance as released: H0 = 70.5 ± 1.0, χ² = 285.5, and 2.8σ"
end
