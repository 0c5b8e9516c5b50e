-- The header of an IPAC table: keywords after backslashes, then names, types, units and nulls between bars.

local fixed = require "vela.table.read.fixed"

local KINDS = { c = "text", d = "number", f = "number", r = "number", i = "integer", l = "integer" }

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
    local type_name = cell(bars[2]):lower():match "%a+" or ""
    spans[#spans + 1] = { name = name:match "^[%s-]*(.*[^%s-])" or "", from = from, to = after - 1,
      kind = type_name:find "^da" and "text" or KINDS[type_name:sub(1, 1)], null = bars[4] and cell(bars[4]) }
  end
  return spans[1] and fixed.header(file, bars[#bars], spans)
end
