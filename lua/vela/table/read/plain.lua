-- Finds the delimiter and the header of a table that declares neither: CSV, TSV, or columns between blanks.
-- doc/formats.md states the rules, under "Plain text".

local File = require "vela.table.read.file"
local cells = require "vela.table.read.cells"
local chains = require "vela.table.read.chains"
local list = require "vela.base.list"
local records = require "vela.core.records"

local DELIMITERS = { "\t", ";", ",", "|", " " }
local SAMPLE = 200 -- records, and comments at each end of those above them, that are looked at

---The text as one delimiter splits it.
---@class vela.Layout
---@field delimiter string
---@field sample vela.core.Record[]
---@field problem string? that ended the sample
---@field count integer cells in a usual record
---@field reach integer the same without empty ones at the end
---@field first vela.core.Record? where the table starts, below any title
---@field header vela.core.Record?
---@field rival vela.core.Record? a comment that could also be the header

---The commonest of some counts, and of those the greatest.
local function commonest(counts)
  local times, best = {}, 0
  for _, count in ipairs(counts) do
    times[count] = (times[count] or 0) + 1
    local lead = times[count] - (times[best] or 0)
    if lead > 0 or lead == 0 and count > best then best = count end
  end
  return best
end

---Some programs end every row with a delimiter, or only the header.
local function fits(record, layout)
  return record.count == layout.count or #record == layout.reach or #record == layout.count
end

local function is_names(record, layout)
  local seen = cells.census(record)
  return seen.words == seen.filled and seen.words > 0
    and (2 * seen.words > layout.reach or record[1] == "" and seen.words + 1 == #record)
end

---The comments above a record that name the columns. NumPy lets their delimiter differ from the rows'.
---@return vela.core.Record[]
local function commented_headers(file, layout, below)
  for _, delimiter in ipairs { layout.delimiter, " ", "," } do
    local found = {}
    for line in file:lines() do
      if line.line >= below.line or found[2] then break end
      local is_near = line.line <= SAMPLE or line.line >= below.line - SAMPLE
      local names = is_near and line.text:find "^%s*#" and cells.names(line, delimiter, layout.count)
      if names and fits(names, layout) and is_names(names, layout) and not list.contains(names, "=") then
        found[#found + 1] = names
      end
    end
    if found[1] then return found end
  end
  return {}
end

---@param file vela.InputFile
---@param layout vela.Layout
local function find_header(file, layout)
  for i, record in ipairs(layout.sample) do
    if fits(record, layout) and (is_names(record, layout) or 2 * #record > layout.reach) then
      local above, comments = layout.sample[i - 1], commented_headers(file, layout, record)
      layout.first = record
      if is_names(record, layout) then -- or, in a table with no decimals, perhaps the first row
        layout.header, layout.rival = record, cells.decimals(layout.sample) == 0 and comments[1] or nil
      elseif comments[1] then
        layout.header, layout.rival = comments[#comments], comments[#comments - 1]
      elseif above and is_names(above, layout) then
        layout.header = above -- of another width, which the rows will report
      end
      return
    end
  end
end

---@param file vela.InputFile
---@param delimiter string
---@param given vela.Line? the header that the user has pointed at, or an empty line above the file
---@param names string[]?
---@return vela.Layout
local function layout_by(file, delimiter, given, names)
  local sample, problem = records.split(file.text, { format = "plain", delimiter = delimiter,
    position = given and given.next_position or 1, line = given and given.next_line or 1 }, SAMPLE)
  local layout = { delimiter = delimiter, sample = sample, problem = problem,
    count = commonest(list.map(sample, function(record) return record.count end)),
    reach = commonest(list.map(sample, function(record) return #record end)) }
  if given then
    layout.first = sample[1]
    layout.header = names and list.merged(given, names, { count = #names })
      or cells.names(given, delimiter, layout.count)
  else
    find_header(file, layout)
  end
  return layout
end

---Whether a delimiter makes several columns, and not by cutting through quoted text.
local function splits(file, layout, options)
  local top = layout.header or layout.first
  if not top or #top < 2 then return false end
  if layout.count < 2 and (layout.delimiter == " " or options.names) then return false end
  if options.header or options.names then return true end
  local is_row = cells.census(top).numbers > 0 and (top == layout.sample[1] or #top > 2)
  if not layout.header and not is_row then return false end
  local unquoted = file.text:sub(math.min(top.position, layout.sample[1].position), top.next_position - 1)
    :gsub('"[^"]*"', "")
  local separator = layout.delimiter == " " and "[ \t]" or "%" .. layout.delimiter
  return not unquoted:find '"' and (top.is_comment or unquoted:reverse():match "^\n([^\n]*)":find(separator) ~= nil)
end

---Of the delimiters that split the text, the one that finds the most decimals, and then the earliest start.
---@return vela.Layout
local function choose_layout(file, options)
  local declared = options.delimiter or file.text:match '^"?sep=([^\n])"?\n'
  local given = (options.header or options.names) and file:line(options.header or 0)
  local layouts = list.map(declared and { declared } or DELIMITERS, function(delimiter)
    return layout_by(file, delimiter, given, options.names)
  end)
  local best, most, start = nil, -1, 0
  for _, layout in ipairs(list.filter(layouts, function(each) return splits(file, each, options) end)) do
    local widest = (layout.header or layout.first).count
    local decimals = cells.decimals(list.filter(layout.sample, function(record) return #record <= widest end))
    local line = layout.first and layout.first.line or math.huge
    -- Runs of tabs that line up the columns look like empty cells, for which there are no names.
    local is_tidier = best and line == start and layout.header and not best.header and layout.count < best.count
    if decimals > most or decimals == most and (line < start or is_tidier) then
      best, most, start = layout, decimals, line
    end
  end
  if best then return best end
  for _, layout in ipairs(layouts) do -- too many columns leave the others seeing a single one
    if layout.problem and layout.problem:find "limit" then file:refuse("%s", layout.problem) end
  end
  return layouts[1]
end

---@param file vela.InputFile
---@param layout vela.Layout
local function refuse_unnamed(file, layout)
  local first = layout.first or layout.sample[1]
  if not first then file:refuse("%s", layout.problem or "it is empty, or holds only comments") end
  local seen = cells.census(first)
  local skip = first ~= layout.sample[1] and ("header = %d, "):format(first.line - 1) or ""
  local may_be_names = seen.decimals == 0 and seen.words > 0
  file:refuse("no line above line %d names its %d columns; name them, with { %snames = { ... } }%s", first.line,
    layout.reach, skip, may_be_names and (", or say that it does, with { header = %d }"):format(first.line) or "")
end

---Lines above the header are a title, unless they look like data.
local function pass_title(file, layout)
  for _, record in ipairs(layout.sample) do
    if record.line >= layout.header.line then return end
    local seen = cells.census(record)
    if seen.numbers > 1 and seen.numbers >= seen.words then
      file:refuse("line %d has %d values, where most have %d: it seems to belong to another table; to pass over it, "
        .. "give { header = %d }", record.line, #record, layout.reach, layout.header.line)
    end
    if not record[1] or not record[1]:find "^sep=" then
      file:note("line %d is taken for a title: %s", record.line, File.quote(table.concat(record, " ")))
    end
  end
end

---@param file vela.InputFile
---@param layout vela.Layout
---@param options vela.ReadOptions
local function check_header(file, layout, options)
  local header = layout.header --[[@as vela.HeaderLine]]
  local seen = cells.census(header)
  if layout.rival then
    file:refuse("either line %d or line %d could be the header; give { header = %d } or { header = %d }",
      layout.rival.line, header.line, layout.rival.line, header.line)
  end
  if not options.names and (seen.decimals > 0 or seen.numbers > 0 and seen.words == 0) then
    file:refuse("line %d holds numbers, not names; if it is a row, name the columns with { %snames = { ... } }",
      header.line, header.line > 1 and ("header = %d, "):format(header.line - 1) or "")
  end
  local between = file.text:sub(header.next_position, layout.first and layout.first.position - 1 or 0)
  local is_foreign = header.delimiter ~= layout.delimiter
  local may_be_prose = (is_foreign or layout.delimiter == " ") and between:find "%a"
    or is_foreign and table.concat(header):find " "
  if not options.header and header.is_comment and may_be_prose then
    file:note("the comment on line %d is taken for the names of the columns", header.line)
  end
  if header.dropped then file:note("column %s has no values, and is left out", File.quote(header.dropped)) end
end

---@param file vela.InputFile
---@param options vela.ReadOptions
---@return vela.Header
return function(file, options)
  local layout = choose_layout(file, options)
  local beside = not layout.header and layout.first and chains.names_beside(file, layout.reach)
  if beside then
    options = list.merged(options, { names = beside })
    layout = choose_layout(file, options)
  end
  if not layout.header or #layout.header == 0 then refuse_unnamed(file, layout) end
  check_header(file, layout, options)
  pass_title(file, layout)
  local header = layout.header --[[@as vela.core.Record]]
  local above, below = header, list.filter(layout.sample, function(record) return record.line > header.line end)
  if below[1] and #below[1] > 1 and table.concat(below[1]):find "^%-+$" then -- other units fail as text among numbers
    file:refuse('line %d looks like a row of units; remove it, or start it with "# "', below[1].line)
  end
  if header.line == 0 and below[2] and cells.census(below[1]).words == #header and cells.decimals { below[2] } > 0 then
    above = below[1] -- the user's names replace the file's
  end
  local names = list.map(header, function(name)
    if layout.delimiter ~= "," and #header > 1 then name = name:gsub("(.),$", "%1") end
    return layout.delimiter ~= " " and records.is_guarded(name) and name:sub(2) or name
  end)
  -- A program that quotes even plain words has quoted a commented header's # too. vela quotes none of those.
  local line = file.text:sub(header.position, header.next_position - 1)
  if not options.names and line:find '^"#' and line:find '[,;|%s]"[%w_]+"[,;|%s]' then
    names[1] = names[1]:match "^#+%s*([^#%s].*)" or names[1]
  end
  return { names = names, kinds = {}, marks = File.marks_in(file.text:sub(1, above.next_position - 1)),
    place = { format = "plain", delimiter = layout.delimiter, position = above.next_position, line = above.next_line },
    aligned_to = layout.delimiter == " " and above.line > 0 and above.line or nil }
end
