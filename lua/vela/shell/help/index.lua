-- What is public: all that `vela` holds, and the classes that its functions take and return, with their methods.

local annotations = require "vela.shell.help.annotations"
local files = require "vela.core.files"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

---@class vela.help.Entry a function, a method or a value
---@field name string such as "vela.prior.uniform" or "fit:corner"
---@field block vela.help.Block?
---@field value any nil for a method
---@field path string? of its source

---@class vela.help.Class
---@field name string
---@field block vela.help.Block
---@field variable string? that holds its methods in the source; nil for a plain table, such as one of options
---@field noun string stands for an instance in its methods' names
---@field methods vela.help.Entry[]

---@class vela.help.Index
---@field entries vela.help.Entry[] what `vela` holds, by name
---@field classes table<string, vela.help.Class> the public ones
---@field blocks table<string, table<integer, vela.help.Block>> by path and line

---@param folder string
---@param blocks table<string, table<integer, vela.help.Block>>
local function read_folder(folder, blocks)
  for _, name in ipairs(files.list(folder) or {}) do
    local path = folder .. "/" .. name
    if name:find "^[^.].*%.lua$" then blocks[path] = annotations.read(path) else read_folder(path, blocks) end
  end
end

---@param blocks table<string, table<integer, vela.help.Block>>
---@param visit fun(block: vela.help.Block, path: string)
local function each_block(blocks, visit)
  for _, path in ipairs(list.keys(blocks)) do
    for _, line in ipairs(list.keys(blocks[path])) do visit(blocks[path][line], path) end
  end
end

---A method belongs to the class that its own file declares under that variable, or else to the shortest-named
---class that any file does: `Fit` is `vela.Fit`, not `vela.store.Fit`.
---@param index vela.help.Index
---@return table<string, vela.help.Class> classes public or not
local function find_classes(index)
  local classes, by_variable = {}, {}
  each_block(index.blocks, function(block, path)
    if not block.class then return end
    local variable = not block.alias and block.code:match "^local (%u[%w_]*) =" or nil
    local class = classes[block.class] or { name = block.class, block = block, methods = {},
      noun = block.class:match "[^.]*$":gsub("(%l)(%u)", "%1_%2"):lower() }
    if #block.text + #block.fields > #class.block.text + #class.block.fields then class.block = block end
    classes[block.class], class.variable = class, class.variable or variable
    if not variable then return end
    by_variable[path .. variable] = class
    if not by_variable[variable] or #class.name < #by_variable[variable].name then by_variable[variable] = class end
  end)
  each_block(index.blocks, function(block, path)
    local variable, method = block.code:match "^function ([%w_]+):(%a[%w_]*)"
    local class = variable and (by_variable[path .. variable] or by_variable[variable])
    if class then table.insert(class.methods, { name = class.noun .. ":" .. method, block = block, path = path }) end
  end)
  return classes
end

---Whether it is a table of functions, such as `vela.prior`, and no object.
---@param value any
local function is_group(value) return type(value) == "table" and not (getmetatable(value) or {}).__name end

---@param index vela.help.Index
---@param name string
---@param value any
---@return vela.help.Entry
local function entry_of(index, name, value)
  local entry = { name = name, value = value }
  local action = type(value) == "function" and value or is_group(value) and value.new -- what calling a group does
  if action then
    local origin = debug.getinfo(action, "S")
    entry.path = origin.source:sub(2)
    entry.block = (index.blocks[entry.path] or {})[origin.linedefined]
  else
    each_block(index.blocks, function(block, path)
      if block.code:match "([%w_]+) =" == name:match "[^.]*$" then entry.block, entry.path = block, path end
    end)
  end
  return entry
end

---@param index vela.help.Index
---@param name string
---@param value any
local function add_entries(index, name, value)
  if not is_group(value) or getmetatable(value) then table.insert(index.entries, entry_of(index, name, value)) end
  if not is_group(value) then return end
  for _, key in ipairs(list.keys(value)) do
    if key:find "^%a" then add_entries(index, name .. "." .. key, value[key]) end
  end
end

---Makes public the classes that a block names, and so on. The fields of an object do not count: its methods are its
---surface.
---@param index vela.help.Index
---@param all table<string, vela.help.Class>
---@param block vela.help.Block?
---@param with_fields? boolean
local function reach(index, all, block, with_fields)
  if not block then return end
  local items = list.join(block.params, block.results, with_fields and block.fields or {})
  local types = list.join(list.map(items, function(item) return item.type end), { block.parents or block.alias })
  for name in table.concat(types, " "):gmatch "[%w_.]+" do
    local class = all[name]
    if class and not index.classes[name] then
      index.classes[name] = class
      class.variable = class.variable or (all[class.block.parents] or {}).variable
      table.sort(class.methods, function(a, b) return a.name < b.name end)
      reach(index, all, class.block, not class.variable)
      for _, method in ipairs(class.methods) do reach(index, all, method.block) end
    end
  end
end

---Adds the methods that a file of `vela.methods` lists. Each is a function elsewhere, whose first argument is `self`.
---@param index vela.help.Index
---@param class vela.help.Class
---@param members table its metatable
local function add_listed_methods(index, class, members)
  for _, key in ipairs(list.keys(members)) do
    local method = key:find "^%a" and entry_of(index, class.noun .. ":" .. key, members[key])
    local block = method and method.block
    if method and block and block.code:find "%(self%f[,)]" then
      block.code, method.value = block.code:gsub("%(self,? ?", "(", 1), nil
      table.remove(block.params, 1)
      table.insert(class.methods, method)
    end
  end
end

local index = { entries = {}, classes = {}, blocks = {} }
read_folder(settings.root .. "/lua", index.blocks)
add_entries(index, "vela", require "vela")
local all = find_classes(index)
for _, name in ipairs { "Table", "Model", "Fit" } do
  add_listed_methods(index, all["vela." .. name], require("vela.methods." .. name:lower()))
end
for _, entry in ipairs(index.entries) do reach(index, all, entry.block) end

return index --[[@as vela.help.Index]]
