-- The five outliers of Wojtak & Hjorth, "Stretch to stretch, dust to dust", found again as the supernovae
-- of least likelihood at the paper's Table 1.
local paper = require "lib.two_population"

local model = paper.model { flow = paper.flow_with_outliers }
local least = model:pointwise(paper.table_1)[1]:sort "log_likelihood":head(8)

local omitted = {}
for _, name in ipairs(paper.outliers) do omitted[name] = true end
print(least:with { in_paper = function(sn) return omitted[sn.name] or false end }
  :select("name", "z", "x1", "c", "log_likelihood", "in_paper"))
