-- Figure 2 of Wojtak & Hjorth, "Stretch to stretch, dust to dust": both populations, from the Hubble flow alone.
local figures = require "lib.two_population_figures"
local paper = require "lib.two_population"

figures.corner(paper.model():sample(),
  { "M_B", "X1", "sigma_X1", "c_int", "sigma_c_int", "tau", "R_B", "sigma_R_B", "sigma_M_B", "f_old" })
  :save "two_population_2.png"
