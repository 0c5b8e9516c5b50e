-- Panels in rows and columns, with their frames and labels lined up.

local Extent = require "vela.plot.extent"
local Panel = require "vela.plot.panel"
local list = require "vela.base.list"
local style = require "vela.plot.style"

---@class vela.Grid: vela.Placeable
---@field cells { node: vela.Grid|vela.Panel, row: integer, column: integer }[]
---@field widths number[] relative
---@field heights number[]
---@field tight_rows boolean? whether the rows stand close, with no numbers between them
---@field tight_columns boolean?
---@field column_gaps number[] before each column
---@field row_gaps number[] above each row
local Grid = {}
Grid.__index = Grid

local TIGHT, LOOSE = 4, 12

---Hides the numbers of shared axes but for the outermost panel.
---@param grid vela.Grid
local function share(grid)
  local options, lowest, first = grid.plot.options, {}, {}
  for _, cell in ipairs(grid.cells) do lowest[cell.column], first[cell.row] = cell, first[cell.row] or cell end
  for _, cell in ipairs(grid.cells) do
    local axes = cell.node.axes
    if axes and options.share_x and cell ~= lowest[cell.column] then axes.x.numbered, axes.x.label = false, nil end
    if axes and options.share_y and cell ~= first[cell.row] then axes.y.numbered, axes.y.label = false, nil end
  end
  -- Panels with nothing between them close up, and their numbers must then keep inside their own edges.
  for _, cell in ipairs(grid.cells) do
    local axes = cell.node.axes
    grid.tight_rows = grid.tight_rows or axes and not axes.x.numbered and cell ~= lowest[cell.column]
    grid.tight_columns = grid.tight_columns or axes and not axes.y.numbered and cell ~= first[cell.row]
  end
  for _, cell in ipairs(grid.cells) do
    local axes = cell.node.axes
    if axes then axes.x.crowded, axes.y.crowded = grid.tight_columns, grid.tight_rows end
  end
end

---Builds the tree of grids and panels for a plot.
---@param plot vela.Plot
---@param panels vela.Panel[] every panel is added to it
---@param shared? { x: vela.Extent?, y: vela.Extent? }
---@return vela.Grid|vela.Panel
function Grid._build(plot, panels, shared)
  local node
  if plot.cells then
    local options, extents = plot.options, { x = {}, y = {} }
    node = setmetatable({ plot = plot, cells = {}, widths = options.widths or list.filled(options.columns, 1),
      heights = options.heights or list.filled(math.ceil(#plot.cells / options.columns), 1) }, Grid)
    for i, cell in ipairs(plot.cells) do
      local row, column = (i - 1) // options.columns + 1, (i - 1) % options.columns + 1
      extents.x[column] = extents.x[column] or options.share_x and Extent._new()
      extents.y[row] = extents.y[row] or options.share_y and Extent._new()
      local inner = cell and Grid._build(cell, panels, { x = extents.x[column], y = extents.y[row] })
      if inner then table.insert(node.cells, { row = row, column = column, node = inner }) end
    end
    share(node)
  else
    node = Panel._new(plot, shared or {})
    panels[#panels + 1] = node
  end
  node.insets = list.map(plot.insets, function(inset)
    return { node = Grid._build(inset.plot, panels), x = inset.x, y = inset.y }
  end)
  return node
end

---The margins on one side, by column or row. One that faces an empty cell spills into it.
---@param grid vela.Grid
---@param side "left"|"right"|"top"|"bottom"
---@return number[]
local function margins_on(grid, side)
  local key = (side == "left" or side == "right") and "column" or "row"
  local found = list.map(key == "column" and grid.widths or grid.heights, function() return 0 end)
  local columns, step, reach = #grid.widths, (side == "left" or side == "top") and -1 or 1, {}
  for _, cell in ipairs(grid.cells) do
    local index = (cell.row - 1) * columns + cell.column + step * (key == "row" and columns or 1)
    local spills = found[cell[key] + step] and not grid.plot.cells[index]
    if not spills then found[cell[key]] = math.max(found[cell[key]], cell.node.margins[side]) end
    if cell.node.reach then reach[cell[key]] = math.max(reach[cell[key]] or 0, cell.node.reach[side]) end
  end
  for _, cell in ipairs(grid.cells) do
    if cell.node.reach and side ~= "top" then cell.node.reach[side] = reach[cell[key]] end
  end
  return found
end

---@param before number[] each column's or row's margin on the side towards the first
---@param after number[]
---@param tight boolean?
---@param least number
---@return number[]
local function gaps(before, after, tight, least)
  return list.map(before, function(margin, i)
    if i == 1 then return 0 end
    local needed = margin + after[i - 1]
    return needed + math.max(least, tight and needed < 3 and TIGHT or LOOSE)
  end)
end

---The start and length of each column or row.
---@param sizes number[]
---@param before number[] gaps
---@param length number
---@return number[][]
local function spans(sizes, before, length)
  local unit, start = math.max(1, length - list.sum(before)) / list.sum(sizes), 0
  return list.map(sizes, function(size, i)
    start = start + before[i] + size * unit
    return { start - size * unit, size * unit }
  end)
end

---@param device vela.Device
---@param width number from the first frame's left edge to the last one's right, roughly
---@param height number
function Grid:_measure(device, width, height)
  local columns = spans(self.widths, self.column_gaps or list.filled(#self.widths, 1), width)
  local rows = spans(self.heights, self.row_gaps or list.filled(#self.heights, 1), height)
  for _, cell in ipairs(self.cells) do cell.node:_measure(device, columns[cell.column][2], rows[cell.row][2]) end
  local left, right = margins_on(self, "left"), margins_on(self, "right")
  local top, bottom = margins_on(self, "top"), margins_on(self, "bottom")
  self.column_gaps = gaps(left, right, self.tight_columns, device.text and device.CELL_WIDTH or 0)
  self.row_gaps = gaps(top, bottom, self.tight_rows, device.text and style.LINE_HEIGHT or 0)
  local title = self.plot.options.title
  self.margins = { left = left[1], right = right[#right], bottom = bottom[#bottom],
    top = top[1] + (title and select(2, device:_measure(title, 1.1)) + 4 or 0) }
end

---Each cell with the box of its frames.
---@param box vela.Box
---@return { node: vela.Grid|vela.Panel, box: vela.Box }[]
function Grid:_place(box)
  local columns = spans(self.widths, self.column_gaps, box.right - box.left)
  local rows = spans(self.heights, self.row_gaps, box.top - box.bottom)
  return list.map(self.cells, function(cell)
    local left, top = box.left + columns[cell.column][1], box.top - rows[cell.row][1]
    return { node = cell.node,
      box = { left = left, right = left + columns[cell.column][2], top = top, bottom = top - rows[cell.row][2] } }
  end)
end

return Grid
