-- A whole plot as gnuplot commands for one device.

local Grid = require "vela.plot.grid"
local Pen = require "vela.plot.pen"
local frame = require "vela.plot.frame"
local marks = require "vela.base.marks"
local style = require "vela.plot.style"

local figure = {}

local EDGE, LEAST_FRAME = 6, 24

---How many panels a plot is wide and high.
---@param plot vela.Plot
---@return integer columns
---@return integer rows
function figure.panels(plot)
  if not plot.cells then return 1, 1 end
  local per_row, columns, rows = plot.options.columns, 0, 0
  for first = 1, #plot.cells, per_row do
    local across, down = 0, 1
    for i = first, first + per_row - 1 do
      local wide, high = figure.panels(plot.cells[i] or {})
      across, down = across + wide, math.max(down, high)
    end
    columns, rows = math.max(columns, across), rows + down
  end
  return columns, rows
end

---@param plot vela.Plot
---@return vela.Sheet
function figure.sheet(plot)
  local columns, rows = figure.panels(plot)
  local inches = plot.options.size or { 1.4 + 4 * columns, 1.2 + 2.6 * rows }
  local magnification = (plot.options.font_size or style.EM) / style.EM
  return { width = 72 * inches[1] / magnification, height = 72 * inches[2] / magnification,
    magnification = magnification, font = plot.options.font, dpi = plot.options.dpi }
end

---@param pen vela.Pen
---@param node vela.Grid|vela.Panel
---@param box vela.Box
---@param placed { node: vela.Panel, box: vela.Box }[] its panels are added
---@param captions table[] and the titles of its grids
local function place(pen, node, box, placed, captions)
  if node.cells then
    local title = node.plot.options.title
    if title then
      local _, height = pen.device:_measure(title, 1.1)
      table.insert(captions, { title, (box.left + box.right) / 2, box.top + node.margins.top - height / 2,
        { align = "centre", size = 1.1 } })
    end
    for _, cell in ipairs(node:_place(box)) do place(pen, cell.node, cell.box, placed, captions) end
  else
    placed[#placed + 1] = { node = node --[[@as vela.Panel]], box = box }
  end
  local width, height = box.right - box.left, box.top - box.bottom
  for _, inset in ipairs(node.insets) do
    inset.node:_measure(pen.device, width * (inset.x[2] - inset.x[1]), height * (inset.y[2] - inset.y[1]))
    place(pen, inset.node, { left = box.left + width * inset.x[1], right = box.left + width * inset.x[2],
      bottom = box.bottom + height * inset.y[1], top = box.bottom + height * inset.y[2] }, placed, captions)
  end
end

---Margins depend on ticks, and ticks on the room that margins leave; a few rounds settle both.
---@param root vela.Grid|vela.Panel
---@param device vela.Device
---@param top number
---@return vela.Box
local function settle(root, device, top)
  local box = { left = 0.12 * device.width, right = device.width, bottom = 0.12 * top, top = top }
  local edge = device.text and 0 or EDGE
  for _ = 1, 3 do
    root:_measure(device, math.max(1, box.right - box.left), math.max(1, box.top - box.bottom))
    local margins = root.margins
    box = { left = edge + margins.left, right = device.width - EDGE - margins.right, bottom = edge + margins.bottom,
      top = top - edge - margins.top }
  end
  return box
end

---@param plot vela.Plot
---@param device vela.Device
---@param blocks vela.Datablocks the data is added to it
---@return string? commands all but the choice of terminal; nil if the panels do not fit
function figure.commands(plot, device, blocks)
  local pen, panels, placed, captions = Pen._new(device, blocks), {}, {}, {}
  local root = Grid._build(plot, panels)
  for _, panel in ipairs(panels) do panel:_sample() end
  local banner = marks.banner(marks.union(plot.marks, marks.of_run())):gsub("\n", "")
  local size = device.text and 1 or math.min(math.max(1, device.width / 600), (device.width - 2 * EDGE)
    / math.max(1, device:_measure(banner)))
  local top = device.height - (banner == "" and 0 or style.LINE_HEIGHT * size)
  captions[1] = banner ~= "" and { banner, device.width - EDGE, device.height - (device.text and 0 or 8 * size),
    { align = "right", size = size, colour = style.colour "red" } } or nil
  place(pen, root, settle(root, device, top), placed, captions)
  if #placed > 1 then pen:_write "set multiplot" end
  for i, panel in ipairs(placed) do
    local box = panel.box
    if math.min(box.right - box.left, box.top - box.bottom) < LEAST_FRAME then return nil end
    pen:_write "reset"
    if i == #placed then
      for _, caption in ipairs(captions) do pen:_words(caption[1], pen:_at(caption[2], caption[3]), caption[4]) end
    end
    frame.draw(pen, panel.node, box)
  end
  if #placed > 1 then pen:_write "unset multiplot" end
  return table.concat(pen.commands, "\n")
end

return figure
