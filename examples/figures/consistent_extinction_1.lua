-- Figure 1 of Wojtak & Hjorth, "Consistent extinction model ...": the bias, the floor and the calibrators' absolute
-- magnitudes against colour, under the P23 dust model.
require("lib.extinction_figures").corrections():save "consistent_extinction_1.png"
