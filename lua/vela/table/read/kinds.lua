-- Settles what each column of a file holds, from the forms of its cells, and refuses to guess at a number.

local File = require "vela.table.read.file"
local list = require "vela.base.list"
local subject = require "vela.base.subject"

local POINTS, COMMAS = { "point", "point_unsure" }, { "comma", "comma_unsure" }
local FRACTIONS = list.join(POINTS, COMMAS, { "exponent", "grouped" })
local WORDS = { "text", "boolean" }

-- The forms that a column of each kind cannot hold. SNANA and vela write booleans in FITRES as 0 and 1.
local FOREIGN = {
  number = WORDS,
  integer = list.join(WORDS, FRACTIONS),
  boolean = list.join({ "text", "label" }, FRACTIONS),
  text = {},
}

---@param tally vela.core.Tally
---@param forms string[]
---@return integer count of the cells of these forms
---@return { line: integer, cell: string }? first
local function among(tally, forms)
  local count, first = 0, nil
  for _, form in ipairs(forms) do
    local seen = tally[form]
    count = count + (seen and seen.count or 0)
    if seen and (not first or seen.line < first.line) then first = seen end
  end
  return count, first
end

---A column in which decimals outnumber words is one of numbers with a flaw, which is then reported.
---@param tally vela.core.Tally
---@return vela.ColumnKind
local function likely_kind(tally)
  local fractions, words = among(tally, FRACTIONS), among(tally, WORDS)
  if fractions > 0 then return fractions + among(tally, { "integer" }) >= words and "number" or "text" end
  if tally.text or tally.label or tally.boolean and tally.integer then return "text" end
  if tally.boolean then return "boolean" end
  return tally.integer and "integer" or "number"
end

---@param name string
---@param tally vela.core.Tally
---@param declared vela.ColumnKind?
---@return vela.ColumnKind
local function kind_of(name, tally, declared)
  if subject.is_identifier(name) and (not declared or declared == "integer") then return "text" end
  if declared == "integer" and tally.label then return "text" end
  return declared or likely_kind(tally)
end

local function where(name, seen)
  return ("line %d has %s in column %s"):format(seen.line, File.quote(seen.cell), name)
end

local function check_cells(file, name, tally, kind)
  local _, odd = among(tally, FOREIGN[kind])
  if odd and odd.cell == name then file:refuse("line %d repeats the header; remove it", odd.line) end
  if odd and name == "" then file:refuse("line %d has %s in a column with no name", odd.line, File.quote(odd.cell)) end
  if odd then
    file:refuse('%s, which is not %s %s; mend it, or read the column as text with { text = { %q } }',
      where(name, odd), kind == "integer" and "an" or "a", kind, name)
  end
  if kind ~= "text" and tally.grouped then
    file:refuse("%s, which has thousands separators; save the numbers without them", where(name, tally.grouped))
  end
end

---The first cell of the given forms in any column of numbers, as words for a message.
---@param numeric { name: string, tally: vela.core.Tally }[]
---@param forms string[]
---@return string?
local function first_of(numeric, forms)
  for _, column in ipairs(numeric) do
    local _, seen = among(column.tally, forms)
    if seen then return where(column.name, seen) end
  end
end

---A file has one decimal mark, and 1,234 alone does not show which.
local function check_decimal_mark(file, numeric, delimiter, decimal)
  local point, comma = first_of(numeric, POINTS), first_of(numeric, COMMAS)
  local other = decimal == "." and comma or decimal == "," and point
  if other then file:refuse('%s, but the decimal mark is "%s"; remove any thousands separators', other, decimal) end
  if decimal then return end
  if point and comma then
    file:refuse("%s, but %s; use one decimal mark, and no thousands separators", comma, point)
  end
  local is_comma_unsure = comma and not first_of(numeric, { "comma" })
  local is_point_unsure = point and delimiter == ";" and not first_of(numeric, { "point" })
  if is_comma_unsure or is_point_unsure then
    file:refuse('%s, which may have decimals or thousands; if decimals, say { decimal = "%s" }', comma or point,
      comma and "," or ".")
  end
end

---@param file vela.InputFile
---@param header vela.Header
---@param survey vela.core.Survey
---@param options vela.ReadOptions
---@return table<integer, vela.ColumnKind|false>
return function(file, header, survey, options)
  local kinds, numeric, as_text = {}, {}, list.positions(options.text or {})
  for j, name in ipairs(header.names) do
    kinds[j] = as_text[name] and "text" or kind_of(name, survey[j], header.kinds[j])
    check_cells(file, name, survey[j], kinds[j])
    if kinds[j] == "number" then numeric[#numeric + 1] = { name = name, tally = survey[j] } end
  end
  check_decimal_mark(file, numeric, header.place.delimiter, options.decimal or header.decimal)
  return kinds
end
