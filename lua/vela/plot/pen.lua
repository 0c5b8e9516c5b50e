-- Turns strokes and words into gnuplot commands for one device.

local list = require "vela.base.list"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

---Tables of numbers that the commands refer to; each stands once in a script.
---@class vela.Datablocks
---@field names table<string, string> by content
---@field [integer] string

---@class vela.Pen
---@field device vela.Device
---@field blocks vela.Datablocks
---@field commands string[]
---@field last { x: number[]?, y: number[]?, block: string? } the fill just drawn, whose outline has the same data
local Pen = {}
Pen.__index = Pen

-- What the dumb terminal draws its line types with.
local CHARACTERS = { "*", "#", "$", "%", "@", "&", "=" }
-- Cairo's time grows as the square of a path's crossings, so a line of more points than this is drawn in pieces.
local LONG, PIECE = 500, 24

---@param device vela.Device
---@param blocks vela.Datablocks
---@return vela.Pen
function Pen._new(device, blocks)
  return setmetatable({ device = device, blocks = blocks, commands = {}, last = {} }, Pen)
end

---@param pattern string for `string.format`
---@param ... any
function Pen:_write(pattern, ...) self.commands[#self.commands + 1] = pattern:format(...) end

---@param size number in ems
---@return string
function Pen:_font(size)
  return self.device.text and "" or (' font ",%.3g"'):format(style.EM * size * (self.device.font or 1))
end

---@param x number in points from the figure's lower left corner
---@param y number
---@return string
function Pen:_at(x, y)
  local device = self.device
  if device.text then -- gnuplot rounds down to a character
    x = (math.floor(x / device.CELL_WIDTH + 0.5) + 0.01) * device.CELL_WIDTH
    y = (math.floor(y / style.LINE_HEIGHT + 0.5) + 0.01) * style.LINE_HEIGHT
  end
  return ("screen %.5f, screen %.5f"):format(x / device.width, y / device.height)
end

---@param colour string "#rrggbb"
---@param opacity number?
---@return string
function Pen:_colour(colour, opacity)
  if self.device.text then return colour == "#000000" and "black" or ('rgb "%s"'):format(colour) end
  return ('rgb "#%02x%s"'):format(math.floor(255.5 - 255 * (opacity or 1)), colour:sub(2))
end

---Words whose middle is level with `position`, as gnuplot's coordinates.
---@param piece vela.Text
---@param position string
---@param look { align: string?, size: number?, rotate: number?, colour: string? }
function Pen:_words(piece, position, look)
  local _, lines = text.measure(piece)
  local rotate = not self.device.text and look.rotate or 0
  local lift = (lines - 1) / 2 * style.LINE_HEIGHT * (look.size or 1)
  self:_write("set label %s at %s %s%s textcolor %s%s%s front", text.quote(piece, self.device.text), position,
    look.align == "centre" and "center" or look.align or "left", self:_font(look.size or 1),
    self:_colour(look.colour or "#000000"), rotate ~= 0 and (" rotate by %g"):format(rotate) or "",
    lift > 0 and (" offset screen %.5f, screen %.5f"):format(-lift * math.sin(math.rad(rotate)) / self.device.width,
      lift * math.cos(math.rad(rotate)) / self.device.height) or "")
end

---@class vela.Ink how a layer is told from the others in its panel
---@field colour string
---@field shape string
---@field index integer counts the colours and dashes, which a terminal tells apart by character

---Whether a terminal draws it with dots.
---@param stroke vela.Stroke
---@param ink vela.Ink
---@return boolean
local function faint(stroke, ink) return stroke.bars or stroke.kind == "fill" or ink.colour == style.colour "grey" end

---What a terminal draws a line with.
---@param stroke vela.Stroke
---@param ink vela.Ink
---@return string
function Pen:_character(stroke, ink)
  if faint(stroke, ink) then return "." end
  if not self.device.coloured then return style.nth(CHARACTERS, ink.index) end
  return ink.colour == style.colour "black" and "-" or "+"
end

---@param stroke vela.Stroke
---@param ink vela.Ink
---@return string
function Pen:_line_style(stroke, ink)
  local colour = self:_colour(ink.colour, stroke.opacity)
  if self.device.text then
    local linetype = faint(stroke, ink) and 0 or (ink.index - 1) % #CHARACTERS + 1
    return ("linetype %d linecolor %s"):format(linetype, colour)
  end
  return ("linecolor %s linewidth %.3g dashtype %s"):format(colour, (stroke.width or style.LINE) * self.device.line,
    style.DASHES[stroke.dash or "solid"])
end

---@param stroke vela.Stroke
---@param ink vela.Ink
---@param is_shaded? boolean whether the data give each point's colour
---@return string
function Pen:_point_style(stroke, ink, is_shaded)
  local shape = style.SHAPES[stroke.shape or ink.shape]
  local colour = is_shaded and "palette" or self:_colour(ink.colour, stroke.opacity)
  if self.device.text then return ('pointtype "%s" textcolor %s'):format(shape[3], colour) end
  local outlined = stroke.open or shape[1] == shape[2]
  local radius = style.POINT_RADIUS * stroke.size * (shape[1] > 7 and 1.25 or 1)
  return ("pointtype %d pointsize %.3g linewidth %.3g linecolor %s"):format(shape[stroke.open and 2 or 1],
    radius * self.device.point, (outlined and 1 or 0.1) * self.device.line, colour)
end

---@param colour string
---@param opacity number
---@return string
function Pen:_fill_style(colour, opacity)
  return ("fillcolor %s fillstyle transparent solid %.3g noborder"):format(self:_colour(colour), opacity)
end

---Infinities go to the frame's edge, as do lines that fall off a logarithmic axis.
---@param stroke vela.Stroke
---@param name "x"|"y"
---@param axis vela.Axis
---@return number[] values the stroke's own, if none is moved
local function bounded(stroke, name, axis)
  local from, to = axis.from or -1e30, axis.to or 1e30
  local low, high = math.min(from, to), math.max(from, to)
  local least, infinity = axis.extent.log and stroke.kind ~= "points" and 0 or -math.huge, math.huge
  local given, values = stroke[name], nil
  for i = 1, #given do
    if given[i] <= least or given[i] == infinity then
      values = values or list.join(given)
      values[i] = given[i] <= least and low or high
    end
  end
  return values or given
end

---Of each run of points within one column of pixels, only the ends, the lowest and the highest can be seen.
---@param x number[]
---@param y number[]
---@param pixel_of fun(x: number): number
---@return number[] x
---@return number[] y
local function thinned(x, y, pixel_of)
  local kept, first, lowest, highest, pixel = {}, 1, 1, 1, nil
  for i = 1, #x + 1 do
    local own = i <= #x and y[i] == y[i] and pixel_of(x[i]) or 0 / 0
    if own ~= pixel and i > 1 then
      for _, row in ipairs { first, math.min(lowest, highest), math.max(lowest, highest), i - 1 } do
        if row ~= kept[#kept] then kept[#kept + 1] = row end
      end
      first, lowest, highest = i, i, i
    elseif i > 1 then
      if y[i] < y[lowest] then lowest = i end
      if y[i] > y[highest] then highest = i end
    end
    pixel = own
  end
  return list.map(kept, function(row) return x[row] end), list.map(kept, function(row) return y[row] end)
end

---@param x number[]
---@param y number[]
---@param shades? number[] a third column
---@param piece? integer a line is cut into overlapping pieces of so many points
---@return string? name nil if there is nothing to draw
function Pen:_datablock(x, y, shades, piece)
  local rows, empty, run = {}, true, 0
  for i = 1, #x do
    local whole = x[i] == x[i] and y[i] == y[i]
    run = whole and run + 1 or 0
    if piece and run > piece then
      table.move({ "", rows[#rows - 1], rows[#rows] }, 1, 3, #rows + 1, rows)
      run = 3
    end
    if whole then
      rows[#rows + 1] = (shades and "%.12g %.12g %.12g" or "%.12g %.12g"):format(x[i], y[i], shades and shades[i])
    elseif not empty and rows[#rows] ~= "" then
      rows[#rows + 1] = ""
    end
    empty = empty and not whole
  end
  if empty then return nil end
  local content, blocks = table.concat(rows, "\n"), self.blocks
  if not blocks.names[content] then
    blocks.names[content] = "$data" .. #blocks + 1
    blocks[#blocks + 1] = ("%s << EOD\n%s\nEOD"):format(blocks.names[content], content)
  end
  return blocks.names[content]
end

---@param stroke vela.Stroke
---@param i integer
---@param x_axis vela.Axis
---@param y_axis vela.Axis
---@return string
local function position(stroke, i, x_axis, y_axis)
  local function system(axis)
    if stroke.relative then return "graph" end
    return #axis.name == 1 and "first" or "second"
  end
  return ("%s %.12g, %s %.12g"):format(system(x_axis), stroke.x[i], system(y_axis), stroke.y[i])
end

---Writes the commands for a stroke.
---@param stroke vela.Stroke
---@param ink vela.Ink
---@param x_axis vela.Axis
---@param y_axis vela.Axis
---@return string? clause what it adds to the panel's plot command
function Pen:_draw(stroke, ink, x_axis, y_axis)
  if stroke.kind == "raw" then
    self:_write("%s", stroke.commands)
    return stroke.clause
  elseif stroke.kind == "text" then
    return self:_words(stroke.text, position(stroke, 1, x_axis, y_axis),
      { align = stroke.align, size = stroke.size, rotate = stroke.rotate, colour = ink.colour })
  elseif stroke.kind == "arrow" then
    return self:_write("set arrow from %s to %s head filled size screen %.5f,20 fixed %s front",
      position(stroke, 1, x_axis, y_axis), position(stroke, 2, x_axis, y_axis),
      (3.5 + 2 * stroke.width) / self.device.width, self:_line_style(stroke, ink))
  end
  local x, y, pixels = bounded(stroke, "x", x_axis), bounded(stroke, "y", y_axis), self.device.pixels
  local is_long = pixels and stroke.kind ~= "points" and #x > LONG
  if is_long and x_axis.from and not stroke.bars then
    x, y = thinned(x, y, function(at) return x_axis:_fraction(at) * pixels // 1 end)
  end
  local shades = not self.device.text and stroke.shades or nil
  local is_in_pieces = is_long and stroke.kind == "line" and not stroke.dash
  local is_outline = x == self.last.x and y == self.last.y and stroke.kind == "line" and not is_long
  local block = is_outline and self.last.block or self:_datablock(x, y, shades, is_in_pieces and PIECE or nil)
  self.last = stroke.kind == "fill" and { x = x, y = y, block = block } or {}
  local look = "lines " .. self:_line_style(stroke, ink)
  if stroke.kind == "points" then
    look = "points " .. self:_point_style(stroke, ink, shades ~= nil)
  elseif stroke.kind == "fill" and not self.device.text then
    look = "filledcurves closed " .. self:_fill_style(ink.colour, stroke.opacity)
  end
  return block and ("%s axes x%dy%d notitle with %s"):format(block, #x_axis.name, #y_axis.name, look)
end

return Pen
