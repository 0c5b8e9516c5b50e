local plots = require "support.plots"
local support = require "support"
local plot = require("vela").plot

local function outline(layer) return layer.strokes[#layer.strokes] end

describe("layers", function()
  it("put points level with the numbers of their axes", function()
    local figure = plot { plot.points { x = 10, y = 2 }, plot.points { x = 100, y = 700, axis = "y2" },
      x = { range = { 1, 1000 }, log = true }, y = { range = { 0, 5 }, reverse = true }, y2 = { range = { 500, 900 } } }
    local points, words = plots.points(plots.svg(figure)), plots.words(figure)
    support.near(words["10"].x, points[1].x, 0.5)
    support.near(words["100"].x, points[2].x, 0.5)
    support.near(words["2"].y - words["700"].y, points[1].y - points[2].y, 0.5)
    support.near(words["2"].y, points[1].y, 6)
    assert.is_true(words["0"].y < words["5"].y)
  end)

  it("line a second scale up with the first", function()
    local words = plots.words(plot { y = { range = { 0, 5 } }, x = { ticks = false },
      y2 = { of = function(y) return 100 - y * y end, ticks = { 91, 84 } } })
    support.near(words["3"].y, words["91"].y, 0.1)
    support.near(words["4"].y, words["84"].y, 0.1)
  end)

  it("draw error bars of the lengths given, and make room for them", function()
    local layer = plot.points { x = { 1 }, y = { 5 }, x_error = 0.5, y_error = { minus = { 1 }, plus = { 20 } } }
    local bars = layer.strokes[1]
    assert.are.same({ 0.5, 1.5, 4, 25 }, { bars.x[1], bars.x[2], bars.y[4], bars.y[5] })
    assert.is_truthy(plots.words(plot { layer })["25"])
  end)

  it("count each value of a histogram once", function()
    local values = { 0, 0.5, 1, 1, 3, 9 }
    assert.are.same({ 0, 2, 2, 3, 3, 0 }, outline(plot.histogram { values, bins = { 0, 1, 3 } }).y)
    assert.are.same({ 0, 2 / 6, 2 / 6, 3 / 12, 3 / 12, 0 },
      outline(plot.histogram { values, bins = { 0, 1, 3 }, density = true }).y)
    assert.are.same({ 0, 3, 3, 0 }, outline(plot.histogram { values, bins = 1, weights = 0.5, horizontal = true }).x)
  end)

  it("take a lone list or column as their values", function()
    local column = require("vela").table { a = { 1, 2, 2, 7 } }:column "a"
    assert.are.same(plot.histogram { values = column }.strokes, plot.histogram { 1, 2, 2, 7 }.strokes)
    assert.are.same(plot.density { values = { 1, 2, 2, 7 } }.strokes, plot.density(column).strokes)
  end)

  it("sample a function across the plot, and break it where it has no value", function()
    local curve = plot.curve(function(x) return x ~= 0 and 1 / x or nil end)
    local script = plot { curve, x = { range = { -2, 2 } } }:script "svg"
    assert.matches("<< EOD\n%-2 %-0.5\n.* %-60\n\n[%d.]+ 60\n.*\n2 0.5\nEOD", script)
  end)

  it("leave out missing values with a note", function()
    local result = support.run { "-e",
      'vela.plot { vela.plot.points { x = { 1, 2, 3 }, y = { 1, 0 / 0, 1 / 0 } } }:save "a.svg"' }
    assert.matches("leaves out 2 of 3 rows", result.err)
    assert.are.equal(1, #plots.points(support.read(result.folder .. "/a.svg")))
  end)

  it("pass raw commands and clauses on", function()
    local words = plots.words(plot { plot.gnuplot { "set label 'raw' at 0,0", plot = "100 * sin(x) title 'wave'" } })
    assert.is_truthy(words.raw and words.wave and words["-100"])
  end)

  it("draw empty and constant data without a complaint", function()
    local result = support.run { "-e", [[
      local plot = vela.plot
      for _, values in ipairs { {}, { 3 }, { 0, 0, 0 }, { 1e300, 1e300 } } do
        local both = { x = values, y = values }
        assert(plot.panels { plot { plot.points(both) }, plot { plot.line(both) }, plot { plot.contours(both) },
          plot { plot.histogram { values } }, plot { plot.density { values } }, columns = 3 }:save "a.svg")
      end]] }
    assert.are.same({ 0, "" }, { result.status, result.err })
  end)

  it("leave a plot as it was when it is added to", function()
    local first = plot { plot.rule { x = 1 }, x = { label = "kept", range = { 0, 2 } } }
    local before = first:script()
    local words = plots.words(first:with { plot.label { "added", x = 1, y = 1 }, x = { range = { 0, 9 } } })
    assert.is_truthy(words.kept and words.added and words["8"])
    assert.are.equal(before, first:script())
  end)

  for message, action in pairs {
    ['did you mean "y_error"'] = function() plot.points { x = { 1 }, y = { 1 }, yerror = 1 } end,
    ['did you mean "colour"'] = function() plot.rule { x = 1, color = "red" } end,
    ['did you mean "purple"'] = function() plot.rule { x = 1, colour = "purpel" } end,
    ["y of plot.line has 1 values, but x has 2"] = function() plot.line { x = { 1, 2 }, y = { 1 } } end,
    ['item 2 is "b"'] = function() plot.histogram { { 1, "b" } } end,
    ["needs data = a table"] = function() plot.points { x = "c", y = "x1" } end,
    ["y_error of plot.points is negative"] = function() plot.points { x = 1, y = 1, y_error = -1 } end,
    ["rising edges"] = function() plot.histogram { { 1 }, bins = { 2, 1 } } end,
    ["between 0 and 1"] = function() plot.contours { x = { 1 }, y = { 1 }, levels = { 68 } } end,
    ["lies outside bounds"] = function() plot.density { { -1, 1 }, bounds = { 0 } } end,
    ["needs a range"] = function() plot { plot.curve(math.sin) }:script() end,
    ["must be positive for log"] = function() plot { x = { log = true, range = { 0, 1 } } } end,
    ["a plot holds layers"] = function() plot { { 1, 2 } } end,
    ["size is in inches"] = function() plot { size = { 800, 600 } } end,
    ["widths must be a list of 2"] = function() plot.panels { plot {}, plot {}, widths = { 1 } } end,
  } do
    it("refuse bad input: " .. message, function() support.fails(action, message) end)
  end
end)
