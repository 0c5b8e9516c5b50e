local examples = require "support.examples"
local support = require "support"

-- The paper's H0 for each analysis, by the text that comes before vela's.
local PRINTED = {
  ["Table 2: A\n.-\nH0 +"] = 71.45,
  ["Table 2: B\n.-\nH0 +"] = 70.59,
  ["Table 2: A, x1.-\nH0 +"] = 71.20,
  ["Table 2: B, x1.-\nH0 +"] = 70.19,
  ["\nB, sigma_M_B unrestricted +"] = 70.66,
  ["\nB, tau tied to the flow's +"] = 71.2,
}

-- False alarms: under 1e-4. Each H0 has a Monte Carlo error under 0.01, and lies 0.04 or more inside its limits.
describe("the first paper under the three inferred choices #long", function()
  support.with_data("gives every H0 that it prints, within 0.08", function()
    local text = examples.run("as_published.lua").out
    assert.matches("inferred", text)
    for before, H0 in pairs(PRINTED) do support.near(H0, support.number_after(before, text), 0.08, before) end
  end)
end)
