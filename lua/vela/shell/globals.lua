-- Makes it an error to use a global that was never assigned. `{ R_B = R_hihg }` would otherwise leave the
-- slot to its default, without a word. Code that only asks whether a global exists still gets nil, and other
-- people's modules are left alone.

local errors = require "vela.base.errors"

local globals = {}

local assigned = {}
local texts = {} -- by chunk name: the sources that have run under it, oldest first
local folders = {} -- whose files are watched

---@param tokens vela.shell.Token[]
---@param index integer
---@return boolean
local function only_asks(tokens, index)
  local function text(offset) return tokens[index + offset] and tokens[index + offset].text or "" end
  local before, after = text(-1), text(1)
  if before == "." or before == ":" then return text(-2) == "_G" or text(-2) == "_ENV" end
  if text(0) == "True" or text(0) == "False" or text(0) == "None" then return false end
  if after == "or" or after == "and" or after == "then" or after == "do" or before == "not" then return true end
  if (after == "==" or after == "~=") and text(2) == "nil" then return true end
  if (before == "==" or before == "~=") and text(-2) == "nil" then return true end
  local callee = before == "(" and (after == ")" or after == ",") and text(-2)
  return callee == "type" or callee == "print" or callee == "tostring" or callee == "assert"
end

---@param source string a chunk's name
---@return string[]
local function texts_of(source)
  if texts[source] then return texts[source] end
  if not (errors.is_library(source) or folders[source:match "^@(.*/)"]) then return {} end
  local file <close> = io.open(source:sub(2), "rb")
  return { file and file:read "a" }
end

---The newest source that mentions the name decides; none does for `_G[name]`.
---@param name string
---@param sources string[]
---@return string[]? others the sources' other variables, if reading this one is a mistake
local function judge(name, sources)
  local lexer, others, used = require "vela.shell.lexer", {}, nil
  for age = #sources, 1, -1 do
    local tokens, decided = lexer.tokens(sources[age]), used
    for index, token in ipairs(tokens) do
      if token.text == name and not decided then
        if only_asks(tokens, index) then return nil end
        used = used or lexer.is_variable(tokens, index)
      elseif token.text ~= name and lexer.is_variable(tokens, index) then
        others[#others + 1] = token.text
      end
    end
  end
  return used and others or nil
end

---@param name string
---@param others string[]
local function refuse(name, others)
  local list, cure = require "vela.base.list", require("vela.shell.habits").NAMES[name]
  if cure then require "vela.base.fail"('unknown variable "%s"; %s', name, cure) end
  local alike = list.filter(list.join(others, list.keys(_G)), function(other)
    return type(other) == "string" and math.abs(#other - #name) <= 2
      and other:sub(1, 1):lower() == name:sub(1, 1):lower()
  end)
  require("vela.base.check").unknown("variable", name, alike)
end

local tolerated = {} -- by chunk name and global: spares a loop from judging again

local function read_missing(_, name)
  local reader = debug.getinfo(2, "S")
  if assigned[name] or type(name) ~= "string" or not reader then return nil end
  local source = reader.source
  tolerated[source] = tolerated[source] or {}
  if tolerated[source][name] then return nil end
  local others = judge(name, texts_of(source))
  if others then refuse(name, others) end
  tolerated[source][name] = true
end

local function assign_new(environment, name, value)
  rawset(environment, name, value)
  assigned[name] = true
end

---@param source string the name that `text` is loaded under
---@param text string
function globals.watch(source, text)
  texts[source], tolerated[source] = texts[source] or {}, nil
  table.insert(texts[source], text)
end

---@param folder string as it stands in chunk names, with its last slash
function globals.watch_folder(folder) folders[folder] = true end

function globals.install() setmetatable(_G, { __index = read_missing, __newindex = assign_new }) end

return globals
