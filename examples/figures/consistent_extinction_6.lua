-- Figure 6 of Wojtak & Hjorth, "Consistent extinction model ...": Figure 3 with the new dust model.
local paper = require "lib.extinction"

local ladder = paper.with_dust(paper.repaired, paper.new_dust)
require("lib.extinction_figures").control_tests(ladder):save "consistent_extinction_6.png"
