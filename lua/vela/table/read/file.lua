-- A file that is being read: its name in errors and notes, and what every format checks.

local check = require "vela.base.check"
local fail = require "vela.base.fail"
local note = require "vela.base.note"
local show = require "vela.table.show"

---@class vela.InputFile
---@field path string
---@field text string
local File = {}
File.__index = File

local LONGEST_QUOTATION = 60

---@param path any
---@return vela.InputFile
function File.new(path)
  if check.text(path, "the path"):find("\0", 1, true) then fail "a path cannot hold a zero byte" end
  local home = os.getenv "HOME"
  return setmetatable({ path = home and path:sub(1, 2) == "~/" and home .. path:sub(2) or path }, File)
end

---A file's own text, fit for a message.
---@param text string
---@return string
function File.quote(text)
  return ('"%s%s"'):format(show.text(text:sub(1, LONGEST_QUOTATION)), #text > LONGEST_QUOTATION and "…" or "")
end

---@param message string a `string.format` pattern
---@param ... any
function File:refuse(message, ...) fail("cannot read %s: %s", self.path, show.text(message:format(...))) end

---A last line with no end is common, but it is also what is left of a truncated file.
---@param line integer
---@param looks_cut boolean?
function File:check_unterminated(line, looks_cut)
  if looks_cut then
    self:refuse("line %d looks truncated: it has no line end, and its last number is shorter than those before it; "
      .. "if it is whole, add the line end", line)
  end
  note("%s: line %d has no line end; make sure that the file is not truncated", self.path, line)
end

---@param position integer of a byte of the text
---@return integer line
function File:line_at(position) return select(2, self.text:sub(1, position - 1):gsub("\n", "")) + 1 end

---The marks that a header lists, as in "vela_marks: [BLINDED, SIMULATED]".
---@param header string
---@return string[]
function File.marks_in(header)
  local found = {}
  for mark in (header:match "vela_marks:%s*%[([^][]*)%]" or ""):gsub("\n#?%s*", " "):gmatch "[^,%s][^,]*" do
    found[#found + 1] = show.text(mark)
  end
  return found
end

return File
