-- The header of a table from VizieR: names, units and a rule of dashes, with one delimiter.

local cells = require "vela.table.read.cells"
local list = require "vela.base.list"

---@param file vela.InputFile
---@return vela.Header? header nil for another format
return function(file)
  local top, is_text = {}, {}
  for line in file:lines() do
    is_text[line.text:match "^#Column\t([^\t]*)\t%([Aa]" or ""] = true
    if line.text:find "[^ ]" and not line.text:find "^#" then top[#top + 1] = line end
    if top[3] then break end
  end
  local rule = top[3] and top[3].text:gsub('[" ]', "") or ""
  local delimiter = rule:find("---", 1, true) and rule:match "^%-*([\t;|,])[-\t;|,]*$"
  if not delimiter then return nil end
  local names, units = cells.split(top[1].text, delimiter), cells.split(top[2].text .. delimiter .. "end", delimiter)
  local is_header = cells.census(names).filled >= math.max(2, select(2, rule:gsub("%-+", "")))
  if not is_header or #units == 0 or cells.census(units).numbers > 0 then return nil end
  local second = file.text:find("\n#Table", top[3].position, true)
  if second then file:refuse("line %d starts a second table; ask VizieR for one", file:line_at(second + 1)) end
  local kinds = list.map(names, function(name) return is_text[name] and "text" or nil end)
  return { names = list.join(names), kinds = kinds, marks = {}, decimal = ".",
    place = { format = "plain", delimiter = delimiter, position = top[3].next_position, line = top[3].next_line } }
end
