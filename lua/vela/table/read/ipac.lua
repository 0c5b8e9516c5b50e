-- The header of an IPAC table: keywords after backslashes, then names, types, units and nulls between bars.

local fixed = require "vela.table.read.fixed"

-- A type may be cut to its first letters, and "d" is double.
local TYPES = { { "char", "text" }, { "double", "number" }, { "date", "text" }, { "float", "number" },
  { "real", "number" }, { "integer", "integer" }, { "long", "integer" } }

---@param written string
---@return vela.ColumnKind?
local function kind_of(written)
  local word = written:lower():match "^[%s-]*(%a+)[%s-]*$"
  for _, known in ipairs(word and TYPES or {}) do
    if known[1]:sub(1, #word) == word then return known[2] end
  end
end

---@param file vela.InputFile
---@return vela.Header? header nil for another format, such as a table with bars between its cells
return function(file)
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
