-- Looks into values for completion, without running any of the user's code.

local errors = require "vela.base.errors"

local inspect = {}

local LONGEST_CHAIN = 20 -- of metatables

---@param value any
---@param event string
---@return any
local function metafield(value, event) return rawget(debug.getmetatable(value) or {}, event) end

---@param action any
local function is_velas_own(action)
  if type(action) ~= "function" then return false end
  local origin = debug.getinfo(action, "S")
  return origin.what == "C" or errors.is_library(origin.source)
end

---An object whose `__index` is a function is taken to keep its methods in its metatable.
---@param value any
---@return table<string, any> members its fields and methods
function inspect.members(value)
  local members = {}
  for _ = 1, LONGEST_CHAIN do
    local own = type(value) == "table" and value or {}
    for key, member in next, own do
      if type(key) == "string" and members[key] == nil then members[key] = member end
    end
    local index = metafield(value, "__index")
    value = type(index) == "function" and debug.getmetatable(value) or index
    if value == nil then break end
  end
  return members
end

---@param value any
---@return string[] names of its columns or parameters
function inspect.names(value)
  local names = metafield(value, "__names")
  return is_velas_own(names) and names(value) or {}
end

---@param scope vela.shell.Scope
---@return table<string, any> variables the globals, and the prompt's locals
function inspect.variables(scope)
  local variables = inspect.members(_G)
  for name, cell in pairs(scope.cells) do variables[name] = cell.read() or false end
  return variables
end

return inspect
