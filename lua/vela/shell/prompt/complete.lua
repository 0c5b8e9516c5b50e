-- What Tab offers.

local files = require "vela.core.files"
local inspect = require "vela.shell.prompt.inspect"
local lexer = require "vela.shell.lexer"
local list = require "vela.base.list"

local TAKES_PATH = lexer.set "read read_covariance load save open lines dofile"

---@param tokens vela.shell.Token[]
---@param last integer where a chain such as `a.b.c` ends
---@param variables table<string, any>
---@return any value nil if it is unknown
local function resolve(tokens, last, variables)
  local token = tokens[last]
  if not token or token.kind ~= "name" then return nil end
  if lexer.is_variable(tokens, last) then return variables[token.text] end
  return inspect.members(resolve(tokens, last - 2, variables))[token.text]
end

---The columns and parameters of the objects that the input mentions, or failing those, of all at hand.
---@param tokens vela.shell.Token[]
---@param variables table<string, any>
---@return string[]
local function data_names(tokens, variables)
  local names = {}
  for index = 1, #tokens do names = list.join(names, inspect.names(resolve(tokens, index, variables))) end
  if names[1] then return names end
  for _, value in pairs(variables) do names = list.join(names, inspect.names(value)) end
  return names
end

---@param names string[]
---@param start string
---@return string[]? those that begin so; nil for none
local function beginning(names, start)
  local found = list.filter(names, function(name) return name:sub(1, #start) == start end)
  return found[1] and found
end

---@param typed string
---@return string[] paths in the folder that `typed` has reached
local function paths(typed)
  local folder, start = typed:match "^(.-)([^/]*)$"
  local found = list.filter(files.list(folder == "" and "." or folder) or {}, function(name)
    return name:sub(1, #start) == start and (start ~= "" or not name:find "^%.") and not name:find "[\"'\\\n]"
  end)
  return list.map(found, function(name)
    return folder .. name .. (files.kind(folder .. name) == "folder" and "/" or "")
  end)
end

---@param tokens vela.shell.Token[] the last is an open string
---@param typed string
---@param variables table<string, any>
---@return string[]
local function in_string(tokens, typed, variables)
  local callee = #tokens - (#tokens > 2 and tokens[#tokens - 1].text == "(" and 2 or 1)
  if tokens[callee] and tokens[callee].text == "help" then return require("vela.shell.help.topics").names() end
  local takes_path = tokens[callee] and TAKES_PATH[tokens[callee].text]
  return not takes_path and beginning(data_names(tokens, variables), typed) or paths(typed)
end

---Reading the annotations takes a moment, so it waits until they are needed.
---@param question "members"|"options"
---@param tokens vela.shell.Token[]
---@param variables table<string, any>
---@return string[]
local function annotated(question, tokens, variables)
  return require("vela.shell.prompt.annotated")[question](tokens, function(last)
    return resolve(tokens, last, variables)
  end)
end

---@param tokens vela.shell.Token[] the last is `.` or `:`
---@param variables table<string, any>
---@return string[]
local function after_separator(tokens, variables)
  local object, methods_only = resolve(tokens, #tokens - 1, variables), tokens[#tokens].text == ":"
  if object == nil then -- a call's result, or such as `sn` in `t:where(function(sn) return sn.`
    local members = annotated("members", tokens, variables)
    return (members[1] or methods_only) and members or data_names(tokens, variables)
  end
  local members = inspect.members(object)
  return list.filter(list.keys(members), function(name)
    return not methods_only or type(members[name]) == "function"
  end)
end

---@param text string
---@param variables table<string, any>
---@return string typed the end of `text` that the candidates begin with
---@return string[] candidates
local function candidates(text, variables)
  local tokens = lexer.tokens(text)
  if tokens[1] and tokens[#tokens].open then
    local typed = tokens[#tokens].text:gsub("^%[=*", "["):sub(2)
    return typed, in_string(tokens, typed, variables)
  end
  local typed = text:match "[%w_]*$"
  tokens = lexer.tokens(text:sub(1, #text - #typed))
  local before = tokens[1] and tokens[#tokens].text
  local names = (before == "." or before == ":") and after_separator(tokens, variables)
    or (before == "{" or before == ",") and beginning(annotated("options", tokens, variables), typed)
    or list.join(list.keys(variables), list.keys(lexer.KEYWORDS))
  return typed, list.filter(names, function(name) return name:find(typed == "" and "^%a[%w_]*$" or "^[%a_][%w_]*$") end)
end

---@param text string the input up to the cursor
---@param word string the end of it that readline will replace
---@param scope vela.shell.Scope
---@return string[] replacements
local function complete(text, word, scope)
  local typed, names = candidates(text, inspect.variables(scope))
  local replacements = {}
  if #word > #typed then return {} end
  for _, name in ipairs(beginning(names, typed) or {}) do
    replacements[name:sub(#typed - #word + 1)] = true
  end
  return list.keys(replacements)
end

return complete
