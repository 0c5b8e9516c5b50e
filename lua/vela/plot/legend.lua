-- The legend of a panel, put where it hides nothing.

local list = require "vela.base.list"
local style = require "vela.plot.style"

---@class vela.Legend
---@field entries { item: vela.PanelItem, x: number, y: number }[] offsets from the top left, in points
---@field place string
---@field width number
---@field height number
local Legend = {}
Legend.__index = Legend

local SAMPLE, GAP, INSET = 18, 6, 8
local CORNERS = { "top right", "top left", "bottom right", "bottom left" }

---Entries in rows at most `room` wide.
---@param items vela.PanelItem[]
---@param device vela.Device
---@param room number
---@return vela.Legend
local function arranged(items, device, room)
  local legend, x, top = setmetatable({ entries = {}, width = 0, height = 0 }, Legend), 0, 0
  for i, item in ipairs(items) do
    local width, height = device:_measure(item.layer.label, style.SMALL)
    width, height = SAMPLE + GAP + width, height + (device.text and 0 or 1.5)
    if i > 1 and x + width > room then x, top = 0, legend.height end
    legend.entries[i] = { item = item, x = x, y = top + height / 2 }
    legend.width, legend.height = math.max(legend.width, x + width), math.max(legend.height, top + height)
    x = x + width + 2 * GAP
  end
  return legend
end

---@param place string
---@param width number of the frame
---@param height number
---@return number left from the frame's left edge
---@return number top from its bottom edge
function Legend:_corner(place, width, height)
  if place == "above" then return 0, height + self.height + GAP / 2 end
  if place == "right" then return width + INSET, height end
  return place:find "left" and INSET or width - INSET - self.width,
    place:find "top" and height - INSET or INSET + self.height
end

---Whether a box would hide a point, or a line anywhere along its length.
---@param items vela.PanelItem[]
---@param box number[] left, right, bottom and top, as fractions of the frame
---@return boolean
local function hides(items, box)
  local function has_ranges(item) return item.x.from and item.y.from end
  for _, item in ipairs(list.filter(items, has_ranges)) do
    for _, stroke in ipairs(item.strokes) do
      local last_x, last_y
      for i = 1, #stroke.x do
        local x, y = stroke.x[i], stroke.y[i]
        if not stroke.relative then x, y = item.x:_fraction(x), item.y:_fraction(y) end
        x, y = math.max(math.min(x, 2), -1), math.max(math.min(y, 2), -1)
        local joined = stroke.kind ~= "points" and last_x and math.abs(x - last_x) + math.abs(y - last_y)
        local steps = joined and joined > 0 and math.ceil(joined * 40) or 1
        for step = 1, steps do
          local back = 1 - step / steps
          local at_x, at_y = x, y
          if back > 0 then at_x, at_y = x + back * (last_x - x), y + back * (last_y - y) end
          if at_x > box[1] and at_x < box[2] and at_y > box[3] and at_y < box[4] then return true end
        end
        last_x, last_y = x, y
      end
    end
  end
  return false
end

---@param items vela.PanelItem[]
---@param place string|false|nil
---@param device vela.Device
---@param width number of the frame, roughly
---@param height number
---@return vela.Legend? legend nil when there is none
function Legend._new(items, place, device, width, height)
  local labelled = list.filter(items, function(item) return item.layer.label end)
  if place == false or #labelled == 0 then return nil end
  local legend = arranged(labelled, device, 0)
  local function is_clear(corner)
    local left, top = legend:_corner(corner, width, height)
    return not hides(items, { (left - GAP) / width, (left + legend.width + GAP) / width,
      (top - legend.height - GAP) / height, (top + GAP) / height })
  end
  if not place and legend.width < width - 2 * INSET then place = list.find(CORNERS, is_clear) end
  if not place or place == "above" then legend = arranged(labelled, device, width) end
  legend.place = place or "above"
  return legend
end

---@param pen vela.Pen
---@param item vela.PanelItem
---@param x number
---@param y number
local function draw_sample(pen, item, x, y)
  local last, fill = item.strokes[#item.strokes], list.find(item.strokes, function(s) return s.kind == "fill" end)
  if pen.device.text then
    local sample = last.kind == "points" and " " .. style.SHAPES[last.shape or item.ink.shape][3]
      or pen:_character(last, item.ink):rep(3)
    return pen:_words(sample, pen:_at(x, y), { colour = item.ink.colour })
  end
  if fill then
    pen:_write("set object rectangle from %s to %s front noclip %s", pen:_at(x, y - 3.5), pen:_at(x + SAMPLE, y + 3.5),
      pen:_fill_style(item.ink.colour, fill.opacity))
  end
  if last.kind == "points" then
    local shown = setmetatable({ size = math.max(1, last.size), opacity = 1 }, { __index = last })
    pen:_write('set label "" at %s front point %s', pen:_at(x + SAMPLE / 2, y), pen:_point_style(shown, item.ink))
  elseif last.kind == "line" or last.kind == "arrow" then
    pen:_write("set arrow from %s to %s nohead front %s", pen:_at(x, y), pen:_at(x + SAMPLE, y),
      pen:_line_style(last, item.ink))
  end
end

---@param pen vela.Pen
---@param left number in points from the figure's lower left corner
---@param top number
function Legend:_draw(pen, left, top)
  if self.place:find " " and not pen.device.text then
    pen:_write('set object rectangle from %s to %s front noclip %s', pen:_at(left - 2, top - self.height),
      pen:_at(left + self.width, top), pen:_fill_style("#ffffff", 0.75))
  end
  for _, entry in ipairs(self.entries) do
    draw_sample(pen, entry.item, left + entry.x, top - entry.y)
    pen:_words(entry.item.layer.label, pen:_at(left + entry.x + SAMPLE + GAP, top - entry.y), { size = style.SMALL })
  end
end

return Legend
