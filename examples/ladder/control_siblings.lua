-- The control tests without the siblings whose catalogued host mass puts them in the wrong bin.
-- Wojtak & Hjorth, "Consistent extinction model ...", section 3.2.
local vela = require "vela"
local paper = require "lib.extinction"

local misplaced = paper.misplaced_siblings()
local results = paper.comparison "Fainter by"

local function add(label, published, dust, where)
  results:add(label, published, paper.both(function(ladder)
    return paper.control_test(paper.with_dust(ladder:without(misplaced), dust), where)
  end), paper.sigmas)
end

add("P23: massive hosts", "1.8σ", vela.dust.P23, paper.massive)
add("  and c > 0", "2.4σ", vela.dust.P23, paper.massive_and_red)
add("New: massive hosts", "", paper.new_dust, paper.massive)
add("  and c > 0", "", paper.new_dust, paper.massive_and_red)
print(results)
print("Left out: " .. table.concat(misplaced, ", "))
