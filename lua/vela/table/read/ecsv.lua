-- The header of an ECSV file. Of its YAML, only the delimiter and the columns' types are needed.

local File = require "vela.table.read.file"
local list = require "vela.base.list"
local records = require "vela.core.records"

local KINDS = { bool = "boolean", int = "integer", uint = "integer", float = "number", string = "text",
  datetime = "text" }

---@param comments string
---@return string[] items the YAML of each entry of the `datatype` list
---@return string delimiter as written, in its quotes
local function scan(comments)
  local items, delimiter, section, item_margin = {}, "' '", nil, nil
  for line in comments:gmatch "([^\n]*)\n" do
    local margin, content = line:match "^%s*# ?( *)([^#].*)"
    local key = margin == "" and content:match "^([%w_]+):"
    if key then
      section = key
      if key == "delimiter" then delimiter = content:match "^delimiter:%s*(['\"].*['\"])" or content:sub(11) end
    elseif section == "datatype" and content then
      item_margin = item_margin or margin
      if margin == item_margin and content:find "^%-" or #items == 0 then items[#items + 1] = {} end
      table.insert(items[#items], content)
    end
  end
  for i, lines in ipairs(items) do items[i] = table.concat(lines, " ") end
  return items, delimiter
end

---@param item string
---@return string datatype
local function datatype_of(item)
  local unquoted = item:gsub("\\.", ""):gsub("''", ""):gsub(":%s*(['\"]).-%1", ": ''")
  return unquoted:match "%f[%w_]datatype:%s*(%w+)" or item:match "%f[%w_]datatype:%s*['\"](%w+)" or ""
end

---@param file vela.InputFile
---@return vela.Header? header nil for another format
return function(file)
  if not file.text:find "^%s*# ?%%ECSV" then return nil end
  local place = { position = 1, line = 1, format = "ECSV", delimiter = " " }
  local comments = file.text:sub(1, (file.text:find "\n[ \t]*[^#%s]" or #file.text))
  local items, delimiter = scan(comments)
  place.delimiter = delimiter:gsub("\\t", "\t"):match "^['\"]([ ,;|\t])['\"]$"
  if not place.delimiter then file:refuse("its ECSV header has the unknown delimiter %s", File.quote(delimiter)) end
  local found, problem = records.split(file.text, place, 1)
  local names, kinds = found[1], {}
  if not names then file:refuse("%s", problem or "it ends in its ECSV header, before the names of the columns") end
  if #names ~= #items or #names == 0 then
    file:refuse("line %d names %d columns, but the ECSV header describes %d", names.line, #names, #items)
  end
  for j, item in ipairs(items) do
    local datatype = datatype_of(item)
    kinds[j] = KINDS[datatype:match "^%a*"]
    if not kinds[j] then
      file:refuse("column %s has the ECSV datatype %s, which vela does not read", File.quote(names[j]),
        File.quote(datatype))
    end
  end
  place.position, place.line = names.next_position, names.next_line
  return { names = list.join(names), place = place, kinds = kinds, marks = File.marks_in(comments),
    facts = comments:match "%f[%w_]facts:%x+:[^%s']*",
    has_masks = comments:find "\n#[%s-]*__serialized_columns__:" ~= nil }
end
