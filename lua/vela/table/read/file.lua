-- A file that is being read: its name in errors and notes, and what every format checks.

local check = require "vela.base.check"
local fail = require "vela.base.fail"
local inputs = require "vela.base.inputs"
local list = require "vela.base.list"
local note = require "vela.base.note"
local show = require "vela.table.show"
local source = require "vela.core.source"

---@class vela.InputFile
---@field path string
---@field text string its lines, or the bytes of a binary file
---@field sources { path: string, sha256: string }[]
---@field unterminated integer? the last line, if it has no end
---@field is_draft boolean? true for what is about to be written, which is read without notes
---@field handle any of the library that reads it
local File = {}
File.__index = File

local LONGEST_QUOTATION = 60

---@param path any
---@return vela.InputFile
function File.new(path)
  if check.text(path, "the path"):find("\0", 1, true) then fail "a path cannot hold a zero byte" end
  local home = os.getenv "HOME"
  if home and path:sub(1, 2) == "~/" then path = home .. path:sub(2) end
  inputs.record("file", path)
  return setmetatable({ path = path }, File)
end

---@param path string where it is to go
---@param text string
---@return vela.InputFile draft what is about to be written there
function File.draft(path, text)
  return setmetatable({ path = path, text = text, sources = {}, is_draft = true }, File)
end

function File:__close()
  local _ <close> = self.handle
end

---@param is_optional? boolean
---@return boolean loaded
function File:load(is_optional)
  local text, sha256, unterminated = source.text(self.path)
  if not text then return not is_optional and self:refuse("%s", sha256) end
  self.text, self.unterminated, self.sources = text, unterminated, { { path = self.path, sha256 = sha256 } }
  return true
end

---A file's own text, fit for a message.
---@param text string
---@return string
function File.quote(text)
  return ('"%s%s"'):format(show.text(text:sub(1, LONGEST_QUOTATION)), #text > LONGEST_QUOTATION and "…" or "")
end

---@param message string a `string.format` pattern
---@param ... any
---@return any ... nothing, like `fail`
function File:refuse(message, ...)
  local cause = show.text(message:format(...))
  if self.is_draft then fail("%s is not written, as it would not read back: %s", self.path, cause) end
  fail("cannot read %s: %s", self.path, cause)
end

---@param message string a `string.format` pattern
---@param ... any
function File:note(message, ...)
  if not self.is_draft then note("%s: %s", self.path, message:format(...)) end
end

---A last line with no end is common, but it is also what is left of a truncated file.
---@param line integer
---@param looks_cut boolean?
function File:check_unterminated(line, looks_cut)
  if looks_cut then
    self:refuse("line %d looks truncated: it has no line end, and its last number is shorter than those before it; "
      .. "if it is whole, add the line end", line)
  end
  self:note("line %d has no line end; make sure that the file is not truncated", line)
end

---@param position integer of a byte of the text
---@return integer line
function File:line_at(position) return select(2, self.text:sub(1, position - 1):gsub("\n", "")) + 1 end

---@alias vela.Line { text: string, line: integer, position: integer, next_line: integer, next_position: integer }

---@param position? integer where to start
---@param number? integer of the line there
---@return fun(): vela.Line?
function File:lines(position, number)
  local line = { next_position = position or 1, next_line = number or 1 }
  return function()
    local ends = self.text:find("\n", line.next_position, true)
    if not ends then return nil end
    line = { text = self.text:sub(line.next_position, ends - 1), position = line.next_position, line = line.next_line,
      next_position = ends + 1, next_line = line.next_line + 1 }
    return line
  end
end

---@param number integer 0 for an empty line above the first
---@return vela.Line
function File:line(number)
  if number == 0 then return { text = "", line = 0, position = 1, next_line = 1, next_position = 1 } end
  for line in self:lines() do
    if line.line == number then return line end
  end
  return self:refuse("it has no line %d", number)
end

---@param bytes number that it unpacks to
function File:check_size(bytes)
  if bytes > source.MOST_GIBIBYTES << 30 then
    self:refuse("it unpacks to more than the limit of %d GiB", source.MOST_GIBIBYTES)
  end
end

---The user's names, or the file's, with a number after any that is repeated.
---@param found string[]
---@param options vela.ReadOptions
---@return string[]
function File:settle_names(found, options)
  if options.names and #options.names ~= #found then
    self:refuse("it has %d columns, but %d names are given", #found, #options.names)
  end
  local names = list.join(options.names or found)
  local taken, copies = list.positions(names), {}
  for j, name in ipairs(names) do
    if not utf8.len(name) then self:refuse("the name %s is not UTF-8; save the file as UTF-8", File.quote(name)) end
    if name:find "\27" then self:refuse("the name %s holds a terminal's colour codes", File.quote(name)) end
    while name ~= "" and (taken[names[j]] or j) ~= j do
      copies[name] = (copies[name] or 1) + 1
      names[j] = name .. "_" .. copies[name]
    end
    if names[j] ~= name then self:note("column %d repeats a name, and is %s", j, File.quote(names[j])) end
  end
  local named = list.filter(names, function(name) return name ~= "" end)
  if #named == 1 and named[1]:find "\u{A0}" then self:refuse "its header has no-break spaces; use plain ones" end
  for _, name in ipairs(options.text or {}) do
    if not list.contains(names, name) then check.unknown("column", name, names) end
  end
  return names
end

---The marks that a header lists, as in "vela_marks: [BLINDED, SIMULATED]".
---@param header string
---@return string[]
function File.marks_in(header)
  local found = {}
  local listed = header:match "vela_marks:%s*%[([^][]*)%]" or ""
  for mark in listed:gsub("\n#?%s*", " "):gmatch "[^,%s][^,]*" do
    found[#found + 1] = show.text(mark)
  end
  return found
end

return File
