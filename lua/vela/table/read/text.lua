-- Reads the columns of a text table, under the header that its format gives.

local File = require "vela.table.read.file"
local fixed = require "vela.table.read.fixed"
local note = require "vela.base.note"
local records = require "vela.core.records"
local settle_kinds = require "vela.table.read.kinds"

local ecsv, fitres = require "vela.table.read.ecsv", require "vela.table.read.fitres"
local cds, ipac = require "vela.table.read.cds", require "vela.table.read.ipac"
local plain, vizier = require "vela.table.read.plain", require "vela.table.read.vizier"

---What a format's header says.
---@class vela.Header
---@field names string[]
---@field kinds table<integer, vela.ColumnKind> those that it declares
---@field marks string[]
---@field facts? string
---@field place vela.core.Place of the rows
---@field decimal? string the mark, if the format fixes it
---@field has_masks? boolean
---@field aligned_to? integer the line of names under which the cells may line up

---@param file vela.InputFile
---@param options vela.ReadOptions
---@return vela.Header
local function read_header(file, options)
  local header, is_told = ecsv(file) or fitres(file), options.delimiter or options.header
  if header and is_told then file:refuse("it is %s, which gives its own delimiter and header", header.place.format) end
  return header or not is_told and (cds(file) or ipac(file) or vizier(file)) or plain(file, options)
end

---"#12,0.5" is read as a row, though someone may have meant to comment out the row of 12.
local function note_hashed_row(file, place, first_column)
  if first_column:kind() ~= "text" or place.delimiter == " " then return end
  local at = file.text:find("\n#", place.position - 1, true)
  local label = at and file.text:match("\n(#%d+)%" .. place.delimiter, at)
  if label then note('%s: the line that begins %s is a row; a comment begins "# "', file.path, File.quote(label)) end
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
    if columns then note("%s: gaps under the names on line %d are missing values", file.path, header.aligned_to) end
  end
  if not columns then file:refuse("%s", problem) end ---@cast columns -nil
  note_hashed_row(file, header.place, columns[1])
  return { names = header.names, columns = columns, marks = header.marks, facts = header.facts,
    has_masks = header.has_masks }
end
