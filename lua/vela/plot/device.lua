-- Where a figure is drawn. Layout is in points everywhere; a terminal's character is 6 by 12 of them.

local style = require "vela.plot.style"
local text = require "vela.plot.text"

---@class vela.Device
---@field terminal string the gnuplot command that selects it
---@field width number in points
---@field height number
---@field line number gnuplot's linewidth for one point
---@field point number its pointsize for a radius of one point
---@field tick number its tic scale for one point
---@field text boolean whether it draws with characters
---@field coloured boolean? whether those characters have colours
---@field pixels number? across a picture that is made of them
---@field ticks table? those chosen so far, by what they depend on
---@field font number? its font size for one point, where the terminal cannot scale them all
local Device = { CELL_WIDTH = 6 }
Device.__index = Device

local DOTS_PER_INCH, MOST_DOTS, WINDOW_DOTS = 200, 3200, 950

---@param fields table
---@return vela.Device
local function new(fields)
  fields.text = fields.text or false
  return setmetatable(fields, Device)
end

---The size of a figure in the points of its layout, which has a font of `style.EM`. A larger font magnifies them.
---@alias vela.Sheet { width: number, height: number, magnification: number, font: string?, dpi: number? }

---The file formats.
---@type table<string, fun(sheet: vela.Sheet): vela.Device>
Device.FORMATS = {
  png = function(sheet)
    local width, height = sheet.width, sheet.height
    local dots = math.min(sheet.magnification * (sheet.dpi or DOTS_PER_INCH) / 72, MOST_DOTS / math.max(width, height))
    return new { width = width, height = height, line = dots, point = dots / 3, tick = 1 / 5, pixels = width * dots,
      terminal = ('set terminal pngcairo size %.0f,%.0f font "%s,%d" fontscale %.4f rounded dashlength 2')
        :format(width * dots, height * dots, sheet.font or "sans", style.EM, 0.75 * dots) }
  end,
  pdf = function(sheet)
    local scale = sheet.magnification
    return new { width = sheet.width, height = sheet.height, line = 2 * scale, point = scale / 3, tick = 1 / 5,
      terminal = ('set terminal pdfcairo size %.3fin,%.3fin font "%s,%d" fontscale %.4g rounded dashlength 2'):format(
        scale * sheet.width / 72, scale * sheet.height / 72, sheet.font or "sans", style.EM, 0.75 * scale) }
  end,
  svg = function(sheet)
    local dots = sheet.magnification * 4 / 3
    return new { width = sheet.width, height = sheet.height, line = dots, point = dots / 5, tick = 1 / 5,
      terminal = ('set terminal svg size %.0f,%.0f font "%s,%d" fontscale %.4f background "white" rounded')
        :format(sheet.width * dots, sheet.height * dots, sheet.font or "sans-serif", style.EM, dots) }
  end,
}

---A window of whichever kind gnuplot has chosen, shrunk if need be to fit a screen.
---@param sheet vela.Sheet
---@return vela.Device
function Device._window(sheet)
  local width, height = sheet.width, sheet.height
  local dots = math.min(2 * sheet.magnification, 1.6 * WINDOW_DOTS / width, WINDOW_DOTS / height)
  return new { width = width, height = height, line = dots, point = dots / 3.5, tick = 1 / 5, font = 0.75 * dots,
    terminal = ([[eval "set terminal " . GPVAL_TERM . " persist size %.0f,%.0f font '%s,%.0f'"]]):format(
      width * dots, height * dots, sheet.font or "sans", style.EM * 0.75 * dots) }
end

---@param columns integer
---@param rows integer
---@param colour boolean
---@return vela.Device
function Device._terminal(columns, rows, colour)
  return new { width = (columns - 1) * Device.CELL_WIDTH, height = (rows - 1) * style.LINE_HEIGHT, text = true,
    coloured = colour, line = 1, point = 1, tick = 0.1 / style.TICK,
    terminal = ("set terminal dumb nofeed size %d,%d %s"):format(columns, rows, colour and "ansi256" or "mono") }
end

---@param piece vela.Text
---@param size number? in ems
---@return number width in points
---@return number height
function Device:_measure(piece, size)
  local ems, lines = text.measure(piece, self.text)
  size = not self.text and size or 1
  return ems * style.EM * size, lines * style.LINE_HEIGHT * size
end

return Device
