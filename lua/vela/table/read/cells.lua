-- What the cells of a line look like, and the names that a header's line gives.

local list = require "vela.base.list"
local records = require "vela.core.records"
local subject = require "vela.base.subject"

local cells = {}

local DECIMAL = list.positions { "point", "point_unsure", "comma", "comma_unsure", "exponent" }
local WHOLE = list.positions { "integer", "label", "grouped" }

---@param record string[]
---@return { words: integer, numbers: integer, decimals: integer, filled: integer }
function cells.census(record)
  local seen = { words = 0, numbers = 0, decimals = 0, filled = 0 }
  for _, cell in ipairs(record) do
    local form = records.form(cell)
    if form == "text" then seen.words = seen.words + 1 end
    if form ~= "empty" then seen.filled = seen.filled + 1 end
    if DECIMAL[form] then seen.decimals = seen.decimals + 1 end
    if DECIMAL[form] or WHOLE[form] then seen.numbers = seen.numbers + 1 end
  end
  return seen
end

---@param rows string[][]
---@return integer
function cells.decimals(rows) return list.sum(rows, function(row) return cells.census(row).decimals end) end

---@param text string one line
---@param delimiter string
---@return string[] cells up to the last that is not empty
function cells.split(text, delimiter)
  return records.split(text, { position = 1, line = 1, format = "plain", delimiter = delimiter }, 1)[1] or {}
end

---@class vela.HeaderLine: vela.core.Record
---@field is_comment boolean?
---@field delimiter string? between its names
---@field dropped string? a last name that has no values

---@param line vela.Line which may be a comment
---@param delimiter string
---@param width integer of the rows
---@return vela.HeaderLine
function cells.names(line, delimiter, width)
  local comment = line.text:match "^%s*#+(.*)"
  local text = (comment or line.text):gsub("^%s*VARNAMES:", "")
  local names = list.merged(cells.split(text, delimiter))
  if delimiter == " " and text:find "^%s*%[" and not text:gsub("%[[^][]*%]", ""):find "%S" then
    names = {} -- DESI's "[z] [value at z]"
    for name in text:gmatch "%[([^][]*)%]" do names[#names + 1] = name end
  elseif text:find(subject.PADDED_HEADER) and #names == width + 1 then
    names.dropped, names.count = table.remove(names), nil
  end
  return list.merged(names, line, { count = names.count or #names, is_comment = comment ~= nil, delimiter = delimiter })
end

return cells
