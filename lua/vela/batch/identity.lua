-- What a batch's results depend on: its script, its function, and every value that the function can see.

local codec = require "vela.store.codec"
local digest = require "vela.core.digest"
local disk = require "vela.store.disk"
local errors = require "vela.host.errors"
local list = require "vela.list"
local origin = require "vela.store.origin"
local settings = require "vela.host.settings"

local STANDARD = list.positions { "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" }

-- Objects that hold timings or caches stand for their content alone.
local CONTENT = {
  ["vela.column"] = function(values) return values:pack() end,
  ["vela.matrix"] = function(values) return values:pack() end,
  ["vela.Table"] = function(rows) return { rows:digest(), rows.marks } end,
  ["vela.Model"] = function(model)
    local identity = model:_identity()
    return { identity.priors, identity.data, identity.structure }
  end,
  ["vela.Fit"] = function(fit) return { fit:draws(), fit.model } end,
}

---@return table<any, string> digests the modules of Lua and vela, which stand for their names
local function library_digests()
  local digests = { [_G] = "_G" }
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
  local name = codec.class_name(value)
  local parts = { name or kind }
  if CONTENT[name] then
    local content = CONTENT[name](value)
    parts[2] = type(content) == "string" and content or describe(content, known)
  elseif kind == "table" then
    for _, key in ipairs(list.keys(value)) do
      parts[#parts + 1] = describe(key, known) .. "=" .. describe(rawget(value, key), known)
    end
    table.sort(parts)
  elseif kind == "function" and is_users(value) then
    parts[2] = string.dump(value, true) .. describe(visible_to(value), known)
  elseif kind == "function" then
    parts[2] = debug.getinfo(value, "S").source:match "[^/]*$" .. debug.getinfo(value, "S").linedefined
  end
  known[value] = digest.sha256(table.concat(parts, "\n"))
  return known[value]
end

---@param count integer
---@param item function
---@param seed integer
---@return vela.store.Identity identity
---@return string digest of all of it
local function identity(count, item, seed)
  local known = library_digests()
  local facts = {
    ["vela's version"] = settings.version,
    ["the script"] = origin.script(),
    ["the number of items"] = count,
    ["the seed"] = seed,
    ["the function"] = debug.getinfo(item, "S").what ~= "C" and digest.sha256(string.dump(item, true)) or nil,
    ["--simulated"] = settings.simulated or nil,
    ["the blinding"] = origin.blinding(),
  }
  local values = visible_to(item)
  for _, name in ipairs(list.keys(values)) do
    facts["the value of " .. name] = digest.sha256(describe(values[name], known))
  end
  return facts, describe(facts, {})
end

return identity
