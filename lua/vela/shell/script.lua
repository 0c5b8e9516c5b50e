-- Scripts: reading them, the modules beside them, and their globals.

local check = require "vela.base.check"
local disk = require "vela.base.disk"
local errors = require "vela.base.errors"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

local script = {}

---Drops a byte-order mark and a `#!` line, as `lua` does, without moving any line.
---@param text string
---@return string
function script.without_preamble(text) return (text:gsub("^\239\187\191", ""):gsub("^#![^\n]*", "")) end

---@param path string "-" for standard input
---@return string text
---@return string source the chunk's name
function script.read(path)
  local file, refusal = io.stdin --[[@as file*?]], nil
  if path ~= "-" then file, refusal = io.open(path, "rb") end
  if not file then error("cannot open " .. refusal, 0) end
  local text, message = file:read "a"
  if file ~= io.stdin then file:close() end
  if not text then error(("cannot read %s: %s"):format(path, message), 0) end
  return script.without_preamble(text):gsub("^#[^\n]*", ""), path == "-" and "=stdin" or "@" .. path
end

---Lets `require` find the script's neighbours: after vela's own modules, and before all others.
---@param path string
function script.add_folder(path)
  local folder = path:match "^.*/" or "./"
  local own, others = package.path:match "^([^;]*;[^;]*;)(.*)"
  package.path = ("%s%s?.lua;%s?/init.lua;%s"):format(own, folder, folder, others)
end

local MOST_SLIPS = 2 -- of the keys, in a name that is suggested

local assigned = {}

---@param name string
---@param source string of the chunk that reads it
local function refuse(name, source)
  local cure = require("vela.shell.habits").NAMES[name]
  if cure then fail('unknown variable "%s"; %s', name, cure) end
  local code = table.concat(settings.code, "\n") .. "\n" .. (disk.read(source:sub(2)) or "")
  local words = list.filter(list.keys(_G), function(key) return type(key) == "string" end)
  for word in code:gsub("%-%-[^\n]*", ""):gmatch "[%a_][%w_]*" do
    if word ~= name then table.insert(words, word) end
  end
  local nearest, edits = check.nearest(name, words)
  check.unknown("variable", name, { edits <= math.min(MOST_SLIPS, #name // 2) and nearest or nil })
end

local function read_missing(_, name)
  local reader = debug.getinfo(2, "S")
  if assigned[name] or type(name) ~= "string" or not reader then return nil end
  local is_beside_script = settings.script and reader.source:match "^@(.*/)" == (settings.script:match "^.*/" or "./")
  if errors.is_users(2) or is_beside_script or errors.is_library(reader.source) then refuse(name, reader.source) end
end

local function assign_new(environment, name, value)
  rawset(environment, name, value)
  assigned[name] = true
end

---Makes it an error to read a global that was never assigned. `{ R_B = R_hihg }` would otherwise leave the slot to its
---default, without a word. Other people's libraries are left alone.
function script.guard_globals() setmetatable(_G, { __index = read_missing, __newindex = assign_new }) end

return script
