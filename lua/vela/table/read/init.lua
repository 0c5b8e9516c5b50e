-- Reads a table from a file of any format.

local File = require "vela.table.read.file"
local Table = require "vela.table.table"
local arrays = require "vela.table.read.arrays"
local chains = require "vela.table.read.chains"
local check = require "vela.base.check"
local core = require "vela.core.column"
local facts = require "vela.table.facts"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local source = require "vela.core.source"
local subject = require "vela.base.subject"
local text_contents = require "vela.table.read.text"
local weights = require "vela.table.weights"

local reading = { MARKS_COLUMN = "vela_marks" }

local TOTALS = list.positions { "total", "totals", "grand total", "sum", "average", "mean", "median" }

---What a file of any format holds.
---@class vela.Contents
---@field names string[] of which some may be empty
---@field columns vela.Column[]
---@field marks string[]
---@field facts? string as the header holds them
---@field weights? string[] the columns that weight the rows, if the format says so
---@field has_masks? boolean whether a column `x.mask` says where `x` is missing, as Astropy may write it

---Only a file that is ambiguous needs any of these, and the error then says which.
---@class vela.ReadOptions
---@field text? string[] columns to keep as text
---@field decimal? "."|"," the decimal mark
---@field delimiter? string one character; " " stands for any run of spaces and tabs
---@field header? integer the line that names the columns
---@field names? string[] the names of the columns, for a file with no header or in place of the file's own
---@field part? string the table or array to read, of a FITS or .npz file that has several
---@field burn_in? integer how many rows to leave out at the start of a chain

---@param options any
---@return vela.ReadOptions
local function check_options(options)
  options = check.options(options, { "text", "decimal", "delimiter", "header", "names", "part", "burn_in" }, "read")
  if options.decimal and options.decimal ~= "." and options.decimal ~= "," then fail 'decimal must be "." or ","' end
  if options.delimiter and not check.text(options.delimiter, "delimiter"):find '^[^%w\0\r\n"#\128-\255]$' then
    fail("delimiter must be one punctuation mark, a tab or a space, not %s", check.describe(options.delimiter))
  end
  local names = options.names and Table._names_given("names", options.names)
  if names and #names > source.MOST_COLUMNS then fail("the limit is %d columns", source.MOST_COLUMNS) end
  return { decimal = options.decimal, delimiter = options.delimiter, names = names,
    part = options.part and tostring(options.part),
    text = options.text and Table._names_given("text", options.text),
    burn_in = options.burn_in and check.count(options.burn_in, "burn_in", 0),
    header = options.header and check.count(options.header, "header") }
end

---Leaves out an empty column with no name, and names the index that pandas and R write first.
---@return string? name
local function name_of(file, contents, j)
  if contents.names[j] ~= "" then return contents.names[j] end
  if contents.columns[j]:count() == 0 then return nil end
  if j == 1 and not list.contains(contents.names, "index") then return "index" end
  return file:refuse("column %d has values, but no name", j)
end

---@param column vela.Column
---@param kind vela.ColumnKind
---@param value_at fun(i: integer): any
---@return vela.Column
local function remade(column, kind, value_at)
  return core.new(list.map(column, function(_, i) return value_at(i) end), { kind = kind, length = #column })
end

---@param columns table<string, vela.Column> loses the masks
local function apply_masks(columns)
  for _, name in ipairs(list.keys(columns)) do
    local column, mask = columns[name], columns[name .. ".mask"]
    if column and mask and mask:kind() == "boolean" then
      columns[name .. ".mask"] = nil
      columns[name] = remade(column, column:kind(), function(i)
        if not mask[i] then return column[i] end
      end)
    end
  end
end

---Names are text, also where a binary file holds them as integers.
local function as_text_if_due(name, column, options)
  local is_due = subject.is_identifier(name) and column:kind() == "integer" or list.contains(options.text or {}, name)
  if not is_due or column:kind() == "text" then return column end
  return remade(column, "text", function(i) return column[i] ~= nil and tostring(column[i]) or nil end)
end

local function check_encoding(file, name, column)
  if column:kind() ~= "text" then return end
  local cell, row = list.find(column, function(text) return text and not utf8.len(text) end)
  if not cell then return end
  file:refuse("row %d has %s in column %s, which is not UTF-8; save the file as UTF-8", row, File.quote(cell), name)
end

---A spreadsheet's last row may sum up the others, and would pass for one more supernova.
local function refuse_total(file, name, column)
  local last = subject.is_identifier(name) and column:kind() == "text" and column[#column]
  if last and TOTALS[last:lower():gsub(":$", "")] then
    file:refuse("its last row is named %s, and seems to sum up the others; remove it", File.quote(last))
  end
end

---CSV has no place for marks but a column.
local function add_marks(found, column)
  local seen = {}
  for i = 1, #column do seen[tostring(column[i] or "")] = true end
  for _, cell in ipairs(list.keys(seen)) do
    for _, mark in ipairs(File.marks_in(("vela_marks: [%s]"):format(cell))) do found[#found + 1] = mark end
  end
end

---@param file vela.InputFile loaded
---@param options vela.ReadOptions
---@return vela.Table
function reading.table_in(file, options)
  local contents = arrays.contents(file, options) or text_contents(file, options)
  local names, columns, words = {}, {}, { contents.facts }
  for j, column in ipairs(contents.columns) do
    local name = name_of(file, contents, j)
    if name == reading.MARKS_COLUMN then
      add_marks(contents.marks, column)
    elseif name == facts.NAME then
      words = column
    elseif name then
      check_encoding(file, name, column)
      refuse_total(file, name, column)
      table.insert(names, name)
      columns[name] = as_text_if_due(name, column, options)
    end
  end
  if contents.has_masks then apply_masks(columns) end
  names = list.filter(names, function(name) return columns[name] end)
  if #names == 0 then file:refuse "it has no columns" end
  local meta = list.merged({ weights = contents.weights }, facts.decode(file, words),
    { sources = file.sources, history = {} })
  local result = Table.new(names, columns, { marks = contents.marks, meta = meta })
  facts.restore(result)
  return result
end

---Reads a table: FITS, NumPy's .npy or .npz, SNANA's FITRES or light curves, ECSV, a table of the AAS, the CDS, VizieR
---or IPAC, a chain, CSV, TSV, or columns between blanks. The format is told from the contents, and the file may be
---gzipped.
---@param path string
---@param options? vela.ReadOptions
---@return vela.Table
function reading.read(path, options)
  local file <close>, chosen = File.new(path), check_options(options)
  file:load()
  file.sources[1].path = path
  local result = reading.table_in(file, chosen)
  local unused = weights.unused(result)
  if unused then
    file:note('statistics do not use its column %s; for a chain, add t:with { log_weight = t:column "%s"'
      .. ":map(math.log) }", unused, unused)
  end
  return chains.past_burn_in(file, result, chosen.burn_in)
end

return reading
