-- Checksums of Lua values that are the same in every run. A function's covers its code and its upvalues.

local Fit = require "vela.fit.fit"
local digest = require "vela.core.digest"
local errors = require "vela.base.errors"
local list = require "vela.base.list"

local fingerprint = {}

local STANDARD = list.positions { "_G", "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" }

---@param value any
---@return any content what one of vela's objects stands for, without its caches; nil for any other value
local function content_of(value)
  local class = getmetatable(value)
  if class == require("vela.core.column").class or class == require("vela.core.matrix").class then
    return digest.sha256(value:pack())
  end
  if class == require "vela.table.table" then return { value:digest(), value.marks } end
  if class ~= require "vela.model.model" then return nil end
  local identity, calls = value:_identity(), list.map(value.terms, function(term) return term.call or false end)
  return { identity.priors, identity.data, identity.structure, calls }
end

---@return table<any, string> digests the modules of Lua and vela, and `arg`, which stand for their names
local function library_digests()
  local digests = { [rawget(_G, "arg") or _G] = "arg" }
  for _, name in ipairs(list.keys(package.loaded)) do
    if STANDARD[name] or name == "vela" or name:find "^vela%." then digests[package.loaded[name]] = name end
  end
  return digests
end

---@param action function
---@return table<string, any>
local function upvalues_of(action)
  local values = {}
  for index = 1, debug.getinfo(action, "u").nups do
    local name, value = debug.getupvalue(action, index)
    values[name] = value
  end
  values._ENV = nil
  return values
end

---@param action function
---@return table
local function code_of(action)
  local info = debug.getinfo(action, "S")
  if info.what == "C" or errors.is_library(info.source) then return { info.source:match "[^/]*$", info.linedefined } end
  return { string.dump(action, true), upvalues_of(action) }
end

---Runs no metamethod.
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
  local content = kind == "function" and code_of(value)
    or getmetatable(value) == Fit and { value:draws(), value.model } or content_of(value)
  local parts = { kind, describe(content or getmetatable(value), known) }
  if kind == "table" and not content then
    local entries = {}
    for key, member in next, value do entries[key] = member end
    for _, key in ipairs(list.keys(entries)) do
      parts[#parts + 1] = describe(key, known) .. "=" .. describe(entries[key], known)
    end
    table.sort(parts)
  end
  known[value] = digest.sha256(table.concat(parts, "\n"))
  return known[value]
end

---@param value any
---@return string sha256
function fingerprint.of(value) return digest.sha256(describe(value, library_digests())) end

---@param action function
---@return vela.store.Identity checksums of its code, of the locals that it uses, and of every global
function fingerprint.of_function(action)
  local checksums = { ["the function"] = fingerprint.of(code_of(action)[1]) }
  for phrase, values in pairs { ["the value of "] = upvalues_of(action), ["the global "] = _G } do
    local known = library_digests()
    for _, name in ipairs(list.keys(values)) do
      checksums[phrase .. tostring(name)] = digest.sha256(describe(values[name], known))
    end
  end
  return checksums
end

return fingerprint
