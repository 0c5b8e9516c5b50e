-- Rows whose cells are known by their place in the line. They are rewritten with delimiters, line for line.

local File = require "vela.table.read.file"
local list = require "vela.base.list"
local source = require "vela.core.source"
local subject = require "vela.base.subject"

local fixed = {}

---@class vela.Span
---@field name string
---@field from integer byte of the line
---@field to integer
---@field kind vela.ColumnKind?
---@field null string? what stands for a missing value

---@param text string
---@return string
function fixed.trim(text) return text:match "^%s*(.*%S)" or "" end

---A value that strays over the edge of its column would lose its sign, or some digits.
local function check_gap(file, line, from, to)
  local stray = line.text:sub(from, to):find "[%w.+-]"
  if stray then
    file:refuse("line %d has %s at byte %d, outside the columns that its header gives", line.line,
      File.quote(line.text:match("%S+", from + stray - 1)), from + stray - 1)
  end
end

---@param line vela.Line
---@param span vela.Span
---@return string cell with its quotes doubled
local function cell_of(line, span)
  local cell = fixed.trim(line.text:sub(span.from, span.to))
  if span.null and (cell == span.null or (tonumber(cell) or cell) == tonumber(span.null)) then return "" end
  if span.kind ~= "text" and cell:find "^%-+$" then return "" end
  if span.kind == "integer" and not subject.is_identifier(span.name) then cell = cell:gsub("^([+-]?)0+(%d)", "%1%2") end
  return (cell:gsub('"', '""'))
end

---@param file vela.InputFile
---@param line vela.Line
---@param spans vela.Span[]
---@return string
local function delimited(file, line, spans)
  local row, passed = {}, 0
  for j, span in ipairs(spans) do
    check_gap(file, line, passed + 1, span.from - 1)
    row[j], passed = cell_of(line, span), span.to
  end
  check_gap(file, line, passed + 1, -1)
  return '"' .. table.concat(row, '","') .. '"'
end

---Replaces the file's text by its rows as CSV.
---@param file vela.InputFile
---@param above vela.Line the last line of the header
---@param spans vela.Span[] in order
---@return vela.Header
function fixed.header(file, above, spans)
  if #spans > source.MOST_COLUMNS then file:refuse("it has more than the limit of %d columns", source.MOST_COLUMNS) end
  file:check_size(3 * #spans * (file:line_at(#file.text) - above.line))
  local rows, shortest = {}, nil
  for line in file:lines(above.next_position, above.next_line) do
    if line.line == file.unterminated and #line.text < (shortest or 0) then
      file:refuse("line %d looks truncated: it has no line end, and is shorter than those before it", line.line)
    end
    local is_row = line.text:find "%S"
    rows[#rows + 1] = is_row and delimited(file, line, spans) or ""
    if is_row then shortest = math.min(shortest or #line.text, #line.text) end
  end
  local kinds = list.map(spans, function(span) return span.kind end)
  file.text = table.concat(rows, "\n")
  return { names = list.map(spans, function(span) return span.name end), kinds = kinds, marks = {},
    place = { format = "ECSV", delimiter = ",", position = 1, line = above.next_line } }
end

---@param text string
---@return { from: integer, to: integer, text: string }[]
local function words_in(text)
  local words = {}
  for from, word in text:gmatch "()(%S+)" do words[#words + 1] = { from = from, to = from + #word - 1, text = word } end
  return words
end

---@return string? row with "" in its gaps; nil unless each word begins or ends with one name, and touches no other
local function with_gaps(text, names)
  local words, row, k = words_in(text), {}, 1
  if #words == 0 or #words >= #names or #text < names[#names].from or text:find '[\t"#]' then return nil end
  for j, name in ipairs(names) do
    local word = words[k]
    local is_under = word and (word.from == name.from or word.to == name.to)
      and (j == 1 or word.from > names[j - 1].to) and (j == #names or word.to < names[j + 1].from)
    row[j] = is_under and word.text or '""'
    if is_under then k = k + 1 end
  end
  return k > #words and table.concat(row, " ") or nil
end

---Writes out the empty cells of columns between blanks that line up under their names.
---@param file vela.InputFile
---@param header_line integer
---@return integer mended lines
function fixed.fill_gaps(file, header_line)
  local header, mended = file:line(header_line), 0
  local names = words_in((header.text:gsub("^(%s*)#", "%1 ")))
  local lines = { file.text:sub(1, header.next_position - 2) }
  file:check_size(3 * #names * file:line_at(#file.text))
  for line in file:lines(header.next_position, header.next_line) do
    local row = with_gaps(line.text, names)
    table.insert(lines, row or line.text)
    if row then mended = mended + 1 end
  end
  file.text = table.concat(lines, "\n") .. "\n"
  return mended
end

return fixed
