local list = require "vela.base.list"
local support = require "support"
local vela = require "vela"

local plot = vela.plot
local rows = vela.table { x = { 1, 2, 3 }, y = { 4, 5, 6 }, mass = { 9, 11, 0 / 0 }, survey = { "b", "a", "b" } }

describe("a plot's font", function()
  local function svg(options)
    return support.read(plot(list.merged({ plot.points { data = rows, x = "x", y = "y" }, size = { 6, 3 } }, options))
      :save(support.folder() .. "/plot.svg"))
  end

  it("has the family and size asked for, on a sheet of the same size", function()
    local usual, large = svg {}, svg { font = "DejaVu Serif", font_size = 15 }
    assert.matches('font%-family="DejaVu Serif"', large)
    assert.equal(usual:match 'viewBox="[^"]*"', large:match 'viewBox="[^"]*"')
    support.near(1.5, large:match 'font%-size="([%d.]+)"' / usual:match 'font%-size="([%d.]+)"', 0.01)
  end)

  it("is no way into gnuplot", function()
    support.fails(function() svg { font = 'a"; system "x' } end, "font must be the name of a family")
    support.fails(function() svg { font_size = 0 } end, "font_size is in points")
  end)
end)

describe("a PNG file", function()
  local function width(options)
    local figure = plot(list.merged({ plot.points { data = rows, x = "x", y = "y" }, size = { 4, 3 } }, options))
    return (string.unpack(">I4", support.read(figure:save(support.folder() .. "/plot.png")), 17))
  end

  it("has the dots an inch asked for", function()
    assert.same({ 800, 1200 }, { width {}, width { dpi = 300 } })
    support.fails(function() width { dpi = 0 } end, "dpi must be at least 30")
  end)
end)

describe("points coloured by a column", function()
  local function points(by) return plot { plot.points { data = rows, x = "x", y = "y", colour_by = by } } end

  it("of numbers have a colour bar over their range", function()
    local script = points "mass":script "png"
    assert.matches("\n1 4 9\n2 5 11\nEOD", script, 1, true)
    assert.matches("set cbrange [9:11]", script, 1, true)
    assert.truthy(points "mass":save(support.folder() .. "/plot.png"))
  end)

  it("of text have a layer for each value", function()
    assert.same({ { "a", 2 }, { "b", 1, 3 } }, list.map(points "survey".layers, function(layer)
      return list.join({ layer.label }, layer.strokes[2].x)
    end))
    support.fails(function() plot.points { data = rows, x = "x", y = "y", colour = "mass" } end, 'colour_by = "mass"')
  end)
end)

describe("a long line", function()
  local x = list.numbers(50000)
  local y = list.map(x, function(i) return i == 31234 and 7 or i == 777 and -7 or math.sin(i) end)
  local line = plot { plot.line { x = x, y = y } }
  local function count(format) return select(2, line:script(format):gsub("\n%d+ %S+%f[\n]", "")) end

  it("keeps in a picture only what can be seen, its extremes among that", function()
    assert.is_true(count "png" < 6000)
    assert.matches("\n777 %-7\n.*\n31234 7\n", line:script "png")
  end)

  it("keeps every point in a PDF", function() assert.equal(#x, count "pdf") end)
end)
