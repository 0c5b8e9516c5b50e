-- Finds the delimiter and the header of a table that declares neither: CSV, TSV, or columns between blanks.

local File = require "vela.table.read.file"
local list = require "vela.base.list"
local note = require "vela.base.note"
local records = require "vela.core.records"

local DELIMITERS = { "\t", ";", ",", "|", " " }
local SAMPLE = 200 -- records, and comments above them, that are looked at
local DECIMAL = list.positions { "point", "point_unsure", "comma", "comma_unsure", "exponent" }
local HOW_TO_SAY = "give its line, as in { header = 1 }, or the names, as in { names = { ... } }"

---@param record vela.core.Record
---@return integer words
---@return integer numbers
---@return integer decimals
---@return integer filled cells
local function census(record)
  local words, numbers, decimals, filled = 0, 0, 0, 0
  for _, cell in ipairs(record) do
    local form = records.form(cell)
    if form == "text" then words = words + 1 end
    if form ~= "empty" then filled = filled + 1 end
    if DECIMAL[form] then decimals = decimals + 1 end
    if DECIMAL[form] or form == "integer" or form == "label" or form == "grouped" then numbers = numbers + 1 end
  end
  return words, numbers, decimals, filled
end

---The commonest of some counts, and of those the greatest.
local function mode(counts)
  local times, best = {}, 0
  for _, count in ipairs(counts) do
    times[count] = (times[count] or 0) + 1
    if times[count] > (times[best] or 0) or times[count] == times[best] and count > best then best = count end
  end
  return best
end

---The text as one delimiter would split it.
---@class vela.Splitting
---@field delimiter string
---@field sample vela.core.Record[]
---@field problem string? that ended the sample
---@field count integer cells in a usual record
---@field reach integer the same without empty ones at the end
---@field first integer? where in the sample the table starts, below any title
---@field header vela.core.Record?
---@field rival vela.core.Record? another line that could be the header

---Whether a record is as wide as the table. Some programs end every row with a delimiter, or only the header.
local function fits(record, splitting)
  return record.count == splitting.count or #record == splitting.reach or #record == splitting.count
end

local function looks_like_names(record, splitting)
  local words, _, _, filled = census(record)
  return words == filled and words > 0 and (2 * words > splitting.reach or record[1] == "" and words + 1 == #record)
end

---@return vela.core.Record? record the cells of a comment, as if it had no "#"
local function split_comment(comment, line, delimiter)
  local place = { position = 1, line = line, format = "plain", delimiter = delimiter }
  return records.split(comment:match "^%s*#+(.*)" or comment, place, 1)[1]
end

---@return vela.core.Record[] headers the comments above `row` that could name the columns, nearest first
local function comment_headers(text, row, splitting)
  local headers, line = {}, 0
  for content, after in text:sub(1, row.position - 1):gmatch "([^\n]*)\n()" do
    line = line + 1
    local is_near_comment = line >= row.line - SAMPLE and content:find "^%s*#"
    local record = is_near_comment and split_comment(content, line, splitting.delimiter)
    if record and fits(record, splitting) and looks_like_names(record, splitting) then
      record.next_position, record.next_line = after, line + 1
      table.insert(headers, 1, record)
    end
  end
  return headers
end

---@return integer numbers in the sample, from one record on
---@return integer decimals among them
local function count_numbers(sample, from)
  local all_numbers, all_decimals = 0, 0
  for i = from, #sample do
    local _, numbers, decimals = census(sample[i])
    all_numbers, all_decimals = all_numbers + numbers, all_decimals + decimals
  end
  return all_numbers, all_decimals
end

---@param text string
---@param splitting vela.Splitting
local function find_header(text, splitting)
  local sample = splitting.sample
  for i, record in ipairs(sample) do
    local is_names = looks_like_names(record, splitting)
    if fits(record, splitting) and (is_names or 2 * #record > splitting.reach) then
      local comments = comment_headers(text, record, splitting)
      splitting.first = i
      if is_names then -- or, in a table with no decimals, perhaps the first row
        splitting.header = record
        splitting.rival = comments[1] and select(2, count_numbers(sample, i)) == 0 and comments[1] or nil
      elseif i > 1 and looks_like_names(sample[i - 1], splitting) and not comments[1] then
        splitting.header = sample[i - 1] -- of another width, which the rows will report
      else
        splitting.header, splitting.rival = comments[1], comments[2]
      end
      return
    end
  end
end

---@param file vela.InputFile
---@param line integer
---@return integer position of its first byte
local function position_of(file, line)
  local position = 1
  for passed = 1, line do
    if position > #file.text then file:refuse("it has no line %d", line) end
    if passed < line then position = file.text:find("\n", position, true) + 1 end
  end
  return position
end

---@return vela.core.Record? header that the user has given, or pointed at
local function given_header(file, delimiter, options)
  local line, header = options.header or 0, { next_position = 1 }
  local names = options.names
  if line > 0 then
    local content, after = file.text:match("([^\n]*)\n()", position_of(file, line))
    names, header.next_position = names or split_comment(content, line, delimiter), after
  end
  if not names then return nil end
  header.line, header.next_line, header.count = line, line + 1, #names
  return table.move(names, 1, #names, 1, header)
end

---@return vela.Splitting
local function split_by(file, delimiter, options)
  local is_given = options.header or options.names
  local header = is_given and given_header(file, delimiter, options) or nil
  local sample, problem = records.split(file.text, { format = "plain", delimiter = delimiter,
    position = header and header.next_position or 1, line = header and header.next_line or 1 }, SAMPLE)
  local splitting = { delimiter = delimiter, sample = sample, problem = problem, header = header,
    count = mode(list.map(sample, function(record) return record.count end)),
    reach = mode(list.map(sample, function(record) return #record end)) }
  if not is_given then find_header(file.text, splitting) end
  return splitting
end

local SPLITS_HEADER, SPLITS_ROWS_ALONE, SPLITS_NOTHING, FINDS_NOTHING = 3, 2, 1, 0

---How well a delimiter does, as numbers to compare in turn: what it splits, how few quotes it leaves in the names, the
---decimals that it finds in rows as wide as the header, and whether there is such a row.
---@param splitting vela.Splitting
---@return integer[]
local function merit(splitting)
  local header, decimals, rows = splitting.header, 0, 0
  if not header then
    local is_table = splitting.reach > (splitting.first == 1 and 1 or 2) and count_numbers(splitting.sample, 1) > 0
    return { is_table and SPLITS_ROWS_ALONE or FINDS_NOTHING, 0, splitting.reach, 0 }
  end
  for _, record in ipairs(splitting.sample) do
    if record.line > header.line and #record <= header.count and record.count >= #header then
      decimals, rows = decimals + select(3, census(record)), rows + 1
    end
  end
  local is_one_name = splitting.delimiter == " " and rows == 0 and splitting.count == 1 -- such as "host mass"
  local _, quotes = table.concat(header):gsub('"', "")
  return { #header > 1 and not is_one_name and SPLITS_HEADER or SPLITS_NOTHING, -quotes, decimals, math.min(rows, 1) }
end

local function is_better(a, b)
  for i = 1, #a do
    if a[i] ~= b[i] then return a[i] > b[i] end
  end
  return false
end

---@return vela.Splitting
local function best_splitting(file, options)
  local declared = options.delimiter or file.text:match '^"?sep=([^\n])"?\n'
  local best, best_merit, problem
  for _, delimiter in ipairs(declared and { declared } or DELIMITERS) do
    local splitting = split_by(file, delimiter, options)
    local its_merit = merit(splitting)
    if not best or is_better(its_merit, best_merit) then best, best_merit = splitting, its_merit end
    if splitting.problem and splitting.problem:find "limit" then problem = splitting.problem end
  end
  -- Too many columns leave nothing to judge the right delimiter by, and the wrong ones see a single column.
  if problem and best.count <= 1 then file:refuse("%s", problem) end
  return best
end

---Lines above the header are a title, unless they look like data.
---@param file vela.InputFile
---@param splitting vela.Splitting
local function pass_title(file, splitting)
  for _, record in ipairs(splitting.sample) do
    if record.line >= splitting.header.line then return end
    local words, numbers = census(record)
    if numbers > 1 and numbers >= words then
      file:refuse("line %d has %d values, where most have %d: it seems to belong to another table; if the header "
        .. "is below it, %s", record.line, #record, splitting.reach, HOW_TO_SAY)
    end
    if not record[1] or not record[1]:find "^sep=" then
      note("%s: line %d is taken for a title: %s", file.path, record.line, File.quote(table.concat(record, " ")))
    end
  end
end

---A row of units fails as text among numbers, unless it has none but dashes.
local function refuse_units(file, splitting)
  for _, record in ipairs(splitting.sample) do
    if record.line > splitting.header.line then
      local is_units = #record > 1 and table.concat(record):find "^%-+$"
      return is_units and file:refuse("line %d looks like a row of units; remove it, or start it with #", record.line)
    end
  end
end

---@param file vela.InputFile
---@param options vela.ReadOptions
---@return vela.Header
return function(file, options)
  local splitting = best_splitting(file, options)
  local header = splitting.header --[[@as vela.core.Record]]
  if not header or #header == 0 then
    if #splitting.sample == 0 then file:refuse("%s", splitting.problem or "it is empty, or holds only comments") end
    file:refuse("no line above line %d names its %d columns; if there is a header, %s",
      splitting.sample[splitting.first or 1].line, splitting.reach, HOW_TO_SAY)
  end
  if splitting.rival then
    file:refuse("either line %d or line %d could be the header; %s", splitting.rival.line, header.line, HOW_TO_SAY)
  end
  pass_title(file, splitting)
  refuse_units(file, splitting)
  local place = { format = "plain", delimiter = splitting.delimiter, position = header.next_position,
    line = header.next_line }
  local names = list.map(header, function(name)
    return place.delimiter ~= " " and records.is_guarded(name) and name:sub(2) or name
  end)
  return { names = names, place = place, kinds = {},
    marks = File.marks_in(file.text:sub(1, place.position - 1)) }
end
