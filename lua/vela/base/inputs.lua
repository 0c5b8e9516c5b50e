-- All that the run has read from outside, so that work which is kept for later can tell when it is stale. A file is
-- only stamped as it is read; its checksum waits until some work needs it.
local digest = require "vela.core.digest"
local disk = require "vela.base.disk"
local errors = require "vela.base.errors"
local files = require "vela.core.files"
local list = require "vela.base.list"
local system = require "vela.host.system"

local inputs = {
  UNKNOWN = "unknown", -- stands for a checksum that cannot be had, and so is never the same twice
  code = {}, ---@type table<string, string> the text of each Lua file, by its path, as it was when first read
}

---@class (private) vela.Input
---@field kind "file"|"variable"|"output of"
---@field name string
---@field stamp? string of a file when it was first read
---@field checksum? string once it has been taken

local read = {} ---@type table<string, vela.Input> by a phrase such as "the file cuts.lua"

---@param kind "file"|"variable"|"output of"
---@param name any
function inputs.record(kind, name)
  if type(name) ~= "string" then return end
  if kind == "file" and name:find "%.lua$" then inputs.code[name] = inputs.code[name] or disk.read(name) end
  local phrase = ("the %s %s"):format(kind, name)
  read[phrase] = read[phrase] or { kind = kind, name = name, stamp = kind == "file" and files.stamp(name) or nil }
end

---A variable's checksum is salted, since it may be a passphrase.
---@param input vela.Input
---@return string checksum of what it holds now
function inputs.checksum(input)
  if input.kind == "variable" then return digest.sha256("vela's input " .. (os.getenv(input.name) or "\0")) end
  local file_kind = input.kind == "file" and (files.kind(input.name) or "absent")
  if file_kind == "absent" or file_kind == "folder" then return digest.sha256(file_kind) end
  return file_kind == "file" and digest.sha256_of_file(input.name) or inputs.UNKNOWN
end

---@return table<string, vela.Input> inputs so far, each with the checksum of what was read
function inputs.so_far()
  for _, input in pairs(read) do
    local is_replaced = input.kind == "file" and files.stamp(input.name) ~= input.stamp
    input.checksum = input.checksum or is_replaced and inputs.UNKNOWN or inputs.checksum(input)
  end
  return list.merged(read)
end

---For a worker, whose own inputs are kept apart from those of its batch.
function inputs.forget() read = {} end

local function from_file(path)
  if path == nil then return inputs.record("output of", "standard input") end
  inputs.record("file", path)
end

local function from_stream(stream)
  if stream == io.stdin then from_file(nil) end
end

---Has Lua's own functions record what the user's code reads through them.
function inputs.watch()
  local function watch(library, name, record)
    library[name] = system.observed(library[name], function(...)
      local caller = debug.getinfo(3, "S") -- above this function and the one observed
      if not (caller and errors.is_library(caller.source)) then record(...) end
    end)
  end
  watch(_G, "dofile", from_file)
  watch(_G, "loadfile", from_file)
  watch(io, "lines", from_file)
  watch(io, "input", function(path) inputs.record("file", path) end)
  watch(io, "open", function(path, mode) inputs.record("file", tostring(mode or "r"):find "^r" and path) end)
  watch(io, "popen", function(command, mode) inputs.record("output of", mode ~= "w" and command) end)
  watch(io, "read", function() from_stream(io.input()) end)
  watch(getmetatable(io.stdin).__index, "read", from_stream)
  watch(getmetatable(io.stdin).__index, "lines", from_stream)
  watch(os, "getenv", function(name) inputs.record("variable", name) end)
end

return inputs
