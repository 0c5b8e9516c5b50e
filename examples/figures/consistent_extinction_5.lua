-- Figure 5 of Wojtak & Hjorth, "Consistent extinction model ...": Figure 1 with the new dust model in the calibrators.
-- An arrow to the right of a calibrator shows how it has moved.
local paper = require "lib.extinction"

require("lib.extinction_figures").corrections(paper.new_dust):save "consistent_extinction_5.png"
