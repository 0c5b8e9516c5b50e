-- The scale of the points that a column colours, beside their panel.

local list = require "vela.base.list"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

---@class vela.ColourBar
---@field low number
---@field high number
---@field label vela.Text?
---@field offset number what stands between it and the frame, in points
local ColourBar = { ROOM = 56 }
ColourBar.__index = ColourBar

local GAP, WIDTH = 8, 9
-- Points of van der Walt and Smith's viridis, which runs evenly from dark to light.
local PALETTE = '0 "#440154", 1 "#3b528b", 2 "#21918c", 3 "#5ec962", 4 "#fde725"'

---@param items vela.PanelItem[]
---@param offset number
---@return vela.ColourBar? bar nil if no points are shaded
function ColourBar._new(items, offset)
  local bar = { low = math.huge, high = -math.huge, offset = offset }
  for _, item in ipairs(items) do
    for _, stroke in ipairs(list.filter(item.strokes, function(own) return own.shades end)) do
      for _, shade in ipairs(stroke.shades) do
        bar.low, bar.high = math.min(bar.low, shade), math.max(bar.high, shade)
      end
      bar.label = bar.label or item.layer.names.colour_by and text.with_unit(item.layer.names.colour_by)
    end
  end
  if bar.low == bar.high then bar.low, bar.high = bar.low - 1, bar.high + 1 end
  return bar.low < bar.high and setmetatable(bar, ColourBar) or nil
end

---@param pen vela.Pen
---@param box vela.Box of the frame
function ColourBar:_draw(pen, box)
  local left, device = box.right + self.offset + GAP, pen.device
  pen:_write("set palette defined (%s); set cbrange [%.15g:%.15g]", PALETTE, self.low, self.high)
  pen:_write('set cbtics offset -0.5,0 scale %.3g%s; set format cb "%%g"', style.TICK * device.tick,
    pen:_font(style.SMALL))
  pen:_write("set colorbox vertical user origin %s size %s noborder", pen:_at(left, box.bottom),
    pen:_at(WIDTH, box.top - box.bottom))
  if not self.label then return end
  local x = box.right + self.offset + ColourBar.ROOM - style.LINE_HEIGHT / 2
  pen:_words(self.label, pen:_at(x, (box.bottom + box.top) / 2), { align = "centre", rotate = 90 })
end

return ColourBar
