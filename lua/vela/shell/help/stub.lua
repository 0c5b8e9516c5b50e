-- The stub that tells an editor's language server what `vela` holds, which the source only assembles at run time.

local describe = require "vela.shell.help.describe"
local index = require "vela.shell.help.index"
local list = require "vela.base.list"
local topics = require "vela.shell.help.topics"

---@param entry vela.help.Entry a group that can be called
---@param block vela.help.Block
---@return string
local function callable_group(entry, block)
  local params = list.map(block.params, function(param) return param.name .. ": " .. param.type end)
  return ("---%s\n---@class %s\n---@overload fun(%s): %s\n%s = {}"):format(block.text, entry.name,
    table.concat(params, ", "), block.results[1].type, entry.name)
end

---@param entry vela.help.Entry
---@return string
local function declaration(entry)
  local lines = entry.block and entry.block.lines or {}
  local class = topics.class_of(entry.value)
  if entry.block and type(entry.value) == "table" and not class then return callable_group(entry, entry.block) end
  local code = class and { "---@type " .. class.name, entry.name .. " = nil" }
    or { "function " .. describe.signature(entry) .. " end" }
  return table.concat(list.join(lines, code), "\n")
end

---@return string source
local function stub()
  local parts, declared = { "---@meta vela\n\n---@class vela\nvela = {}" }, { vela = true }
  for _, entry in ipairs(index.entries) do
    local group = entry.name:match "^(.*)%."
    if not declared[group] then parts[#parts + 1] = group .. " = {}" end
    declared[group], declared[entry.name] = true, true
    parts[#parts + 1] = declaration(entry)
  end
  return table.concat(parts, "\n\n") .. "\n\nhelp = vela.help\n\nreturn vela\n"
end

return stub
