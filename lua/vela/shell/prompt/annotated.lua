-- What the annotations tell completion: the methods of a call's result, and the options of a call.

local index = require "vela.shell.help.index"
local list = require "vela.base.list"
local topics = require "vela.shell.help.topics"

local annotated = {}

local NESTING = { ["("] = -1, ["{"] = -1, ["["] = -1, [")"] = 1, ["}"] = 1, ["]"] = 1 }

---@param tokens vela.shell.Token[]
---@param last integer
---@return integer opening the innermost bracket still open after `last`; 0 for none
local function open_bracket(tokens, last)
  local depth = 0
  for at = last, 1, -1 do
    depth = depth + (NESTING[tokens[at].text] or 0)
    if depth < 0 then return at end
  end
  return 0
end

---@alias vela.shell.Resolver fun(last: integer): any the value of the chain of names that ends there

local class_at

---@param tokens vela.shell.Token[]
---@param last integer where the name of a function or method stands
---@param resolve vela.shell.Resolver
---@return vela.help.Entry?
local function callee_at(tokens, last, resolve)
  if last < 3 or tokens[last - 1].text ~= ":" then return resolve(last) and topics.entry_of(resolve(last)) end
  local class = class_at(tokens, last - 2, resolve)
  return class and list.find(class.methods, function(method)
    return method.name == class.noun .. ":" .. tokens[last].text
  end)
end

---@param tokens vela.shell.Token[]
---@param last integer where a name or a call ends
---@param resolve vela.shell.Resolver
---@return vela.help.Class?
function class_at(tokens, last, resolve)
  local token = tokens[last]
  if not token or token.kind == "name" then return topics.class_of(resolve(last)) end
  local arguments = token.kind == "string" and last or open_bracket(tokens, last - 1)
  local callee = callee_at(tokens, arguments - 1, resolve)
  local result = callee and callee.block and callee.block.results[1]
  return result and index.classes[result.type:match "^[%w_.]*"]
end

---@param items { name: string }[]
---@return string[]
local function bare_names(items) return list.map(items, function(item) return item.name:match "([^:?]*)%??$" end) end

---@param class vela.help.Class?
---@return string[] names those of its parent too
local function field_names(class)
  return class and list.join(bare_names(class.block.fields), field_names(index.classes[class.block.parents])) or {}
end

---@param tokens vela.shell.Token[] a call, then `.` or `:`
---@param resolve vela.shell.Resolver
---@return string[] names the fields or methods of what it returns
function annotated.members(tokens, resolve)
  local class = class_at(tokens, #tokens - 1, resolve)
  return class and tokens[#tokens].text == ":" and bare_names(class.methods) or field_names(class)
end

---@param tokens vela.shell.Token[] up to where a key of a table may begin
---@param resolve vela.shell.Resolver
---@return string[] names the options of the call that the table is given to
function annotated.options(tokens, resolve)
  local brace = open_bracket(tokens, #tokens)
  if brace < 2 or tokens[brace].text ~= "{" then return {} end
  local arguments = tokens[brace - 1].kind == "name" and brace or open_bracket(tokens, brace - 1)
  local callee = callee_at(tokens, arguments - 1, resolve)
  if not (callee and callee.block) then return {} end
  for _, param in ipairs(callee.block.params) do
    local class = index.classes[param.type:match "^[%w_.]*"]
    if class and not class.variable and field_names(class)[1] then return field_names(class) end
  end
  return {}
end

return annotated
