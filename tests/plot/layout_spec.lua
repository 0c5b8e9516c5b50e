local plots = require "support.plots"
local support = require "support"
local plot = require("vela").plot

-- The advance widths of DejaVu Sans, in ems; its digits have 0.636.
local WIDTHS = { ["."] = 0.318, ["−"] = 0.838, e = 0.615 }

local function box(text)
  local width = 0
  for character in text.text:gmatch(utf8.charpattern) do width = width + (WIDTHS[character] or 0.636) * text.size end
  local left = text.x - width * ({ start = 0, middle = 0.5, ["end"] = 1 })[text.anchor]
  return { left = left, right = left + width, top = text.y - 0.73 * text.size, bottom = text.y, text = text.text }
end

local function random_axis()
  if math.random() < 0.25 then
    local low = 10 ^ (math.random() * 16 - 10)
    return { log = true, range = { low, low * 10 ^ (0.1 + 12 * math.random() ^ 2) } }
  end
  local span = 10 ^ (math.random() * 18 - 9)
  local low = span * (math.random() - 0.7) * 10 ^ math.random(0, 3)
  return { range = { low, low + span }, reverse = math.random() < 0.2 }
end

describe("layout", function()
  it("keeps numbers apart and on the page, for any ranges and sizes", function()
    math.randomseed(11)
    for _ = 1, 40 do
      local shared, size = math.random() < 0.5, { math.random(5, 9), math.random(3, 7) }
      local one, boxes = plot { x = random_axis(), y = random_axis() }, {}
      for i, text in ipairs(plots.texts(plots.svg(plot.panels { one, one, one, one, columns = 2, size = size,
        share_x = shared, share_y = shared }))) do boxes[i] = box(text) end
      assert.is_true(#boxes >= 6)
      for i, a in ipairs(boxes) do
        assert(a.left >= 0 and a.top >= 0 and a.right <= 96 * size[1] and a.bottom <= 96 * size[2], "cut off")
        for j = 1, i - 1 do
          local b = boxes[j]
          assert(a.right < b.left or b.right < a.left or a.bottom < b.top or b.bottom < a.top,
            a.text .. " meets " .. b.text)
        end
      end
    end
  end)

  it("numbers each tick with its own value", function()
    math.randomseed(12)
    for _ = 1, 300 do
      local axis, count = random_axis(), 0
      local line = plot { x = axis, y = { ticks = false } }:script "svg":match "set xtics[^\n]*"
      for shown, at in line:gmatch '"([^"]*)" (%-?%d[^,) ]*)' do
        if shown ~= "" then
          count = count + 1
          support.near(tonumber(at), tonumber((shown:gsub("−", "-"))), 1e-9 * math.abs(at), line)
        end
      end
      assert(count >= 2, line)
    end
  end)

  it("gives shared axes one range, numbered once", function()
    local svg = plots.svg(plot.panels { columns = 1, share_x = true,
      plot { plot.points { x = { 100, 150 }, y = 0 }, x = "hidden" },
      plot { plot.points { x = { 150, 300 }, y = 0 } } })
    local points = plots.points(svg)
    support.near(points[2].x, points[3].x, 0.01)
    assert.are.equal(1, select(2, svg:gsub(">200<", "")))
    assert.is_nil(svg:find "hidden")
  end)

  it("puts the legend in a free corner, or else above the frame", function()
    local key = plots.words(plot { plot.line { x = { 0, 1 }, y = { 0, 1 }, label = "key" } }).key
    assert.is_true(key.x < 200 and key.y < 60)
    local wave = plot.curve { function(x) return 5 * math.sin(60 * x) end, range = { 0, 1 }, label = "key" }
    local words = plots.words(plot { wave, y = { range = { -5, 5 }, ticks = { 5 } } })
    assert.is_true(words.key.y < words["5"].y - 5)
  end)
end)
