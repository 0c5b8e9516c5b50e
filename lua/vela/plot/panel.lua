-- One frame with its axes, layers and legend, on its way to being drawn.

local Axis = require "vela.plot.axis"
local ColourBar = require "vela.plot.colour_bar"
local Extent = require "vela.plot.extent"
local Legend = require "vela.plot.legend"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

---@class vela.PanelItem
---@field layer vela.Layer
---@field strokes vela.Stroke[]
---@field ink vela.Ink
---@field x vela.Axis
---@field y vela.Axis

---@alias vela.Box { left: number, right: number, bottom: number, top: number } in points

---A panel, or a grid of them.
---@class vela.Placeable
---@field plot vela.Plot
---@field margins vela.Box around its frames
---@field insets { node: vela.Grid|vela.Panel, x: number[], y: number[] }[]

---@class vela.Panel: vela.Placeable
---@field axes table<string, vela.Axis>
---@field items vela.PanelItem[]
---@field legend vela.Legend?
---@field colour_bar vela.ColourBar?
---@field legend_offsets { above: number, right: number } what stands between the frame and a legend outside it
---@field reach vela.Box the room that the grid has set aside for the axes, so that neighbours' labels line up
local Panel = {}
Panel.__index = Panel

local AXES = { "x", "y", "x2", "y2" }
local SIDES = { x = "bottom", y = "left", x2 = "top", y2 = "right" }

---@param item vela.PanelItem
---@param strokes vela.Stroke[]
---@param x_too boolean
local function add_strokes(item, strokes, x_too)
  item.strokes = list.join(item.strokes, strokes)
  for _, stroke in ipairs(strokes) do
    if x_too then item.x.extent:_cover(stroke, "x", item.y.extent) end
    item.y.extent:_cover(stroke, "y", item.x.extent)
  end
end

---@param plot vela.Plot
---@param shared { x: vela.Extent?, y: vela.Extent? }
---@return vela.Panel
function Panel._new(plot, shared)
  local axes, items, looks, coloured, pointed = {}, {}, {}, 0, 0
  for _, name in ipairs(AXES) do
    local options = plot.options[name]
    local extent = options.of and axes[name:sub(1, 1)].extent or shared[name] or Extent._new()
    if not options.of then extent:_obey(options) end
    axes[name] = Axis._new(name, options, extent)
  end
  for i, layer in ipairs(plot.layers) do
    if not layer.colour then coloured = coloured + 1 end
    if layer.kind == "points" then pointed = pointed + 1 end
    local second = layer.options.axis
    if second and axes[second].options.of then fail("%s is a second scale, so no layer can use it", second) end
    local colour = layer.colour or style.colour(style.nth(style.CYCLE, coloured))
    local look = colour .. (layer.options.dash or "")
    looks[look] = looks[look] or #list.keys(looks) + 1
    items[i] = { layer = layer, strokes = {}, x = axes[second == "x2" and "x2" or "x"],
      y = axes[second == "y2" and "y2" or "y"],
      ink = { index = looks[look], shape = style.nth(style.SHAPE_CYCLE, pointed), colour = colour } }
    for _, name in ipairs { "x", "y" } do
      local axis, column = items[i][name], layer.names[name]
      axis.used, axis.label = true, axis.label or column and text.with_unit(column)
    end
    add_strokes(items[i], layer.strokes, true)
  end
  return setmetatable({ plot = plot, axes = axes, items = items }, Panel)
end

---Samples functions across the x range, which every panel that shares it must have added to by now.
function Panel:_sample()
  for _, item in ipairs(self.items) do
    if item.layer.across then
      local low, high = item.x.extent:_range()
      if not low then fail("plot.%s needs a range, as nothing else in its plot gives one", item.layer.kind) end
      add_strokes(item, item.layer.across(assert(low), assert(high), item.x.extent.log), false)
    end
  end
end

---@param panel vela.Panel
local function settle_ranges(panel)
  local raw = list.find(panel.plot.layers, function(layer) return layer.options.plot end)
  for _, axis in pairs(panel.axes) do
    local low, high = axis.extent:_range()
    if not low and not raw then low, high = axis.extent.log and 0.1 or 0, 1 end
    axis.from, axis.to = low, high
    if axis.extent.reverse then axis.from, axis.to = high, low end
    if panel.plot.options.frame == false then axis.used, axis.label = false, nil end
  end
end

---Room for labels that stand above the frame, as a corner plot's figures do.
---@param panel vela.Panel
---@param device vela.Device
---@param width number
---@param height number
---@return number above
---@return number right
local function headroom(panel, device, width, height)
  local above, right = 0, 0
  for _, item in ipairs(panel.items) do
    local stroke = item.strokes[1]
    if stroke and stroke.kind == "text" and stroke.relative then
      local wide, tall = device:_measure(stroke.text, stroke.size)
      above = math.max(above, (stroke.y[1] - 1) * height + tall / 2)
      right = math.max(right, (stroke.x[1] - 1) * width + wide * (({ centre = 0.5, right = 0 })[stroke.align] or 1))
    end
  end
  return above, right
end

---Chooses ticks and the legend's place for a frame of about this size, and works out the margins.
---@param device vela.Device
---@param width number
---@param height number
function Panel:_measure(device, width, height)
  settle_ranges(self)
  local margins, axes = {}, self.axes
  for _, name in ipairs(AXES) do
    axes[name]:_graduate(device, axes[name]:_horizontal() and width or height)
    margins[SIDES[name]] = axes[name]:_room(device)
  end
  self.reach = { left = margins.left, right = margins.right, bottom = margins.bottom, top = margins.top }
  local label_on_top = axes.y:_label_on_top(device) or axes.y2:_label_on_top(device)
  local above, right = headroom(self, device, width, height)
  margins.top = math.max(margins.top + (label_on_top and style.LINE_HEIGHT or 0), above)
  margins.right = math.max(margins.right, right)
  self.colour_bar = not device.text and ColourBar._new(self.items, margins.right) or nil
  margins.right = margins.right + (self.colour_bar and ColourBar.ROOM or 0)
  self.legend_offsets = { above = margins.top, right = margins.right }
  local legend = Legend._new(self.items, self.plot.options.legend, device, width, height)
  if legend then
    local left, top = legend:_corner(legend.place, width, height)
    margins.top = margins.top + math.max(0, top - height)
    margins.right = margins.right + math.max(0, left + legend.width - width)
  end
  local title = self.plot.options.title
  if title then margins.top = margins.top + select(2, device:_measure(title)) + (device.text and 0 or 4) end
  local before, after = axes.x:_overhang(device, width)
  margins.left, margins.right = math.max(margins.left, before), math.max(margins.right, after)
  before, after = axes.y:_overhang(device, height)
  margins.bottom, margins.top = math.max(margins.bottom, before), math.max(margins.top, after)
  self.legend, self.margins = legend, margins
end

return Panel
