-- The header of a table that is described byte by byte: in the file itself, as the AAS journals have it, or in a
-- ReadMe beside it, as the CDS has.

local File = require "vela.table.read.file"
local files = require "vela.core.files"
local fixed = require "vela.table.read.fixed"

local KINDS = { A = "text", I = "integer", F = "number", E = "number", D = "number" }

local function is_rule(line) return line.text:find "^[-=]+%s*$" and #line.text >= 6 end

---@param text string a line such as "  8- 12 F5.2 mag mu ?=-9 Modulus"
---@return vela.Span?
local function span_in(text)
  local from, to, rest = text:match "^%s*(%d+) *%- *(%d+) +(.*)"
  if not from then from, rest = text:match "^%s*(%d+) +(.*)" end
  local letter, name, explanation = (rest or ""):match "^([AIFED])%d+%.?%d* +%S+ +(%S+) *(.*)"
  if not letter or #from > 7 or #(to or "") > 7 then return nil end
  return { name = name, from = tonumber(from), to = tonumber(to or from), kind = KINDS[letter],
    null = explanation:gsub("^%*?[][][^][]*[][]", ""):match "^[* ]*%?=(%S+)" }
end

---The descriptions in a text, each with the names of its files, and the last rule below them.
---@param file vela.InputFile
---@return { files: string, [integer]: vela.Span }[] descriptions
---@return vela.Line? rule
local function descriptions_in(file)
  local found, rule, is_open = {}, nil, false
  for line in file:lines() do
    local names = line.text:match "^Byte%-by%-byte Description of files?:(.*)"
    local span = is_open and span_in(line.text)
    if names and is_open and #found[#found] == 0 then
      found[#found].files = found[#found].files .. " " .. names
    elseif names then
      table.insert(found, { files = names })
      is_open = true
    elseif span then
      table.insert(found[#found], span)
    elseif found[1] and is_rule(line) then
      rule = line
      is_open = is_open and #found[#found] == 0 -- the first rules stand above the columns
    elseif line.text:find "^%(End%)" then
      rule = line
    end
  end
  return found, rule
end

---@param file vela.InputFile
---@return vela.Span[]? spans of a ReadMe in the same folder that names this file, perhaps with * and ?
local function described_beside(file)
  local folder, name = file.path:gsub("%.gz$", ""):match "^(.-)([^/]*)$"
  if files.kind(folder .. "ReadMe") ~= "file" then return nil end
  local readme = File.new(folder .. "ReadMe")
  if not readme:load(true) then return nil end
  for _, spans in ipairs((descriptions_in(readme))) do
    for word in spans.files:gmatch "[^%s,]+" do
      local pattern = word:gsub("%p", "%%%0"):gsub("%%%*", ".*"):gsub("%%%?", ".")
      if name:find("^" .. pattern .. "$") then
        file.sources[#file.sources + 1] = readme.sources[1]
        return spans
      end
    end
  end
end

---@param file vela.InputFile
---@return vela.Span[]? spans
---@return vela.Line? rule above the rows
local function described_within(file)
  local at = file.text:find("Byte-by-byte Description of file", 1, true)
  if not at or not file.text:find("^[^\n]*\n%-%-%-+%s+Bytes +Format", at) then return nil end
  local found, rule = descriptions_in(file)
  if #found > 1 or rule and not file.text:find("%S", rule.next_position) then
    file:refuse "it describes tables byte by byte, but has no rows of its own; read a data file that lies beside it"
  end
  return rule and found[1], rule
end

---@param file vela.InputFile
---@return vela.Header? header nil for another format
return function(file)
  local spans, above = described_within(file)
  spans = spans or described_beside(file)
  if not spans then return nil end
  if #spans == 0 then file:refuse "its byte-by-byte description has no columns" end
  for j, span in ipairs(spans) do
    if span.to < span.from or span.from <= (j > 1 and spans[j - 1].to or 0) then
      file:refuse("in its byte-by-byte description, the bytes of %s are out of order", File.quote(span.name))
    end
  end
  return fixed.header(file, above or file:line(0), spans)
end
