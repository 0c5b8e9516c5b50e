-- What the specs of plots share: known distributions, polygons, and a reader for gnuplot's SVG.
local assert = require "luassert"
local support = require "support"

local plots = {}

function plots.normal() return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random()) end

-- Two lists, from a function that draws one point.
function plots.draws(count, draw)
  local x, y = {}, {}
  for i = 1, count do x[i], y[i] = draw() end
  return x, y
end

-- Holes count as negative.
function plots.area(loops)
  local twice = 0
  for _, loop in ipairs(loops) do
    for i = 1, #loop.x do
      local j = i % #loop.x + 1
      twice = twice + loop.x[i] * loop.y[j] - loop.x[j] * loop.y[i]
    end
  end
  return twice / 2
end

function plots.inside(loops, x, y)
  local inside = false
  for _, loop in ipairs(loops) do
    local xs, ys, j = loop.x, loop.y, #loop.x
    for i = 1, #xs do
      if (ys[i] > y) ~= (ys[j] > y) and x < xs[i] + (y - ys[i]) * (xs[j] - xs[i]) / (ys[j] - ys[i]) then
        inside = not inside
      end
      j = i
    end
  end
  return inside
end

-- The plot as real gnuplot draws it.
function plots.svg(plot) return support.read(assert(plot:save(support.folder() .. "/plot.svg"))) end

local ENTITIES = { lt = "<", gt = ">", amp = "&", quot = '"', apos = "'" }

-- Each line of text in an SVG, as { text, x, y, anchor, size } in pixels from the top left.
function plots.texts(svg)
  local found, pattern = {}, '<g transform="translate%(([%d.-]+),([%d.-]+)%)([^>]*)>%s*<text[^>]*>(.-)</text>'
  for x, y, attributes, body in svg:gmatch(pattern) do
    found[#found + 1] = { text = body:gsub("<[^>]*>", ""):gsub("&(%a+);", ENTITIES), x = tonumber(x), y = tonumber(y),
      anchor = attributes:match 'text%-anchor="(%a+)"', size = tonumber(attributes:match 'font%-size="([%d.]+)"') }
  end
  return found
end

-- The texts of a plot, by their words.
function plots.words(plot)
  local by_text = {}
  for _, text in ipairs(plots.texts(plots.svg(plot))) do by_text[text.text] = text end
  return by_text
end

-- The centres of an SVG's point symbols.
function plots.points(svg)
  local found = {}
  for x, y in svg:gmatch "<use xlink:href='#gpPt%d+' transform='translate%(([%d.-]+),([%d.-]+)%)" do
    found[#found + 1] = { x = tonumber(x), y = tonumber(y) }
  end
  return found
end

return plots
