-- Finds what a name or a value refers to.

local annotations = require "vela.shell.help.annotations"
local files = require "vela.core.files"
local index = require "vela.shell.help.index"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

local topics = {}

local CLASSES = list.map(list.keys(index.classes), function(name) return index.classes[name] end)

---What `vela` holds, then every method.
---@type vela.help.Entry[]
topics.entries = list.join(index.entries, table.unpack(list.map(CLASSES, function(class) return class.methods end)))

---@return table<string, string> paths of the manual's pages, by name
function topics.pages()
  local pages, folder = {}, settings.root .. "/doc/"
  for _, file in ipairs(files.list(folder) or {}) do
    if file:find "%.md$" then pages[file:sub(1, -4)] = folder .. file end
  end
  return pages
end

---@return string[] names that `help` answers to, some more than once
function topics.names()
  local names = list.keys(topics.pages())
  for _, entry in ipairs(topics.entries) do
    names = list.join(names, { entry.name, entry.name:match "^vela%.(.*)" or entry.name, entry.name:match "[^.:]*$" })
  end
  for _, class in ipairs(CLASSES) do names[#names + 1] = class.variable and class.noun or nil end
  return names
end

---@param topic string
---@return vela.help.Entry[] entries whose names end in it; a method may follow a dot, or any variable's name
function topics.named(topic)
  local function ending_in(ending)
    return list.filter(topics.entries, function(entry)
      return ("." .. entry.name:gsub(":", ".")):sub(-#ending - 1) == "." .. ending:gsub(":", ".")
    end)
  end
  local found = ending_in(topic)
  if found[1] or not topic:find ":" then return found end
  return ending_in(topic:match "[^:]*$")
end

---@param topic string
---@return vela.help.Entry[] entries in the group of that name, such as "prior"
function topics.grouped(topic)
  local prefix = "vela." .. topic:gsub("^vela%.", "") .. "."
  return list.filter(index.entries, function(entry) return entry.name:sub(1, #prefix) == prefix end)
end

---@param topic string
---@return vela.help.Entry[] entries whose names or descriptions hold it
function topics.mentioning(topic)
  return list.filter(topics.entries, function(entry)
    return (entry.name .. " " .. (entry.block and entry.block.text or "")):lower():find(topic:lower(), 1, true)
  end)
end

---@param name string of a class, its noun, or its metatable's `__name`
---@return vela.help.Class?
function topics.class(name)
  for _, class in ipairs(CLASSES) do
    local shown_as = class.block.code:match '__name = "(.-)"'
    local noun = class.variable and class.noun
    if class.name:lower() == name:lower() or noun == name:lower() or shown_as == name then return class end
  end
end

---@param value any
---@return vela.help.Class?
function topics.class_of(value)
  local name = rawget(debug.getmetatable(value) or {}, "__name")
  return type(name) == "string" and topics.class(name) or nil
end

---Methods written in C hang on metatables in the registry.
---@param action function
---@return vela.help.Entry?
local function method_in_c(action)
  for key, metatable in pairs(debug.getregistry()) do
    local class = type(key) == "string" and topics.class(key)
    local holder = class and (type(metatable.__index) == "table" and metatable.__index or metatable) or {}
    local function is_action(own) return holder[own.name:match "[^:]*$"] == action end
    local method = class and list.find(class.methods, is_action)
    if method then return method end
  end
end

---A function of the user's own is described by the `---` block above it.
---@param value any
---@return vela.help.Entry?
function topics.entry_of(value)
  local origin = type(value) == "function" and debug.getinfo(value, "S")
  local path = origin and origin.source:match "^@(.*)"
  local block = origin and path and (index.blocks[path] or annotations.read(path))[origin.linedefined]
  for _, entry in ipairs(topics.entries) do
    if rawequal(entry.value, value) or block and entry.block == block then return entry end
  end
  if block then return { name = block.code:match "function ([%w_.:]+)" or "function", block = block } end
  return origin and method_in_c(value) or nil
end

return topics
