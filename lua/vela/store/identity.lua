-- What a piece of work depends on, so that what was kept of it is taken up only by the very same work.
local Fit = require "vela.fit.fit"
local archive = require "vela.store.archive"
local codec = require "vela.store.codec"
local digest = require "vela.core.digest"
local errors = require "vela.base.errors"
local inputs = require "vela.base.inputs"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local settings = require "vela.base.settings"

---@alias vela.store.Identity table<string, string|number|boolean> facts, each under a phrase such as "the seed"

local identity = {}

local surroundings ---@type string? in a worker, the item that it is of which batch

---@param facts vela.store.Identity
---@return string? sentence why work with this identity is never the same twice
function identity.obstacle(facts)
  local unknown = list.find(list.keys(facts), function(fact) return facts[fact] == inputs.UNKNOWN end)
  return unknown and unknown .. " cannot be compared with an earlier run's"
end

---@param action function
---@return table<string, any> values of the locals that it holds, by name
local function upvalues_of(action)
  local values = {}
  for index = 1, debug.getinfo(action, "u").nups do
    local name, value = debug.getupvalue(action, index)
    values[name] = value
  end
  values._ENV = nil
  return values
end

---@param value table
---@return boolean whether it is a module, or another table that the run's own facts already stand for
local function is_of_run(value)
  if value == package.loaded or value == rawget(_G, "arg") then return true end
  for _, module in pairs(package.loaded) do
    if rawequal(module, value) then return true end
  end
  return false
end

---@param value any
---@return any plain data that stands for it in a checksum; nil if it is such already
local function stand_in(value)
  if type(value) == "function" then
    local origin = debug.getinfo(value, "S")
    local is_users = origin.what ~= "C" and not errors.is_library(origin.source)
    return { origin.linedefined, is_users and upvalues_of(value) }
  end
  if getmetatable(value) == Fit then return { value:draws(), value.model } end -- without the time that it took
  if archive.knows(value) then
    local code = {}
    local packed = archive.pack(value, function(part)
      table.insert(code, part)
      return tostring(#code)
    end)
    return { packed, code }
  end
  if type(value) ~= "table" or is_of_run(value) then return {} end
  if not getmetatable(value) then return nil end
  local fields = {} -- read raw, since an object may take being looked at for an answer
  for key, field in next, value do fields[key] = field end
  return fields
end

---@param value any
---@return string sha256 the same in every run
function identity.checksum(value) return digest.sha256(codec.encode(value, stand_in)) end

---A run is its script, and all that the script was given or has read.
---@return vela.store.Identity
function identity.of_run()
  local facts = {
    ["vela's version"] = settings.version,
    ["the script"] = identity.checksum(settings.code),
    ["the script's arguments"] = identity.checksum(settings.arguments),
    ["the run's seed"] = settings.seed,
    ["--simulated"] = settings.simulated or nil,
    ["the passphrase"] = inputs.checksum { kind = "variable", name = marks.PASSPHRASE },
    ["the item that runs it"] = surroundings,
  }
  for phrase, input in pairs(inputs.so_far()) do facts[phrase] = input.checksum end
  return facts
end

---One script may make many functions of the same lines, as in a loop. Their locals tell them apart.
---@param action function
---@return vela.store.Identity
function identity.of_function(action)
  local facts = identity.of_run()
  for name, value in pairs(upvalues_of(action)) do facts["the value of " .. name] = identity.checksum(value) end
  return facts
end

---@param name string of the batch and the item that this process has become
function identity.enter_item(name)
  surroundings = name
  inputs.forget()
end

return identity
