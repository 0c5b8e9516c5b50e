-- Checksums of Lua values that are the same in every run. A function's covers every value that it can see.

local Fit = require "vela.fit.fit"
local Model = require "vela.model.model"
local Table = require "vela.table.table"
local column = require "vela.core.column"
local digest = require "vela.core.digest"
local disk = require "vela.base.disk"
local errors = require "vela.base.errors"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local origin = require "vela.store.origin"

local fingerprint = {}

local STANDARD = list.positions { "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" }

-- Objects that hold timings or caches stand for their content alone.
local CONTENT = {
  [column.class] = column.pack,
  [matrix.class] = matrix.pack,
  [Table] = function(rows) return { rows:digest(), rows.marks } end,
  [Model] = function(model)
    local identity = model:_identity()
    return { identity.priors, identity.data, identity.structure, list.map(model.terms, function(term)
      return term.call or false
    end) }
  end,
  [Fit] = function(fit) return { fit:draws(), fit.model } end,
}

---@return table<any, string> digests the modules of Lua and vela, which stand for their names
local function library_digests()
  local digests = { [_G] = "_G" }
  if type(arg) == "table" then digests[arg] = table.concat(origin.arguments, "\0") end
  for _, name in ipairs(list.keys(package.loaded)) do
    local module = package.loaded[name]
    if type(module) ~= "boolean" and (STANDARD[name] or name == "vela" or name:find "^vela%.") then
      digests[module] = name
    end
  end
  return digests
end

---@param action function
---@return boolean
local function is_users(action)
  local info = debug.getinfo(action, "S")
  return info.what ~= "C" and not errors.is_library(info.source)
end

---The upvalues of a function; for a user's, also the globals and modules that its code names.
---@param action function
---@return table<string, any>
local function visible_to(action)
  local values, users = {}, is_users(action)
  local code = users and string.dump(action, true) or ""
  for word in code:gmatch "[%a_][%w_.]*" do
    values[word] = rawget(_G, word)
    local path = code:find("require", 1, true) and not word:find "^vela" and package.searchpath(word, package.path)
    if path then values[word .. ".lua"] = disk.read(path) end
  end
  for index = 1, debug.getinfo(action, "u").nups do
    local name, value = debug.getupvalue(action, index)
    if users or type(value) ~= "function" or is_users(value) then values[name] = value end
  end
  values._ENV = nil
  return values
end

---@param value any
---@param known table<any, string> digests of what has been met
---@return string
local function describe(value, known)
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" and kind ~= "userdata" then
    return kind == "thread" and kind or ("%q"):format(value)
  end
  if known[value] then return known[value] end
  known[value] = "itself"
  local class = getmetatable(value)
  local parts = { kind }
  if CONTENT[class] then
    local content = CONTENT[class](value)
    parts[2] = type(content) == "string" and content or describe(content, known)
  elseif kind == "table" then
    for _, key in ipairs(list.keys(value)) do
      parts[#parts + 1] = describe(key, known) .. "=" .. describe(rawget(value, key), known)
    end
    parts[#parts + 1] = describe(class, known)
    table.sort(parts)
  elseif kind == "function" and is_users(value) then
    parts[2] = string.dump(value, true) .. describe(visible_to(value), known)
  elseif kind == "function" then
    parts[2] = debug.getinfo(value, "S").source:match "[^/]*$" .. debug.getinfo(value, "S").linedefined
  end
  known[value] = digest.sha256(table.concat(parts, "\n"))
  return known[value]
end

---@param value any
---@return string sha256
function fingerprint.of(value) return digest.sha256(describe(value, library_digests())) end

---@param action function
---@return table<string, string> sha256 of each value that it can see, by name
function fingerprint.of_surroundings(action)
  local values, known, checksums = visible_to(action), library_digests(), {}
  for _, name in ipairs(list.keys(values)) do checksums[name] = digest.sha256(describe(values[name], known)) end
  return checksums
end

return fingerprint
