-- Are the calibrators in massive hosts fainter than random subsamples, before and after the change of dust model?
-- Wojtak & Hjorth, "Consistent extinction model ...", sections 3.1 and 4.2.
local vela = require "vela"
local paper = require "lib.extinction"

local results = paper.comparison "Fainter by"

local function rise_of_H0(test) return ("%.2f"):format(paper.H0_of(test.M_B) - paper.H0_of(test.whole)) end

local function add(label, published, dust, where, published_rise)
  local tests = paper.both(function(ladder) return paper.control_test(paper.with_dust(ladder, dust), where) end)
  results:add(label, published, tests, paper.sigmas)
  if published_rise then results:add("    ΔH0 from all calibrators", published_rise, tests, rise_of_H0) end
end

add("P23: massive hosts", "2.0σ", vela.dust.P23, paper.massive, "1.3")
add("  and c > 0", "2.3σ", vela.dust.P23, paper.massive_and_red, "about 3")
add("  low-mass hosts", "-0.76σ", vela.dust.P23, paper.light)
add("New: massive hosts", "0.7σ", paper.new_dust, paper.massive)
add("  and c > 0", "1.6σ", paper.new_dust, paper.massive_and_red)
add("  low-mass hosts", "", paper.new_dust, paper.light)
print(results)
