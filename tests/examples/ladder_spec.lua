local examples = require "support.examples"
local support = require "support"

local function printed(name) return (examples.run("ladder/" .. name .. ".lua").out:gsub("%s+", " ")) end

describe("the ladder's examples", function()
  support.with_data("print Table 2 three ways, and mark what is not a valid likelihood", function()
    local text = printed "table2"
    assert.matches("[NOT A VALID LIKELIHOOD]", text, 1, true)
    assert.matches("H0 73.4 ± 1.0 73.45 ± 1.05 73.43 ± 1.04 ", text, 1, true)
    assert.matches("H0 70.5 ± 1.0 70.66 ± 0.98* 70.67 ± 0.98 ", text, 1, true)
  end)

  support.with_data("give the paper's eq. 10", function()
    assert.matches("0.065 0.065 0.065 0 < c < 0.15 0.099 0.099 0.099", printed "dust", 1, true)
  end)

  support.with_data("find each fault of the release in its files", function()
    local text = printed "release"
    for _, finding in ipairs { "N3147, 1997bq and 2021hpr: 1.97", "not positive definite", "2012fr: variance 0.159",
      "2009ig: 0.050, 0.018", "2011fe is 1.52", "2021pit missing" } do
      assert.matches(finding, text, 1, true)
    end
  end)
end)
