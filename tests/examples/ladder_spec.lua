local examples = require "support.examples"
local posteriors = require "support.posteriors"
local support = require "support"

local function printed(name) return (examples.run("ladder/" .. name .. ".lua").out:gsub("%s+", " ")) end

describe("the ladder's examples", function()
  support.with_data("print Table 2 three ways, and mark what is not a valid likelihood", function()
    local text = printed "table2"
    assert.matches("[NOT A VALID LIKELIHOOD]", text, 1, true)
    assert.matches("H0 73.4 ± 1.0 73.45 ± 1.05 73.43 ± 1.04 ", text, 1, true)
    assert.matches("H0 70.5 ± 1.0 70.66 ± 0.98* 70.67 ± 0.98 ", text, 1, true)
  end)

  support.with_data("give the paper's eq. 10, its mean floors and their shares", function()
    local text = printed "dust"
    assert.matches("0.065 0.065 0.065 0 < c < 0.15 0.099 0.099 0.099", text, 1, true)
    for before, published in pairs { ["0.15, P23 0.11 "] = 0.11, ["new model 0.08 "] = 0.08, ["c < 0 0.25 "] = 0.25,
      ["c > 0 0.40 "] = 0.40 } do
      support.near(published, support.number_after(before, text), 0.005, before)
    end
  end)

  support.with_data("count 27 calibrators in massive hosts, as both papers do", function()
    local paper = require "lib.extinction"
    local sne = posteriors.with_settings({ quiet = true }, function() return paper.supernovae(paper.repaired) end)
    assert.are.same({ 42, 27 }, { #sne, #sne:where(function(sn) return sn.massive end) })
  end)

  support.with_data("put swapped rows where the covariance itself shows that they belong", function()
    local order, of = require "lib.row_order", { ["2007cq"] = {}, ["2003it"] = {} }
    for _, row in ipairs(order.rows) do table.insert(of[row.name] or {}, row.index) end
    local first, last, other = of["2007cq"][1], of["2007cq"][3], of["2003it"][1]
    -- The rows are matched by their variances alone. Those of one supernova also share a floor of about 0.005.
    for _, is_mended in ipairs { false, true } do
      local covariance = order.mended(function() return is_mended end):covariance()
      assert.equal(is_mended, covariance:get(first, last) > 0.003)
      assert.equal(is_mended, covariance:get(other, last) < 0.003)
    end
  end)

  support.with_data("find each fault of the release in its files", function()
    local text = printed "release"
    for _, finding in ipairs { "N3147, 1997bq and 2021hpr: 1.97", "not positive definite", "2012fr: variance 0.159",
      "2011fe is 1.52", "2021pit missing" } do
      assert.matches(finding, text, 1, true)
    end
  end)
end)
