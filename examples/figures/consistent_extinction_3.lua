-- Figure 3 of Wojtak & Hjorth, "Consistent extinction model ...": H0 from the calibrators in massive hosts, and from
-- the red ones among them, against random subsamples, under the P23 dust model.
local paper = require "lib.extinction"

require("lib.extinction_figures").control_tests(paper.repaired):save "consistent_extinction_3.png"
