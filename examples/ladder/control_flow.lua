-- The control tests in the Hubble flow, on which the P23 dust model was largely trained.
-- Wojtak & Hjorth, "Consistent extinction model ...", section 3.1. The paper gives these sizes without their signs.
local vela = require "vela"
local paper = require "lib.extinction"

local results = paper.comparison "In the flow"

local function add(label, where, published_sigmas, published_shift)
  local test = vela.ladder.control_test(paper.released,
    { where = where, among = "flow", cosmology = paper.cosmology, draws = 3000 })
  local tests = { test, test } -- the repair touches only calibrators
  results:add(label .. ": fainter by", published_sigmas, tests, paper.sigmas)
  results:add("  shift of M_B", published_shift, tests, function() return ("%.4f"):format(test.M_B - test.whole) end)
end

add("Massive hosts", paper.massive, "within 0.5σ", "0.0037")
add("And c > 0", paper.massive_and_red, "within 1.4σ", "0.02")
print(results)
