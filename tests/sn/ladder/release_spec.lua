local ladders = require "support.ladder"
local support = require "support"
local vela = require "vela"

describe("the ladder of the release", function()
  support.with_data("has 77 calibrator rows of 42 supernovae, and 277 in the flow", function()
    local ladder = vela.data.pantheon_plus():ladder()
    assert.are.same({ 354, 77 }, { #ladder, #ladders.calibrators(ladder) })
    assert.are.equal(42, #require("vela.sn.ladder.rows").supernovae(ladders.calibrators(ladder)))
    assert.are.equal(2, #ladder.meta.sources)
    assert.are.equal(#ladder - 2, #ladder:without { "2005df_ANU" })
  end)

  support.with_data("is the same whether rows are cut and sorted before or after", function()
    local function reshape(rows) return rows:where(function(row) return row.c > 0.05 end):sort "m_b_corr" end
    ladders.assert_same(reshape(vela.data.pantheon_plus():ladder()), reshape(vela.data.pantheon_plus()):ladder())
  end)

  support.with_data("is read from the whole matrix too, which lets other rows be chosen #slow", function()
    local whole, folder = require "support.whole_covariance", support.folder()
    whole.write(folder)
    local result = support.run({ "-e", [[
      local vela = require "vela"
      local rows = vela.data.pantheon_plus()
      print(rows:ladder():digest())
      local all = rows:ladder { flow = function(row) return row.zHD > 0.01 end }
      print(#all, all:covariance():get(#all, #all), all:covariance():get(1, #all), vela.ladder.fit(all).dof)
    ]] }, { env = { VELA_DATA = folder } })
    local count = #vela.data.pantheon_plus():where(function(row) return row.IS_CALIBRATOR == 1 or row.zHD > 0.01 end)
    assert.are.equal(("%s\n%d\t%s\t%s\t%d\n"):format(vela.data.pantheon_plus():ladder():digest(), count,
      whole.variance(1701), whole.SHARED, count - 2), result.out, result.err)
  end)

  it("refuses rows outside the block that it has", function()
    local result = support.run { "--simulated", "-e",
      "require('vela').data.pantheon_plus():ladder { flow = function(row) return row.zHD > 0.01 end }" }
    assert.matches("outside the %d+%-row block.*vela fetch", result.err)
  end)

  it("recovers the stand-in's H0", function()
    local result = support.run { "--simulated", "-e", [[
      local vela = require "vela"
      local fit = vela.ladder.fit(vela.data.pantheon_plus():ladder():repair_siblings())
      print(vela.tension(fit, { require("vela.sn.data.stand_in.truth").H0, 0 }))
    ]] }
    assert.is_true(tonumber(result.out) < 3, result.err)
  end)

  it("keeps a table's own covariance, and needs one", function()
    local toy = ladders.toy()
    ladders.assert_same(toy:take { 1, 2, 3, 4, 7 }, toy:ladder { flow = function(row) return row.zHD > 0.1 end })
    support.fails(function() toy:without_covariance():ladder() end, ":with_covariance")
  end)
end)
