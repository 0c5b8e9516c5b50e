-- What the calibrators say of their own dust: section 4.2 of Wojtak & Hjorth, "Stretch to stretch, dust to dust".
local Report = require "lib.two_population_report"
local paper = require "lib.two_population"

Report.new(paper):calibrators()
