-- doc/reference.md, which `make reference` writes.

local describe = require "vela.shell.help.describe"
local index = require "vela.shell.help.index"
local list = require "vela.base.list"

local INTRODUCTION = [[
# Reference

Every public function, object and table of options. `help` shows the same text at the prompt, and `make reference`
makes this page from the annotations in the source. A name that ends in `?` may be left out.]]

---Escapes what Markdown would take for markup, outside `code`.
---@param text string
---@return string
local function prose(text)
  return ((text .. "``"):gsub("([^`]*)(`[^`]*`)", function(plain, code)
    return plain:gsub("[*<]", "\\%0") .. code
  end):sub(1, -3))
end

---@param item vela.help.Item
---@return string
local function row(item)
  local name = item.name == "returns" and item.name or "`" .. item.name .. "`"
  local cells = { name, "`" .. item.type .. "`", prose(item.text) }
  return "| " .. table.concat(list.map(cells, function(cell) return (cell:gsub("|", "\\|")) end), " | ") .. " |"
end

---@param section vela.help.Section
---@param level integer of its heading
---@return string
local function markdown(section, level)
  local parts = { ("%s `%s`"):format(("#"):rep(level), section.title) }
  if section.text ~= "" then parts[#parts + 1] = prose(section.text) end
  if section.items[1] then
    parts[#parts + 1] = "| Name | Type | Meaning |\n|---|---|---|\n" .. table.concat(list.map(section.items, row), "\n")
  end
  return table.concat(parts, "\n\n")
end

---@return string page
local function reference()
  local parts, plain_tables = { INTRODUCTION, "## Functions" }, { "## Options, results and other types" }
  for _, entry in ipairs(index.entries) do parts[#parts + 1] = markdown(describe.entry(entry), 3) end
  for _, name in ipairs(list.keys(index.classes)) do
    local class = index.classes[name]
    local section, level = plain_tables, 3
    if class.variable then section, level = parts, 2 end
    table.insert(section, markdown(describe.class(class), level))
    for _, method in ipairs(class.methods) do parts[#parts + 1] = markdown(describe.entry(method), 3) end
  end
  return table.concat(list.join(parts, plain_tables), "\n\n") .. "\n"
end

return reference
