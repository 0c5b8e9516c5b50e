-- Figure 4 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": H0 in model B, with the reddening and scatter of
-- the calibrators (cal) and of the Hubble flow's young population.
local paper = require "lib.two_population"

paper.model { cal = paper.B() }:sample { ess = 4000 }
  :corner { "H0", "young.tau", "cal.tau", "young.sigma_M_B", "cal.sigma_M_B" }
  :save "two_population_4.png"
