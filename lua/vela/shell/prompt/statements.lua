-- Cuts input into its top-level statements. At the prompt a bare expression counts as one.

local lexer = require "vela.shell.lexer"

local statements = {}

---@class vela.shell.Statement
---@field tokens vela.shell.Token[]
---@field text string from its first token to its last
---@field from integer
---@field to integer
---@field equals integer? the index of the `=` of an assignment or a declaration

local OPENS = lexer.set "( [ { function if do repeat for while"
local CLOSES = lexer.set ") ] } end until"
local ONLY_STATEMENTS = lexer.set "local if for while do repeat return goto break ;"
local BEGINS = lexer.set "function not nil true false # ..."
local ENDS = lexer.set ") ] } end nil true false break ... ;"
local TWO_WAY = lexer.set "( { - ~" -- these, and strings, may begin an expression or go on with one
local CONTINUING_INDENT = 2

---@param token vela.shell.Token
local function is_two_way(token) return token.kind == "string" or TWO_WAY[token.text] end

---@param token vela.shell.Token
local function can_end(token) return token.kind ~= "symbol" and token.kind ~= "keyword" or ENDS[token.text] end

---@param token vela.shell.Token
local function surely_begins(token)
  return token.kind == "name" or token.kind == "number" or token.kind == "label" or BEGINS[token.text]
end

---Whether a line that starts with `token` goes on with the complete statement above it.
---@param token vela.shell.Token
---@param statement vela.shell.Statement
---@return boolean
function statements.continues(token, statement)
  if not is_two_way(token) then return not (surely_begins(token) or ONLY_STATEMENTS[token.text]) end
  return (token.indent or math.huge) >= (statement.tokens[1].indent or 0) + CONTINUING_INDENT
end

---@param token vela.shell.Token outside all brackets and blocks
---@param statement vela.shell.Statement
---@param by_lines boolean
local function begins_another(token, statement, by_lines)
  local previous = statement.tokens[#statement.tokens]
  if ONLY_STATEMENTS[token.text] or token.kind == "label" or previous.text == ";" then return true end
  return can_end(previous) and (by_lines or not is_two_way(token)) and not statements.continues(token, statement)
end

---Sets each token's `depth`. An opening token lies outside what it opens, a closing one inside.
---@param tokens vela.shell.Token[]
local function measure_depths(tokens)
  local open = {}
  for _, token in ipairs(tokens) do
    token.depth = #open
    if token.text == "do" and (open[#open] == "for" or open[#open] == "while") then
      open[#open] = "do"
    elseif OPENS[token.text] then
      open[#open + 1] = token.text
    elseif CLOSES[token.text] then
      table.remove(open)
    end
  end
end

---Valid Lua is cut as Lua would. In other text, an unindented line that can stand alone does so.
---@param text string
---@return vela.shell.Statement[]
function statements.split(text)
  local tokens, by_lines = lexer.tokens(text), not load(text)
  measure_depths(tokens)
  local found, current = {}, nil
  for _, token in ipairs(tokens) do
    if not current or token.depth == 0 and begins_another(token, current, by_lines) then
      current = { tokens = {}, from = token.from }
      found[#found + 1] = current
    end
    table.insert(current.tokens, token)
    current.to = token.to
    if token.depth == 0 and token.text == "=" then current.equals = current.equals or #current.tokens end
  end
  for _, statement in ipairs(found) do statement.text = text:sub(statement.from, statement.to) end
  return found
end

---Whether it is meant as an expression, be it a well-formed one or not. Calls are.
---@param statement vela.shell.Statement
---@return boolean
function statements.is_expression(statement)
  local first, second = statement.tokens[1], statement.tokens[2]
  if first.text == "function" then return second ~= nil and second.text == "(" end
  return not (statement.equals or ONLY_STATEMENTS[first.text] or first.kind == "label")
end

---@param statement vela.shell.Statement
---@return { name: string, attribute: vela.shell.Token? }[] locals those that it declares
function statements.locals(statement)
  local tokens, locals = statement.tokens, {}
  if tokens[1].text ~= "local" then return locals end
  if tokens[2].text == "function" then return { { name = tokens[3].text } } end
  local last = statement.equals and statement.equals - 1 or #tokens
  for index = 2, last do
    if tokens[index - 1].text == "<" then
      locals[#locals].attribute = tokens[index]
    elseif tokens[index].kind == "name" then
      locals[#locals + 1] = { name = tokens[index].text }
    end
  end
  return locals
end

return statements
