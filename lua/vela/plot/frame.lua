-- The gnuplot commands for one measured panel in its place.

local list = require "vela.base.list"
local style = require "vela.plot.style"

local frame = {}

local OPPOSITE = { x = "x2", y = "y2" }
local NUMBER_OFFSETS = { x = "0,0.15", x2 = "0,-0.15", y = "0.4,0", y2 = "-0.4,0" } -- in characters

---@param pen vela.Pen
---@param axis vela.Axis
---@param mirrored boolean
local function set_axis(pen, axis, mirrored)
  local name, device = axis.name, pen.device
  if axis.extent.log then pen:_write("set logscale %s", name) end
  if axis.from then pen:_write("set %srange [%.15g:%.15g]", name, axis.from, axis.to) end
  local free = not axis.from
  if not axis.used or axis.options.ticks == false or not free and #axis.major == 0 then
    return pen:_write("unset %stics", name)
  end
  local numbered = {}
  local entries = list.map(axis.major, function(tick)
    numbered[("%.9g"):format(tick.at)] = true
    local number = axis.numbered and not tick.named and tick.text or ""
    return ('"%s" %.15g'):format(device.text and number:gsub("−", "-") or number, tick.at)
  end)
  for _, at in ipairs(axis.minor) do
    if not numbered[("%.9g"):format(at)] then entries[#entries + 1] = ('"" %.15g 1'):format(at) end
  end
  local tilted = axis.options.tilt and axis:_horizontal() and not device.text
  local look = tilted and ("rotate by 45 %s offset 0.3,-0.1"):format(name == "x" and "right" or "left")
    or device.text and "" or "offset " .. NUMBER_OFFSETS[name]
  local ticks = "(" .. table.concat(entries, ", ") .. ")"
  if free then ticks = axis.numbered and "autofreq" or 'format ""' end
  pen:_write("set %stics %s scale %.3g,%.3g %s%s %s", name, mirrored and not device.text and "mirror" or "nomirror",
    style.TICK * device.tick, style.TICK * device.tick / 2, look, pen:_font(style.SMALL), ticks)
end

---Writes words beside an axis.
---@param pen vela.Pen
---@param axis vela.Axis
---@param box vela.Box
---@param piece vela.Text
---@param fraction number along the axis
---@param gap number from the frame to the near side of the words
---@param look { size: number?, rotate: number? }
local function beside(pen, axis, box, piece, fraction, gap, look)
  local _, height = pen.device:_measure(piece, look.size)
  local outward, across = #axis.name == 1 and -1 or 1, axis:_horizontal() or look.rotate
  local distance = gap + (across and (pen.device.text and height or height / 2) or 0)
  local x, y = box.left + fraction * (box.right - box.left), box.bottom + fraction * (box.top - box.bottom)
  if axis:_horizontal() then
    y = (outward < 0 and box.bottom or box.top) + outward * distance
  else
    x = (outward < 0 and box.left or box.right) + outward * distance
  end
  local side = outward < 0 and "right" or "left"
  pen:_words(piece, pen:_at(x, y), { align = across and "centre" or side, size = look.size, rotate = look.rotate })
end

---Ticks' names are written as labels: gnuplot would read them as formats, and cut them short.
---@param pen vela.Pen
---@param axis vela.Axis
---@param box vela.Box
---@param reach number
local function name_axis(pen, axis, box, reach)
  local device, horizontal = pen.device, axis:_horizontal()
  for _, tick in ipairs(axis:_numbered()) do
    if tick.named then
      beside(pen, axis, box, tick.text, axis:_fraction(tick.at), device.text and horizontal and 0 or 0.5 * style.EM,
        { size = style.SMALL })
    end
  end
  if not axis.used or not axis.label or axis.label == "" then return end
  local width, height = device:_measure(axis.label)
  if axis:_label_on_top(device) then
    local first = axis.name == "y"
    return pen:_words(axis.label, pen:_at(first and box.left or box.right, box.top + style.LINE_HEIGHT),
      { align = first and "left" or "right" })
  end
  local turned = not horizontal and not device.text
  local thickness = (horizontal or turned) and height or width
  local gap = reach - thickness - (device.text and 0 or 1)
  beside(pen, axis, box, axis.label, 0.5, gap, { rotate = turned and 90 or nil })
end

---@param pen vela.Pen
---@param panel vela.Panel
---@param box vela.Box of the frame
local function annotate(pen, panel, box)
  for _, pair in ipairs { { "x", "bottom" }, { "y", "left" }, { "x2", "top" }, { "y2", "right" } } do
    name_axis(pen, panel.axes[pair[1]], box, panel.reach[pair[2]])
  end
  if panel.colour_bar then panel.colour_bar:_draw(pen, box) end
  local legend, title = panel.legend, panel.plot.options.title
  if legend then
    local left, top = legend:_corner(legend.place, box.right - box.left, box.top - box.bottom)
    legend:_draw(pen, box.left + left + (legend.place == "right" and panel.legend_offsets.right or 0),
      box.bottom + top + (legend.place == "above" and panel.legend_offsets.above or 0))
  end
  if title then
    local _, height = pen.device:_measure(title)
    pen:_words(title, pen:_at((box.left + box.right) / 2, box.top + panel.margins.top - (height - 1) / 2),
      { align = "centre" })
  end
end

---@param pen vela.Pen
---@param panel vela.Panel
---@param box vela.Box of the frame
function frame.draw(pen, panel, box)
  local device, axes = pen.device, panel.axes
  local left, bottom, right, top = (pen:_at(box.left, box.bottom) .. ", " .. pen:_at(box.right, box.top))
    :match "^(.-), (.-), (.-), (.-)$"
  pen:_write("set lmargin at %s; set rmargin at %s; set bmargin at %s; set tmargin at %s", left, right, bottom, top)
  if panel.plot.options.frame == false then
    pen:_write "unset border"
  elseif not device.text then
    pen:_write("set border front linewidth %.3g", style.THIN * device.line)
    pen:_write('set grid linetype 1 linecolor rgb "#c0808080" linewidth %.3g; unset grid', style.THIN * device.line)
    pen:_write('set object rectangle from graph 0,0 to graph 1,1 behind %s', pen:_fill_style("#ffffff", 1))
  end
  pen:_write "set clip two; set tics front"
  for _, name in ipairs { "x", "y", "x2", "y2" } do
    if #name == 1 or axes[name].used then
      set_axis(pen, axes[name], OPPOSITE[name] ~= nil and not axes[OPPOSITE[name]].used)
    end
  end
  annotate(pen, panel, box)
  local clauses = {}
  for _, item in ipairs(panel.items) do
    local outlined = item.strokes[#item.strokes].kind == "line"
    for _, stroke in ipairs(item.strokes) do
      local is_redundant = stroke.kind == "fill" and outlined
      local is_crowded = stroke.bars and #stroke.x > 120
      local clutter = device.text and (is_redundant or is_crowded)
      if not clutter then clauses[#clauses + 1] = pen:_draw(stroke, item.ink, item.x, item.y) end
    end
  end
  pen:_write("plot %s", #clauses > 0 and table.concat(clauses, ", \\\n  ") or "NaN notitle")
end

return frame
