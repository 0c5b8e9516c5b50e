-- How tables, columns and matrices print.

local Column = require "vela.table.column" ---@class vela.Column
local Matrix = require "vela.table.matrix" ---@class vela.Matrix
local Table = require "vela.table.table" ---@class vela.Table
local column = require "vela.core.column"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local subject = require "vela.base.subject"
local terminal = require "vela.host.terminal"
local weights = require "vela.table.weights"

local show = {}

local MISSING, LEFT_OUT = "–", "⋮"
local MOST_ROWS, ROWS_AT_EACH_END, LONGEST_TEXT = 60, 5, 32
local FEW_COLUMNS = 10 -- all of which are shown, in blocks if need be
local DIGITS, FEWEST_DIGITS = 7, 4 -- significant, of a column's largest and smallest number
local WIDEST_NUMBER, VARIED = 11, "%.6g"

---Text with its control characters spelt out, so that a file's contents cannot steer the terminal.
---@param text string
---@return string
function show.text(text)
  return (text:gsub(utf8.len(text) and "%c" or "[%c\128-\255]", function(byte)
    return byte == "\n" and "\\n" or byte == "\t" and "\\t" or ("\\x%02X"):format(byte:byte())
  end))
end

---@param value any a cell
---@return string
function show.value(value)
  if value == nil then return MISSING end
  return math.type(value) == "float" and ("%.10g"):format(value) or show.text(tostring(value))
end

---One format for all the numbers of a column, so that their points line up, unless their sizes differ too much.
---@param values any[] with holes
---@return string
local function number_format(values)
  local largest, smallest = 0, math.huge
  for _, value in pairs(values) do
    local size = math.abs(value)
    if size > 0 and size < math.huge then largest, smallest = math.max(largest, size), math.min(smallest, size) end
  end
  if largest == 0 then return "%.0f" end
  local function decimals_for(size, digits) return digits - 1 - math.floor(math.log(size, 10)) end
  local most = math.max(1, decimals_for(largest, DIGITS), decimals_for(smallest, FEWEST_DIGITS))
  if largest >= 1e9 or smallest < 1e-6 then return VARIED end
  local decimals = 0
  for _, value in pairs(values) do
    decimals = math.max(decimals, #(("%." .. most .. "f"):format(value):match "%.(.-)0*$" or ""))
  end
  local aligned = "%." .. decimals .. "f"
  return #aligned:format(largest) <= WIDEST_NUMBER and aligned or VARIED
end

---@param whole vela.Column
---@param rows integer[]
---@param longest integer characters of text
---@return string[]
local function cells(whole, rows, longest)
  local values = whole:take(rows):list()
  local format = whole:kind() == "number" and number_format(values)
  return list.map(rows, function(_, i)
    if format and values[i] then return format:format(values[i] + 0) end -- which takes the sign off a zero
    local text = show.value(values[i])
    return utf8.len(text) > longest and text:sub(1, utf8.offset(text, longest) - 1) .. "…" or text
  end)
end

---@return integer[] rows all of a few, or the first and last of many
local function rows_to_show(length, most)
  if length <= most then return list.numbers(length) end
  local last = list.generate(ROWS_AT_EACH_END, function(i) return length - ROWS_AT_EACH_END + i end)
  return list.join(list.numbers(ROWS_AT_EACH_END), last)
end

local function widest(texts) return math.max(0, table.unpack(list.map(texts, layout.width))) end

---Numbered rows of the first columns: as many as fit in `room`, if that is given.
---@param t vela.Table
---@param rows integer[]
---@param room? number
---@return string grid
---@return integer columns_shown
local function grid(t, rows, room)
  local lines = list.map(rows, function(row) return { tostring(row) } end)
  local header, align, used = { "" }, "r", #tostring(#t)
  for j, name in ipairs(t._names) do
    local texts = cells(t._columns[name], rows, room and LONGEST_TEXT or math.maxinteger)
    used = room and used + layout.GAP + math.max(widest(texts), layout.width(show.text(name))) or 0
    if room and used > room and j > 1 then break end
    header[j + 1], align = show.text(name), align .. (t._columns[name]:kind() == "text" and "l" or "r")
    for i, line in ipairs(lines) do line[j + 1] = texts[i] end
  end
  if #rows < #t then table.insert(lines, ROWS_AT_EACH_END + 1, { LEFT_OUT }) end
  return layout.grid(lines, { header = header, align = align }), #header - 1
end

---@param t vela.Table
local function heading(t)
  return ("%s%s, %s%s%s"):format(marks.banner(t.marks), layout.counted(#t, "row"), layout.counted(#t._names, "column"),
    t:covariance() and ", with a covariance" or "", weights.are_in(t) and ", weighted" or "")
end

function Table:__tostring()
  local room = #self._names > FEW_COLUMNS and terminal.size() or math.huge
  local text, shown = grid(self, rows_to_show(#self, MOST_ROWS), room)
  local lines = { heading(self), text }
  if shown < #self._names then
    local rest = list.slice(self._names, shown + 1, #self._names)
    local named = list.map(list.filter(rest, function(name) return not subject.shift_in(name) end), show.text)
    if #named < #rest then table.insert(named, ("%d that hold systematics"):format(#rest - #named)) end
    lines[3] = layout.wrap(("and %s: %s"):format(layout.counted(#rest, "more column"), table.concat(named, ", ")))
  end
  return table.concat(lines, "\n")
end

---Prints every row and column, where `print(t)` shows what fits on the screen.
---@param self vela.Table
function show.print(self) print(heading(self) .. "\n" .. grid(self, rows_to_show(#self, math.huge))) end

function Column:__tostring()
  local rows, missing = rows_to_show(#self, MOST_ROWS), #self - self:count()
  local texts = cells(self, rows, terminal.size() - #tostring(#self) - layout.GAP)
  local lines = list.map(rows, function(row, i) return { tostring(row), texts[i] } end)
  if #rows < #self then table.insert(lines, ROWS_AT_EACH_END + 1, { LEFT_OUT }) end
  local facts = { self:kind() .. " column", layout.counted(#self, "row") }
  if missing > 0 then table.insert(facts, missing .. " missing") end
  if column.weights(self) then table.insert(facts, "weighted") end
  local listing = layout.grid(lines, { align = self:kind() == "text" and "rl" or "rr" })
  return marks.banner(marks.of_run()) .. table.concat(facts, ", ") .. (#self > 0 and "\n" or "") .. listing
end

function Matrix:__tostring()
  local height, width = self:size()
  local rows, names, columns = rows_to_show(height, 2 * ROWS_AT_EACH_END), {}, {}
  for j = 1, math.min(width, terminal.size() // 3) do
    names[j] = tostring(j)
    columns[names[j]] = {}
    for _, i in ipairs(rows) do columns[names[j]][i] = self:get(i, j) end
  end
  local text, shown = grid(Table.new(names, columns), rows, (terminal.size()))
  return ("%s%d × %d matrix%s\n%s"):format(marks.banner(marks.of_run()), height, width,
    shown < width and (", its first %d columns"):format(shown) or "", text)
end

return show
