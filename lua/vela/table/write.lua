-- Writes tables as CSV, ECSV, FITRES and FITS, and matrices as covariance files. Every double reads back exactly.

local File = require "vela.table.read.file"
local Matrix = require "vela.table.matrix" ---@class vela.Matrix
local check = require "vela.base.check"
local covariance = require "vela.table.covariance"
local facts = require "vela.table.facts"
local fail = require "vela.base.fail"
local fits = require "vela.core.fits"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local output = require "vela.base.output"
local reading = require "vela.table.read"
local records = require "vela.core.records"
local source = require "vela.core.source"
local subject = require "vela.base.subject"

local writing = {}

local function quoted(text) return text:find "^[%w_.+'=@-]+$" and text or '"' .. text:gsub('"', '""') .. '"' end

---An apostrophe keeps a spreadsheet from running a cell, and any reader from taking it for a number.
local function guarded(text, is_name)
  local looks_like_text = records.form(text) == "text"
  local is_safe = not text:find "^[=+@'\t-]" and (looks_like_text or is_name and text ~= "")
  return quoted(is_safe and text or "'" .. text)
end

local function marks_comment(held, margin)
  return #held > 0 and ("#%svela_marks: [%s]\n"):format(margin, table.concat(held, ", ")) or ""
end

---How a format writes things down.
---@class vela.Writer
---@field header fun(t: vela.Table, word: string?): string `word` holds its facts
---@field text fun(text: string, column: string): string
---@field line fun(cells: string[], t: vela.Table, fact: string?): string
---@field missing string
---@field [boolean] string

---@type table<string, vela.Writer>
local WRITERS = {}

WRITERS.csv = {
  missing = "", [true] = "true", [false] = "false",
  header = function(t, word)
    local names = list.map(t._names, function(name) return guarded(name, false) end)
    if word then table.insert(names, facts.NAME) end
    if t.marks[1] then table.insert(names, reading.MARKS_COLUMN) end
    return table.concat(names, ",") .. "\n"
  end,
  text = function(text, column) return guarded(text, subject.is_identifier(column)) end,
  line = function(cells, t, fact)
    local line = table.concat(cells, ",") .. (fact and "," .. quoted(fact) or "")
    if #t.marks > 0 then return line .. "," .. guarded(table.concat(t.marks, ", "), false) end
    return line:find "[^,]" and line or '""' .. line -- or it would pass for a blank row
  end,
}

local DATATYPES = { number = "float64", integer = "int64", boolean = "bool", text = "string" }

WRITERS.ecsv = {
  missing = '""', [true] = "True", [false] = "False",
  header = function(t, word)
    local types = list.map(t._names, function(name)
      local escaped = name:gsub('[%c"\\]', function(byte) return ("\\x%02X"):format(byte:byte()) end)
      return ('# - {name: "%s", datatype: %s}\n'):format(escaped, DATATYPES[t._columns[name]:kind()])
    end)
    return "# %ECSV 1.0\n# ---\n# datatype:\n" .. table.concat(types) .. ((word or t.marks[1]) and "# meta:\n" or "")
      .. marks_comment(t.marks, "   ") .. (word and ("#   %s: '%s'\n"):format(facts.NAME, word) or "")
      .. table.concat(list.map(t._names, quoted), " ") .. "\n"
  end,
  text = quoted,
  line = function(cells) return table.concat(cells, " ") end,
}

---FITRES has no quotes, and "nan" is its missing value.
local function fitres_word(text, column)
  if text:find "^[^%s%c#][^%s%c]*$" and text:lower() ~= "nan" and not text:find "\u{A0}" then return text end
  fail('FITRES cannot hold "%s" in column %s, as it has no quotes; save the table as ECSV or CSV', text, column)
end

---SNANA reads words and lines into short buffers.
local function facts_comments(word)
  local lines = {}
  for at = 1, #word, 60 do lines[#lines + 1] = ("# %s: %s\n"):format(facts.NAME, word:sub(at, at + 59)) end
  return table.concat(lines)
end

WRITERS.fitres = {
  missing = "nan", [true] = "1", [false] = "0",
  header = function(t, word)
    local kinds = list.map(t._names, function(name)
      return fitres_word(name, name) .. "=" .. t._columns[name]:kind()
    end)
    return ("%s%s# vela_kinds: %s\nVARNAMES: %s\n"):format(marks_comment(t.marks, " "), facts_comments(word or ""),
      table.concat(kinds, " "), table.concat(t._names, " "))
  end,
  text = fitres_word,
  line = function(cells) return "SN: " .. table.concat(cells, " ") end,
}

local function check_text(text, column)
  if text:find "[\0\r]" or not utf8.len(text) then
    fail("column %s holds a zero byte, a carriage return or text that is not UTF-8, which would not read back", column)
  end
  return text
end

local function check_names(t)
  for _, name in ipairs(t._names) do
    local is_reserved = name == reading.MARKS_COLUMN or name == facts.NAME
    if check_text(name, name) == "" or is_reserved or #t._names == 1 and name:find "\u{A0}" then
      fail('a saved column cannot be named "%s"', name)
    end
  end
end

local FITS_FORMS = { number = "D", integer = "K", boolean = "L" }
local MOST_FITS_COLUMNS, LONGEST_FITS_NAME, LONGEST_FITS_TEXT = 999, 68, 28799 -- the last is CFITSIO's

---FITS pads its text with spaces.
local function fits_length(text, column, longest)
  if not text:find "[^ -~]" and not text:find " $" and #text <= longest then return #text end
  fail('FITS cannot hold "%s" in column %s: its text is ASCII, with no space at the end and at most %d characters; '
    .. "save the table as ECSV or CSV", text, column, longest)
end

---@param t vela.Table
---@return string
local function fits_bytes(t)
  if #t._names > MOST_FITS_COLUMNS then
    fail("FITS cannot hold more than %d columns; save the table as ECSV or CSV", MOST_FITS_COLUMNS)
  end
  local columns = list.map(t._names, function(name) return t._columns[name] end)
  local forms = list.map(t._names, function(name, j)
    fits_length(name:gsub("'", "''"), name, LONGEST_FITS_NAME)
    if columns[j]:kind() ~= "text" then return FITS_FORMS[columns[j]:kind()] end
    local longest = columns[j]:map(function(text) return fits_length(text, name, LONGEST_FITS_TEXT) end):max()
    return math.max(1, longest or 0) .. "A"
  end)
  local held = #t.marks > 0 and table.concat(t.marks, ", ") or nil
  fits_length(held or "", reading.MARKS_COLUMN, LONGEST_FITS_TEXT)
  local bytes, cause = fits.write(t._names, forms, columns, held, facts.encode(t))
  return bytes or fail("FITS cannot hold the table: %s", cause)
end

---@param writer vela.Writer
---@param value any
---@param name string of its column
---@return string|integer
local function cell_of(writer, value, name)
  if value == nil then return writer.missing end
  if math.type(value) == "float" then return records.exact(value) end
  if type(value) == "string" then return writer.text(check_text(value, name), name) end
  return type(value) == "boolean" and writer[value] or value
end

---@param t vela.Table
---@param writer vela.Writer
---@return string[]
local function texts_of(t, writer)
  local word = facts.encode(t)
  local texts, cells = { writer.header(t, word) }, {}
  for i = 1, #t do
    for j, name in ipairs(t._names) do cells[j] = cell_of(writer, t._columns[name][i], name) end
    local fact = word and writer == WRITERS.csv and facts.cell(word, i) or nil
    texts[i + 1] = writer.line(cells, t, fact) .. "\n"
  end
  return texts
end

---Empty text may come back as missing, and any value in a column of names as text.
local function is_same(before, after)
  if type(after) ~= "string" then return after == before or before == "" and after == nil end
  return after == tostring(before) or math.type(before) and tonumber(after) == before
end

---@param draft vela.InputFile
local function check_lines(draft)
  for line in draft:lines() do
    if #line.text > source.MOST_LINE_BYTES then
      draft:refuse("line %d is longer than the limit of %d bytes", line.line, source.MOST_LINE_BYTES)
    end
  end
end

---Reads what is about to be written, so that whatever the reader refuses or mistakes is refused now.
---@param t vela.Table
---@param path string
---@param bytes string
---@param is_text boolean
local function check_reads_back(t, path, bytes, is_text)
  local draft <close> = File.draft(path, bytes)
  draft:check_size(#bytes)
  if is_text then check_lines(draft) end
  local again = reading.table_in(draft, {})
  if not list.equal(t.marks, again.marks) then draft:refuse "a mark cannot hold a comma, a bracket or a line end" end
  if #again ~= #t or not list.equal(t._names, again._names) then draft:refuse "it would have other rows or columns" end
  for _, name in ipairs(t._names) do
    local before, after = t._columns[name], again._columns[name]
    for i = 1, #t do
      if not is_same(before[i], after[i]) then draft:refuse("row %d of column %s would change", i, name) end
    end
  end
end

---@class vela.TableSaveOptions
---@field format? "csv"|"ecsv"|"fitres"|"fits"|"cobaya" the path's extension unless given; "cobaya" writes a Hubble
---diagram and its covariance into a folder

---Writes the table as CSV, ECSV, FITRES or FITS, whole or not at all. Numbers, marks and facts read back exactly, and
---a table that would not is refused. A covariance goes in a file of its own, with `t:covariance():save(path)`.
---@param self vela.Table
---@param path string under `--out`, if relative
---@param options? vela.TableSaveOptions
---@return string path where it went
function writing.save(self, path, options)
  local format = check.options(options, { "format" }, "save").format
  if subject.EXPORTS[format] then return subject.EXPORTS[format](self, check.text(path, "the path")) end
  local chosen = check.text(format or check.text(path, "the path"):match "%.(%w+)$" or "", "format"):lower()
  if not WRITERS[chosen] and chosen ~= "fits" then
    local known = list.join(list.keys(WRITERS), { "fits" }, list.keys(subject.EXPORTS))
    if format then check.unknown("format", format, known) end
    fail('cannot tell the format of %s: end it in .csv, .ecsv, .fitres or .fits, or give { format = "csv" }', path)
  end
  check_names(self)
  local bytes = chosen == "fits" and fits_bytes(self) or table.concat(texts_of(self, WRITERS[chosen]))
  check_reads_back(self, output.locate(path), bytes, chosen ~= "fits")
  local written = output.write(path, bytes)
  if self._covariance then note("%s has the rows alone; t:covariance():save(path) writes their covariance", written) end
  return written
end

local NOT_TEXT = list.positions { "npy", "npz", "fits", "gz", "h5", "hdf5" }

---Writes a symmetric matrix as a covariance file, whole or not at all: N, and then N² values, one a line.
---@param path string under `--out`, if relative
---@return string path where it went
function Matrix:save(path)
  local size, width = self:size()
  if size ~= width then fail("a covariance file holds a square matrix, not one of %d × %d", size, width) end
  local extension = check.text(path, "the path"):lower():match "%.(%w+)$"
  if NOT_TEXT[extension] then fail("a matrix is saved as text, not as .%s: end its name in .cov or .txt", extension) end
  covariance.check_readable(self, path)
  local texts = { marks_comment(marks.of_run(), " ") .. size .. "\n" }
  for i = 1, size do texts[i + 1] = records.exact_lines(self, i) end
  return output.write(path, texts)
end

return writing
