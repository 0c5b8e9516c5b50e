-- What is said of a function or a class, the same at the prompt and in the reference.

local list = require "vela.base.list"

local describe = {}

---@class vela.help.Section
---@field title string
---@field text string
---@field items vela.help.Item[]

---@param entry vela.help.Entry
---@return string signature such as "fit:quantile(name, q)"
function describe.signature(entry)
  local arguments = entry.block and entry.block.code:match "function[^(]*(%b())"
  return entry.name .. (arguments or "")
end

---@param text string
---@return string
function describe.first_sentence(text) return text:match "^(.-%.) +[%u`]" or text end

---@param entry vela.help.Entry
---@return vela.help.Section
function describe.entry(entry)
  local block = entry.block or { text = "", params = {}, results = {} }
  local results = list.map(block.results, function(result)
    return { name = "returns", type = result.type, text = (result.text:gsub("^(%S+) ", "%1: ")) }
  end)
  return { title = describe.signature(entry), text = block.text, items = list.join(block.params, results) }
end

---@param class vela.help.Class
---@return vela.help.Section
function describe.class(class)
  local block = class.block
  local text = block.text .. (block.parents and (" Also has the fields of `%s`."):format(block.parents) or "")
  local title = class.name .. (block.alias and " = " .. block.alias or "")
  return { title = title, text = text:match "^ ?(.*)", items = block.fields }
end

---The aliases and plain tables, such as those of options, that a section's items name, and so on.
---@param section vela.help.Section
---@param classes table<string, vela.help.Class>
---@return vela.help.Section[]
function describe.tables_of(section, classes)
  local sections, seen = {}, { [section.title] = true }
  local function follow(types)
    for name in types:gmatch "[%w_.]+" do
      local class = not seen[name] and classes[name]
      if class and not class.variable then
        seen[name], sections[#sections + 1] = true, describe.class(class)
        follow(class.block.parents or class.block.alias or "")
        for _, field in ipairs(class.block.fields) do follow(field.type) end
      end
    end
  end
  for _, item in ipairs(section.items) do follow(item.type) end
  return sections
end

return describe
