-- Reads the columns of a text table, under the header that its format gives.

local File = require "vela.table.read.file"
local cells = require "vela.table.read.cells"
local fixed = require "vela.table.read.fixed"
local list = require "vela.base.list"
local records = require "vela.core.records"
local settle_kinds = require "vela.table.read.kinds"

local cds = require "vela.table.read.cds"
local chains = require "vela.table.read.chains"
local ecsv = require "vela.table.read.ecsv"
local fitres = require "vela.table.read.fitres"
local plain = require "vela.table.read.plain"

---What a format's header says.
---@class vela.Header
---@field names string[]
---@field kinds table<integer, vela.ColumnKind> those that it declares
---@field marks string[]
---@field facts? string
---@field place vela.core.Place of the rows
---@field decimal? string the mark, if the format fixes it
---@field has_masks? boolean
---@field weights? string[]
---@field aligned_to? integer the line of names under which the cells may line up

-- IPAC's types. One may be cut to its first letters, and "d" is double.
local TYPES = { { "char", "text" }, { "double", "number" }, { "date", "text" }, { "float", "number" },
  { "real", "number" }, { "integer", "integer" }, { "long", "integer" } }

---@param written string
---@return vela.ColumnKind?
local function kind_of(written)
  local word = written:lower():match "^[%s-]*(%a+)[%s-]*$"
  local known = word and list.find(TYPES, function(own) return own[1]:sub(1, #word) == word end)
  return known and known[2]
end

---IPAC has keywords after backslashes, then names, types, units and nulls between bars.
---@param file vela.InputFile
---@return vela.Header? header nil for another format, such as a table with bars between its cells
local function ipac(file)
  local bars, first_row = {}, nil
  for line in file:lines() do
    if line.text:find "^|.*|%s*$" and #bars < 4 then
      bars[#bars + 1] = line
    elseif line.text:find "%S" and not line.text:find "^[\\#]" then
      first_row = line
      break
    end
  end
  if not bars[1] or not first_row or first_row.text:find "^[|+=-]" then return nil end
  local spans = {}
  for from, name, after in bars[1].text:gmatch "|()([^|]*)()%f[|]" do
    local function cell(line) return line and fixed.trim(line.text:sub(from, after - 1)) or "" end
    local kind = kind_of(cell(bars[2]))
    if bars[2] and not kind then return nil end
    spans[#spans + 1] = { name = name:match "^[%s-]*(.*[^%s-])" or "", from = from, to = after - 1,
      kind = kind, null = bars[4] and cell(bars[4]) }
  end
  return spans[1] and fixed.header(file, bars[#bars], spans)
end

---VizieR has names, units and a rule of dashes, with one delimiter.
---@param file vela.InputFile
---@return vela.Header? header nil for another format
local function vizier(file)
  local top, is_text = {}, {}
  for line in file:lines() do
    local text_column = line.text:match "^#Column\t([^\t]*)\t%([Aa]"
    if text_column then is_text[text_column] = true end
    if line.text:find "[^ ]" and not line.text:find "^#" then top[#top + 1] = line end
    if top[3] then break end
  end
  local rule = top[3] and top[3].text:gsub('[" ]', "") or ""
  local delimiter = rule:find("---", 1, true) and rule:match "^%-*([\t;|,])[-\t;|,]*$"
  if not delimiter then return nil end
  local names, units = cells.split(top[1].text, delimiter), cells.split(top[2].text .. delimiter .. "end", delimiter)
  local is_header = cells.census(names).filled >= math.max(2, select(2, rule:gsub("%-+", "")))
  if not is_header or #units == 0 or cells.census(units).numbers > 0 then return nil end
  local second = file.text:find("\n#Table", top[3].position, true)
  if second then file:refuse("line %d starts a second table; ask VizieR for one", file:line_at(second + 1)) end
  local kinds = list.map(names, function(name) return is_text[name] and "text" or nil end)
  return { names = list.join(names), kinds = kinds, marks = {}, decimal = ".",
    place = { format = "plain", delimiter = delimiter, position = top[3].next_position, line = top[3].next_line } }
end

---@param file vela.InputFile
---@param options vela.ReadOptions
---@return vela.Header
local function read_header(file, options)
  local header, is_told = ecsv(file) or fitres(file), options.delimiter or options.header
  if header and is_told then file:refuse("it is %s, which gives its own delimiter and header", header.place.format) end
  if is_told then return plain(file, options) end
  return header or cds(file) or ipac(file) or vizier(file) or chains.anesthetic(file) or plain(file, options)
end

---"#12,0.5" is read as a row, though someone may have meant to comment out the row of 12.
local function note_hashed_row(file, place, first_column)
  if first_column:kind() ~= "text" or place.delimiter == " " then return end
  local at = file.text:find("\n#", place.position - 1, true)
  local label = at and file.text:match("\n(#%d+)%" .. place.delimiter, at)
  if label then file:note('the line that begins %s is a row; a comment begins "# "', File.quote(label)) end
end

---@param file vela.InputFile
---@param options vela.ReadOptions
---@return vela.Contents
return function(file, options)
  local header = read_header(file, options)
  header.names = file:settle_names(header.names, options)
  local function settle(survey)
    if survey.rows == 0 then file:refuse "the table is empty: it has a header, but no rows" end
    local kinds = settle_kinds(file, header, survey, options)
    if file.unterminated == survey.last_line then
      file:check_unterminated(survey.last_line, kinds[#kinds] == "number" and survey.looks_cut)
    end
    return kinds
  end
  local columns, problem = records.columns(file.text, header.place, #header.names, settle)
  local may_have_gaps = problem and problem:find "lacks a value" and header.aligned_to
  if may_have_gaps and fixed.fill_gaps(file, header.aligned_to) > 0 then
    columns, problem = records.columns(file.text, header.place, #header.names, settle)
    if columns then file:note("gaps under the names on line %d are missing values", header.aligned_to) end
  end
  if not columns then file:refuse("%s", problem) end ---@cast columns -nil
  note_hashed_row(file, header.place, columns[1])
  return { names = header.names, columns = columns, marks = header.marks, facts = header.facts,
    has_masks = header.has_masks, weights = header.weights }
end
