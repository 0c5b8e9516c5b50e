-- The header of an SNANA FITRES file, or of one of its light curves.

local File = require "vela.table.read.file"
local list = require "vela.base.list"
local records = require "vela.core.records"

local KEY, CURVE_KEY = "VARNAMES:", "VARLIST:"
local KINDS = { number = true, integer = true, boolean = true, text = true }

---@param text string
---@param key string
---@param margin string a pattern of what may stand before the key on its line
---@return integer? position of the first such key
local function find_key(text, key, margin)
  local at = text:find(key, 1, true)
  while at do
    local start = at
    while start > 1 and text:find(margin, start - 1) do start = start - 1 end
    if start == 1 or text:sub(start - 1, start - 1) == "\n" then return at end
    at = text:find(key, at + 1, true)
  end
end

---The kinds that vela notes in a comment.
---@param above string
---@param names string[]
---@return vela.ColumnKind[]
local function noted_kinds(above, names)
  local by_name, kinds = {}, {}
  for word in (above:match "# vela_kinds:([^\n]*)" or ""):gmatch "%S+" do
    local name, kind = word:match "^(.*)=(%l+)$"
    if KINDS[kind] then by_name[name] = kind end
  end
  for j, name in ipairs(names) do kinds[j] = by_name[name] end
  return kinds
end

---@param file vela.InputFile
---@return vela.Header? header nil for another format
return function(file)
  local position = find_key(file.text, KEY, "^[ \t]") or find_key(file.text, CURVE_KEY, "^[ \t]")
  if not position then -- a key in a comment counts if the rows have theirs
    position = find_key(file.text, KEY, "^[ \t#]")
    if not position or not file.text:find("\n%u+:%s", position) then return nil end
  end
  local above = file.text:sub(1, position - 1)
  local uncommented = ("\n" .. above):gsub("\n#[^\n]*", ""):gsub('""', "")
  if uncommented:find '[,\n]"[^"]*$' then return nil end -- inside a cell of CSV
  local early_row = above:find "%f[^\n\0]SN:%s" or above:find "%f[^\n\0]ROW:%s"
  if early_row then file:refuse("line %d is a row, but VARNAMES: has not come yet", file:line_at(early_row)) end
  local place = { position = position, line = file:line_at(position), format = "FITRES", delimiter = " " }
  local found, problem = records.split(file.text, place, 1)
  if problem then file:refuse("%s", problem) end
  local key = file.text:match("^%u+:", position)
  if found[1][1] ~= key or #found[1] == 1 then
    file:refuse("line %d must be %s and then the names, with spaces between", place.line, key)
  end
  local names, pieces = list.slice(found[1], 2, #found[1]), {}
  for piece in above:gmatch "# vela_facts: (%S+)" do pieces[#pieces + 1] = piece end
  return { names = names, place = place, kinds = noted_kinds(above, names), marks = File.marks_in(above),
    facts = pieces[1] and table.concat(pieces) }
end
