-- How H0 answers the changes that Wojtak & Hjorth try in sections 4.2 and 5 of "Stretch to stretch, dust to dust".
local Report = require "lib.two_population_report"
local paper = require "lib.two_population"

Report.new(paper):H0()
