-- Aligned text that suits the width of the terminal. No result ends in a newline.

local list = require "vela.base.list"
local terminal = require "vela.host.terminal"

local layout = { GAP = 2 }

local NARROWEST_PROSE = 24

---The cells that a text takes up on a terminal.
---@param text string
---@return integer
function layout.width(text)
  if not text:find "[\27\128-\255]" or not utf8.len(text) then return #text end
  local width = 0
  for _, code in utf8.codes((text:gsub("\27%[[%d;]*m", ""))) do
    width = width + terminal.cells(code)
  end
  return width
end

---Breaks each line of a text at spaces. A line's own indentation goes on in the lines made from it.
---@param text string
---@param options? { width: integer?, indent: string? } the terminal's width; what goes before every line
---@return string
function layout.wrap(text, options)
  options = options or {}
  local room, lines = options.width or terminal.size(), {}
  for margin, words in (text .. "\n"):gmatch "( *)([^\n]*)\n" do
    local indent, line = (options.indent or "") .. margin, nil
    for spaces, word in words:gmatch "( *)([^ ]+)" do
      if line and layout.width(line .. spaces .. word) <= room then
        line = line .. spaces .. word
      else
        lines[#lines + 1] = line
        line = indent .. word
      end
    end
    lines[#lines + 1] = line or ""
  end
  return table.concat(lines, "\n")
end

---@param rows string[][]
---@return integer[]
local function column_widths(rows)
  local widths = {}
  for _, row in ipairs(rows) do
    for j, cell in ipairs(row) do widths[j] = math.max(widths[j] or 0, layout.width(cell)) end
  end
  return widths
end

---Shares the columns out among blocks that fit, each of which starts with the first column. A last column that is
---aligned left may be narrowed instead, in `widths`.
---@return integer[][]
local function split_into_blocks(widths, align, room)
  local blocks, used = { { 1 } }, widths[1]
  for j = 2, #widths do
    local left = room - used - layout.GAP
    local is_prose = j == #widths and align:sub(j, j) ~= "r" and left >= NARROWEST_PROSE
    if is_prose then widths[j] = math.min(widths[j], left) end
    if widths[j] > left and #blocks[#blocks] > 1 then
      table.insert(blocks, { 1 })
      used = widths[1]
    end
    table.insert(blocks[#blocks], j)
    used = used + layout.GAP + widths[j]
  end
  return blocks
end

local function aligned_line(row, block, widths, align)
  local line, start = "", 0
  for _, j in ipairs(block) do
    local cell = row[j] or ""
    local spare = widths[j] - layout.width(cell)
    if spare < 0 then cell = layout.wrap(cell, { width = widths[j] }):gsub("\n", "\n" .. (" "):rep(start)) end
    line = line .. (align:sub(j, j) == "r" and (" "):rep(spare) .. cell or cell .. (" "):rep(spare))
      .. (" "):rep(layout.GAP)
    start = start + widths[j] + layout.GAP
  end
  return line:match "^.*[^ ]" or ""
end

---@class vela.GridOptions
---@field header? string[] a first row
---@field align? string "l" or "r" for each column; left unless given
---@field width? integer the terminal's; a file or a pipe has no limit

---Aligns rows of cells. Nothing is cut off: columns that do not fit go on in a block below.
---@param rows string[][]
---@param options? vela.GridOptions
---@return string
function layout.grid(rows, options)
  options = options or {}
  rows = list.join({ options.header }, rows)
  local widths, align = column_widths(rows), options.align or ""
  if #widths == 0 then return "" end
  local room = options.width or terminal.is_terminal(io.stdout) and terminal.size() or math.huge
  local lines = {}
  for b, block in ipairs(split_into_blocks(widths, align, room)) do
    if b > 1 then lines[#lines + 1] = "" end
    for _, row in ipairs(rows) do lines[#lines + 1] = aligned_line(row, block, widths, align) end
  end
  return table.concat(lines, "\n")
end

---@param count integer
---@param noun string
---@return string phrase such as "2 rows"
function layout.counted(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

---A value, down to its error's third digit; or second, if that error begins with 3 or more.
---@param value number?
---@param error number?
---@return string
function layout.number(value, error)
  if not value then return "-" end
  if not (error and error > 0 and error < math.huge) then return ("%.6g"):format(value) end
  local decimals = 1 - math.floor(math.log(error / 3, 10))
  if decimals > 8 or decimals < -4 then
    local digits = math.floor(math.log(math.max(math.abs(value), error), 10)) + decimals
    return ("%%.%de"):format(math.min(digits, 16)):format(value)
  end
  return ("%%.%df"):format(math.max(decimals, 0)):format(value)
end

---@param value number
---@param error number
---@return string text such as "71.54 ± 0.98"
function layout.measure(value, error) return layout.number(value, error) .. " ± " .. layout.number(error, error) end

return layout
