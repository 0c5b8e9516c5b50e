local list = require "vela.base.list"
local standardised = require "vela.sn.plots.standardised"
local support = require "support"
local vela = require "vela"

describe("the points of a Hubble diagram", function()
  local errors = { 1, 2, 1, 1 }
  local rows = vela.table { z = { 0.01, 0.02, 0.5, 1 }, mu = { 1, 6, 3, 5 } }:with_covariance(list.map(errors,
    function(own, i)
    return list.map(errors, function(_, j) return (i == j and own ^ 2 or 0) + 100 end)
  end))
  local points = standardised.of(rows, {}):with { residual = rows:column "mu" }
  local even = vela.table { w = { 0.25, 0.25, 0.25, 0.25 } }:column "w"

  it("lose with their offset the error that they all share", function()
    support.near((9 / 16 + 6 / 16) ^ 0.5, standardised.errors(points, even)[1], 1e-12)
  end)

  it("are binned with their weights and covariance", function()
    local bins = standardised.binned(points, 2, even)
    support.near((1 / 101 + 6 / 104) / (1 / 101 + 1 / 104), bins:row(1).residual, 1e-12)
    support.near(4, bins:row(2).residual, 1e-12)
    support.near((7 / 16) ^ 0.5, bins:row(2).error, 1e-12)
  end)
end)

describe("the plots of dark energy", function()
  it("are drawn by the examples, with their marks #slow", function()
    for name, files in pairs { w0wa = { "w0wa", "w0wa_hubble", "w0wa_bao" }, diagrams = { "diagrams", "union3_hubble" },
      inverse_ladder = { "inverse_ladder" } } do
      local result = support.run { "--quiet", "--simulated", ("%s/examples/dark_energy/%s.lua"):format(support.root,
        name) }
      assert.equal(0, result.status, result.err)
      assert.matches("SIMULATED", result.out)
      for _, file in ipairs(files) do
        assert.equal("\137PNG", support.read(("%s/%s.png"):format(result.folder, file)):sub(1, 4))
      end
    end
  end)

  it("show BAO as per cent from a cosmology", function()
    local rows = vela.table { z = { 3 }, value = { 1.07 * 299792.458 / 70 / 8 / 150 }, sigma = { 0.1 },
      quantity = { "DH_over_rs" } }
    local script = vela.plot.bao { rows, cosmology = vela.cosmology.flat_lcdm { H0 = 70, Omega_m = 1 },
      r_d = 150 }:script()
    assert.matches("\n3 7%.?0*\n", script)
  end)

  it("draw the light curves of a fit of populations, and the rows of a ladder", function()
    local result = support.run { "--quiet", "--simulated", "-e", [[
      local paper, uniform = require "lib.two_population", vela.prior.uniform
      local ladder = vela.likelihood.ladder { data = vela.data.pantheon_plus():ladder(),
        M_B = vela.parameter("M_B", uniform(-21, -18)), H0 = vela.parameter("H0", uniform(50, 100)) }
      for _, model in ipairs { paper.model { cal = paper.A() }, vela.model { ladder } } do
        local script = vela.plot.hubble(model:sample { ess = 200 }):script()
        print(script:find "0%.14" ~= nil and script:find "calibrators" == nil, script:find "calibrators" ~= nil)
      end]] }
    assert.equal("true\tfalse\nfalse\ttrue\n", result.out, result.err)
  end)

  it("name what they lack", function()
    local fit = vela.model { parameters = { vela.parameter("w0", vela.prior.normal(0, 1)) } }:sample { ess = 100 }
    support.fails(function() vela.plot.bao(fit) end, "has no bao term")
    support.fails(function() vela.plot.hubble(fit) end, "has no Hubble flow")
    support.fails(function() vela.plot.pair("w0", "wa", { { "a", fit } }) end, 'unknown parameter "wa"')
  end)
end)
