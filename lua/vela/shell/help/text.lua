-- Help as the terminal shows it.

local check = require "vela.base.check"
local describe = require "vela.shell.help.describe"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local index = require "vela.shell.help.index"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local topics = require "vela.shell.help.topics"

local text = {}

local WIDEST_LABEL = 28

---@param rows string[][] each a label and its description
---@return string
local function listing(rows)
  local width = 0
  for _, row in ipairs(rows) do width = #row[1] <= WIDEST_LABEL and math.max(width, #row[1]) or width end
  return table.concat(list.map(rows, function(row)
    local label, lines = "  " .. row[1], layout.wrap(row[2], { indent = (" "):rep(width + 4) })
    if row[2] == "" then return label end
    return #row[1] <= width and label .. lines:sub(#label + 1) or label .. "\n" .. lines
  end), "\n")
end

---@param parts (string|false)[]
---@param separator string
---@return string
local function joined(parts, separator)
  return table.concat(list.filter(parts, function(part) return part and part ~= "" end), separator)
end

---@param section vela.help.Section
---@return string
local function section_text(section)
  return joined({ section.title, section.text ~= "" and layout.wrap(section.text, { indent = "  " }),
    listing(list.map(section.items, function(item)
      return { item.name, item.text == "" and item.type or ("%s  [%s]"):format(item.text, item.type) }
    end)),
  }, "\n")
end

---@param section vela.help.Section
---@return string
local function with_its_tables(section)
  return joined(list.map(list.join({ section }, describe.tables_of(section, index.classes)), section_text), "\n\n")
end

---@param entries vela.help.Entry[]
---@return string
local function summaries(entries)
  return listing(list.map(entries, function(entry)
    return { entry.name, describe.first_sentence(entry.block and entry.block.text or "") }
  end))
end

---@param entry vela.help.Entry
---@return string
local function entry_text(entry) return with_its_tables(describe.entry(entry)) end

---@param class vela.help.Class
---@return string
local function class_text(class)
  return joined({ section_text(describe.class(class)), summaries(class.methods) }, "\n\n")
end

---@return string
function text.overview()
  local groups, nouns = {}, {}
  for _, entry in ipairs(index.entries) do
    local group, name = entry.name:match "^(.*)%.(.*)"
    groups[group] = joined({ groups[group] or false, name }, ", ")
  end
  for _, class in pairs(index.classes) do nouns[class.noun] = class.methods[1] end
  return joined({
    "Functions\n" .. listing(list.map(list.keys(groups), function(group) return { group, groups[group] } end)),
    "Objects\n" .. layout.wrap(table.concat(list.keys(nouns), ", "), { indent = "  " }),
    "Pages of the manual\n" .. layout.wrap(table.concat(list.keys(topics.pages()), ", "), { indent = "  " }),
    'Ask by value, as in help(vela.model) or help(fit),\nor by name, as in help "sample" or help "tutorial".',
  }, "\n\n")
end

---@param topic string
---@return string
function text.about_topic(topic)
  local class, page = topics.class(topic), topics.pages()[topic:gsub("%.md$", "")]
  local found = joined({ joined(list.map(topics.named(topic), entry_text), "\n\n"), summaries(topics.grouped(topic)),
    class and class_text(class) or false }, "\n\n")
  if page then
    if found == "" then return assert(disk.read(page)):match "^(.-)%s*$" end
    return ('%s\n\nhelp "%s.md" shows the manual\'s page.'):format(found, topic)
  end
  if found == "" then found = summaries(topics.mentioning(topic)) end
  if found == "" then check.unknown("topic", topic, topics.names()) end
  return found
end

---@param value any
---@return string? name under which Lua's own libraries hold it
local function standard_name(value)
  for library in ("_G coroutine debug io math os package string table utf8"):gmatch "%S+" do
    if rawequal(package.loaded[library], value) then return library end
    for name, member in pairs(package.loaded[library]) do
      if member == value and type(value) == "function" and debug.getinfo(value, "S").what == "C" then
        return library == "_G" and name or library .. "." .. name
      end
    end
  end
end

---@param value any
---@return string
function text.about_value(value)
  local entry, class = topics.entry_of(value), topics.class_of(value)
  local members = list.filter(index.entries, function(member)
    return type(value) == "table" and rawequal(rawget(value, member.name:match "[^.]*$"), member.value)
  end)
  local of_members = class and class_text(class) or summaries(members)
  local found = joined({ entry and entry_text(entry) or false, of_members }, "\n\n")
  if found ~= "" then return found end
  local name = standard_name(value)
  if not name then fail("there is no help on this %s; help() lists what there is", type(value)) end
  return ("%s is Lua's own: see the Lua 5.4 Reference Manual, section 6."):format(name)
end

return text
