local plots = require "support.plots"
local support = require "support"
local vela = require "vela"
local plot, parameter, prior = vela.plot, vela.parameter, vela.prior

-- A fit whose posterior is known: H0 is N(mean, 1), and inner < outer is flat on the unit triangle.
local function known_fit(mean)
  local H0, outer = parameter("H0", prior.uniform(50, 100)), parameter("outer", prior.uniform(0, 1))
  return vela.model {
    vela.likelihood.normal { value = mean, mean = H0, sigma = 1 },
    derived = { inner_too = 1 * parameter("inner", prior.flat(0, outer)),
      gap = parameter("old.tau", prior.normal(2, 0.1)) - parameter("young.tau", prior.normal(5, 0.1)) },
  }:sample { ess = 4000 }
end

local function outlines(panel)
  local found = {}
  for _, layer in ipairs(panel.layers) do
    for _, stroke in ipairs(layer.strokes) do found[#found + 1] = stroke.kind == "line" and stroke or nil end
  end
  return found
end

-- False alarms: by the scatter over ten seeds, under 1e-4.
describe("plots of fits", function()
  local fit, other
  setup(function() fit, other = known_fit(70), known_fit(75) end)

  it("put the right contours in the right panel of a corner", function()
    local inner = outlines(fit:corner { "H0", "old.tau" }.cells[3])[2]
    assert.is_true(plots.inside({ inner }, 70, 2))
    support.near(-0.2 * math.pi * math.log(0.32), plots.area { inner }, 0.07, "area")
  end)

  it("never cross a bound, though it be another parameter", function()
    local nearest = 1
    for _, line in ipairs(outlines(fit:corner { "outer", "inner" }.cells[3])) do
      for i, outer in ipairs(line.x) do
        assert.is_false(line.y[i] < 0 or line.y[i] > outer or outer > 1)
        if outer == outer then nearest = math.min(nearest, outer - line.y[i]) end
      end
    end
    assert.are.equal(0, nearest)
  end)

  it("show every parameter by default, with its symbol, mean and deviation", function()
    local words = plots.words(fit:corner())
    assert.is_truthy(words.H0 and words["τ (young)"] and words.inner_too)
    assert.is_nil(words.log_posterior or words.chain)
    assert.is_truthy(words[require("vela.base.layout").measure(fit:summary().H0.mean, fit:summary().H0.sd)])
  end)

  it("overlay populations slot by slot, and draw what they share once", function()
    local corner = fit:corner { "tau", "H0", populations = { "old", "young" } }
    local lines = outlines(corner.cells[3])
    assert.is_true(plots.inside({ lines[2] }, 2, 70) and plots.inside({ lines[4] }, 5, 70))
    assert.are.equal(1, #outlines(corner.cells[4]))
    local words = plots.words(corner)
    assert.is_truthy(words.old and words.young and words.shared and words["τ"])
  end)

  it("overlay fits, even where one lacks a parameter", function()
    local corner = plot.corner { fit, other:draws():select { "H0" }, names = { "H0", "gap" },
      labels = { "first", "a_b" } }
    assert.are.same({ 2, 2 }, { #outlines(corner.cells[1]), #outlines(corner.cells[3]) })
    local words = plots.words(corner)
    assert.is_truthy(words.first and words.a_b and words["70"] and words["75"])
  end)

  it("draw a constant, a single parameter and a truth outside the draws", function()
    assert.is_truthy(plots.words(fit:derive("one", function() return 1 end):corner { "one", "H0" }).one)
    assert.is_truthy(plots.words(fit:corner("H0", { truths = { H0 = 90 } }))["90"])
  end)

  it("trace each chain, and lose no excursion", function()
    local trace, draws, highest = fit:trace "H0", fit:draws "H0", -math.huge
    assert.are.equal(fit.chains, #outlines(trace.cells[1]))
    for _, line in ipairs(outlines(trace.cells[1])) do highest = math.max(highest, table.unpack(line.y)) end
    assert.are.equal(draws:max(), highest)
    assert.is_truthy(plots.words(fit:trace())["τ (old)"])
  end)

  it("put a forest's rows in order, at their values", function()
    local forest = plot.forest("H0", { { "low", fit }, { "high", other }, { "Planck", 68, 0.5, band = true } })
    local words, points = plots.words(forest), plots.points(plots.svg(forest))
    assert.is_true(words.low.y < words.high.y and words.high.y < words.Planck.y)
    support.near(words.Planck.y, words["68.00 ± 0.50"].y, 0.01)
    support.near(words["68"].x, points[3].x, 0.5)
    support.near(words["70"].x, points[1].x, 0.1 * (words["70"].x - words["68"].x))
  end)

  it("say when a fit has not converged", function()
    local record = fit:_record()
    record.converged = false
    local short = getmetatable(fit).new(record)
    local forest = plot.forest("H0", { { "a", fit }, { "b", short } })
    for _, figure in ipairs { short:corner "H0", short:trace "H0", forest } do
      assert.is_truthy(plots.words(figure)["[NOT CONVERGED]"])
    end
    assert.is_nil(plots.words(fit:corner "H0")["[NOT CONVERGED]"])
  end)

  it("suggest the nearest name", function()
    support.fails(function() fit:corner { "HO" } end, 'unknown parameter "HO"; did you mean "H0"?')
    support.fails(function() fit:trace { "outter" } end, 'did you mean "outer"?')
    support.fails(function() fit:corner { populations = { "yuong" } } end, 'did you mean "young"?')
    support.fails(function() plot.forest("h0", { { "a", fit } }) end, 'did you mean "H0"?')
  end)
end)

describe("a Hubble diagram", function()
  it("standardises with Tripp's formula, and finds M_B", function()
    -- In an Einstein-de Sitter universe the distance has a closed form.
    local z, x1, c, mB = { 0.02, 0.1, 0.5 }, { 1, -1, 0.5 }, { 0.1, 0, -0.05 }, {}
    for i = 1, 3 do
      local megaparsecs = 2 * 299792.458 / 65 * (1 + z[i] - math.sqrt(1 + z[i]))
      mB[i] = -19.4 + 5 * math.log(megaparsecs, 10) + 25 - 0.2 * x1[i] + 2 * c[i] + (i - 2) * 0.1
    end
    local function all(value) return { value, value, value } end
    local diagram = plot.hubble { H0 = 65, alpha = 0.2, beta = 2, cosmology = vela.cosmology.flat_lcdm { Omega_m = 1 },
      data = vela.table { z = z, z_hel = z, x1 = x1, c = c, mB = mB, calibrator = all(false), var_mB = all(0.01),
        var_x1 = all(0.25), var_c = all(0.0025), cov_mB_x1 = all(0), cov_mB_c = all(0.0035), cov_x1_c = all(0) } }
    local bars, points = table.unpack(diagram.cells[2].layers[2].strokes)
    for i = 1, 3 do support.near((i - 2) * 0.1, points.y[i], 1e-6, "residual") end
    support.near(math.sqrt(0.01 + 0.01 + 0.01 - 0.014), (bars.y[2] - bars.y[1]) / 2, 1e-12, "error")
    assert.is_truthy(plots.words(diagram)["H0 = 65, MB = −19.400"])
  end)

  it("refuses a table with no magnitudes", function()
    support.fails(function() plot.hubble(vela.table { a = { 1 } }) end, ":supernovae()")
  end)
end)
