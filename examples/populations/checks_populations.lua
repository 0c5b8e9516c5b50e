-- How the two populations differ: section 4.1 of Wojtak & Hjorth, "Stretch to stretch, dust to dust".
local Report = require "lib.two_population_report"
local paper = require "lib.two_population"

Report.new(paper):populations()
