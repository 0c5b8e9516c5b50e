-- Reads a table from a file of any format.

local File = require "vela.table.read.file"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local ecsv_header = require "vela.table.read.ecsv"
local fail = require "vela.base.fail"
local fitres_header = require "vela.table.read.fitres"
local identifiers = require "vela.table.identifiers"
local list = require "vela.base.list"
local plain_header = require "vela.table.read.plain"
local records = require "vela.core.records"
local settle_kinds = require "vela.table.read.kinds"
local source = require "vela.core.source"

local reading = { MARKS_COLUMN = "vela_marks" }

local TOTALS = list.positions { "total", "totals", "grand total", "sum", "average", "mean", "median" }

---What a format's header says.
---@class vela.Header
---@field names string[]
---@field kinds table<integer, vela.ColumnKind> those that it declares
---@field marks string[]
---@field place vela.core.Place of the rows

---Only a file that is ambiguous needs any of these, and the error then says which.
---@class vela.ReadOptions
---@field text? string[] columns to keep as text
---@field decimal? "."|"," the decimal mark
---@field delimiter? string one character; " " stands for any run of spaces and tabs
---@field header? integer the line that names the columns
---@field names? string[] the names of the columns, for a file with no header or in place of the `header` line

---@param options any
---@return vela.ReadOptions
local function check_options(options)
  options = check.options(options, { "text", "decimal", "delimiter", "header", "names" }, "read")
  if options.decimal and options.decimal ~= "." and options.decimal ~= "," then fail 'decimal must be "." or ","' end
  if options.delimiter and not check.text(options.delimiter, "delimiter"):find '^[^%w\0\r\n"#\128-\255]$' then
    fail("delimiter must be one punctuation mark, a tab or a space, not %s", check.describe(options.delimiter))
  end
  local names = options.names and Table._names_given("names", options.names)
  if names and #names > records.MOST_COLUMNS then fail("the limit is %d columns", records.MOST_COLUMNS) end
  return { decimal = options.decimal, delimiter = options.delimiter, names = names,
    text = options.text and Table._names_given("text", options.text),
    header = options.header and check.count(options.header, "header") }
end

local function check_names(file, names)
  local positions = list.positions(names)
  for j, name in ipairs(names) do
    if name ~= "" and positions[name] ~= j then
      file:refuse("columns %d and %d are both named %s", positions[name], j, File.quote(name))
    end
    if not utf8.len(name) then file:refuse("the name %s is not UTF-8; save the file as UTF-8", File.quote(name)) end
    if name:find "\27" then file:refuse("the name %s holds a terminal's colour codes", File.quote(name)) end
  end
  local named = list.filter(names, function(name) return name ~= "" end)
  if #named == 1 and named[1]:find "\u{A0}" then file:refuse "its header has no-break spaces; use plain ones" end
end

---@param file vela.InputFile
---@param options vela.ReadOptions
---@return vela.Header
local function read_header(file, options)
  local header = ecsv_header(file) or fitres_header(file)
  if header and (options.delimiter or options.header or options.names) then
    file:refuse("it is %s, which gives its own delimiter, header and names", header.place.format)
  end
  header = header or plain_header(file, options)
  check_names(file, header.names)
  for _, name in ipairs(options.text or {}) do
    if not list.positions(header.names)[name] then check.unknown("column", name, header.names) end
  end
  return header
end

---Leaves out empty columns with no name, and names the index that pandas and R write first.
local function settle_unnamed(file, header, survey, kinds)
  for j, name in ipairs(header.names) do
    if name == "" and survey[j].empty and survey[j].empty.count == survey.rows then
      kinds[j] = false
    elseif name == "" and j == 1 and not list.positions(header.names).index then
      header.names[j] = "index"
    elseif name == "" then
      file:refuse("column %d has values, but no name", j)
    end
  end
end

local function check_encoding(file, name, column)
  for i = 1, column:kind() == "text" and #column or 0 do
    if not utf8.len(column[i] or "") then
      file:refuse("row %d has %s in column %s, which is not UTF-8; save the file as UTF-8", i, File.quote(column[i]),
        name)
    end
  end
end

---A spreadsheet's last row may sum up the others, and would pass for one more supernova.
local function refuse_total(file, name, column)
  local last = identifiers.is_one(name) and column:kind() == "text" and column[#column]
  if last and TOTALS[last:lower():gsub(":$", "")] then
    file:refuse("its last row is named %s, and seems to sum up the others; remove it", File.quote(last))
  end
end

---CSV has no place for marks but a column.
local function add_marks(found, column)
  local seen = {}
  for i = 1, #column do seen[column[i] or ""] = true end
  for _, cell in ipairs(list.keys(seen)) do
    for _, mark in ipairs(File.marks_in(("vela_marks: [%s]"):format(cell))) do found[#found + 1] = mark end
  end
end

---Reads a table: SNANA FITRES, ECSV, CSV, TSV, or columns between blanks under a plain or "#" header. The format is
---told from the contents, and the file may be gzipped.
---@param path string
---@param options? vela.ReadOptions
---@return vela.Table
function reading.read(path, options)
  local file, chosen = File.new(path), check_options(options)
  local text, sha256, unterminated = source.text(file.path)
  if not text then file:refuse("%s", sha256) end ---@cast text -nil
  file.text = text
  local header = read_header(file, chosen)
  local found, problem = records.columns(file.text, header.place, #header.names, function(survey)
    if survey.rows == 0 then file:refuse "the table is empty: it has a header, but no rows" end
    local kinds = settle_kinds(file, header, survey, chosen)
    settle_unnamed(file, header, survey, kinds)
    if unterminated == survey.last_line then
      file:check_unterminated(survey.last_line, kinds[#kinds] == "number" and survey.looks_cut)
    end
    return kinds
  end)
  if not found then file:refuse("%s", problem) end ---@cast found -nil
  local names, columns = {}, {}
  for j, name in ipairs(header.names) do
    if name == reading.MARKS_COLUMN then
      add_marks(header.marks, found[j])
    elseif found[j] then
      check_encoding(file, name, found[j])
      refuse_total(file, name, found[j])
      names[#names + 1], columns[name] = name, found[j]
    end
  end
  if #names == 0 then file:refuse "it has no columns" end
  local meta = { sources = { { path = path, sha256 = sha256 } }, history = {} }
  return Table.new(names, columns, { marks = header.marks, meta = meta })
end

return reading
