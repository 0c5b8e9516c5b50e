-- Checksums of Lua values that are the same in every run. A function's covers its code and the variables that it sees.

local Fit = require "vela.fit.fit"
local archive = require "vela.store.archive"
local digest = require "vela.core.digest"
local errors = require "vela.base.errors"
local list = require "vela.base.list"

local fingerprint = {}

local STANDARD = list.positions { "_G", "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" }

---@return table<any, string> digests the modules of Lua and vela, and `arg`, which stand for their names
local function library_digests()
  local digests = { [rawget(_G, "arg") or _G] = "arg" }
  for _, name in ipairs(list.keys(package.loaded)) do
    if STANDARD[name] or name == "vela" or name:find "^vela%." then digests[package.loaded[name]] = name end
  end
  return digests
end

---A global counts if the compiled function holds its name anywhere. That may count too many, but never a start time or
---the like that only the rest of the script uses.
---@param action function
---@return table<string, any> variables its upvalues and globals, by name
local function variables_of(action)
  local values, code = {}, debug.getinfo(action, "S").what ~= "C" and string.dump(action, true) or ""
  for name, value in next, _G do
    if type(name) == "string" and code:find(name, 1, true) then values[name] = value end
  end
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
  return { string.dump(action, true), variables_of(action) }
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
    or getmetatable(value) == Fit and { value:draws(), value.model }
    or archive.knows(value) and archive.checksum(value, function(other) return describe(other, known) end)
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
---@return vela.store.Identity checksums of its code, and of each variable that it sees
function fingerprint.of_function(action)
  local checksums = { ["the function"] = fingerprint.of(code_of(action)[1]) }
  local values, known = variables_of(action), library_digests()
  for _, name in ipairs(list.keys(values)) do
    checksums["the value of " .. name] = digest.sha256(describe(values[name], known))
  end
  return checksums
end

return fingerprint
