-- Lines such as `  :without { ... }` or `  + b`, which arrive after the statement above them has run.

local lexer = require "vela.shell.lexer"
local list = require "vela.base.list"
local statements = require "vela.shell.prompt.statements"

local continuation = {}

local BINDING = {} -- how tightly each operator binds, as in Lua's manual
for strength, operators in ipairs { ",", "or", "and", "< > <= >= ~= ==", "|", "~", "&", "<< >>", "..", "+ -",
  "* / // %", "not #", "^" } do
  for operator in pairs(lexer.set(operators)) do BINDING[operator] = strength end
end

---@param statement vela.shell.Statement
---@return vela.shell.Token[] targets what stands between `local` and `=`
---@return vela.shell.Token[] value
local function sides(statement)
  local tokens, equals = statement.tokens, statement.equals or 0
  return list.slice(tokens, tokens[1].text == "local" and 2 or 1, equals - 1),
    list.slice(tokens, equals + 1, #tokens)
end

---Whether `(value) operator ...` means the same without its brackets.
---@param value vela.shell.Token[]
---@param operator string or the start of a call or an index
local function binds_last(value, operator)
  local strength = BINDING[operator] or math.huge
  for _, token in ipairs(value) do
    local other = token.depth == 0 and BINDING[token.text]
    if other and (other < strength or operator == "^") then return false end
  end
  return operator ~= ","
end

---@param statement vela.shell.Statement
---@return string? code the statement with its value replaced by the variable or field that now holds it
local function resumed(statement)
  if statements.is_expression(statement) then return "_" end
  if not statement.equals then return nil end
  local head = statement.text:sub(1, statement.tokens[statement.equals].to - statement.from + 1)
  local target = head:gsub("^local%s", ""):gsub("<%s*const%s*>", ""):match "^%s*([%w_.]+)%s*=$"
  return target and head .. " " .. target
end

---@param targets vela.shell.Token[]
---@param value vela.shell.Token[]
local function feeds_on_itself(targets, value)
  local written = { _ = #targets == 0 }
  for index, token in ipairs(targets) do written[token.text] = lexer.is_variable(targets, index) end
  for index, token in ipairs(value) do
    if written[token.text] and lexer.is_variable(value, index) then return true end
  end
  return false
end

---@class vela.shell.Previous the last statement run, with any lines that have continued it
---@field statement vela.shell.Statement
---@field has_written boolean whether it, or a shorter form of it, has run to its end
---@field value_kept boolean whether its target, or else `_`, holds its value

---Blocks are not continued, so no loop ever runs twice.
---@param previous vela.shell.Previous
---@param token vela.shell.Token the line's first
---@return boolean
function continuation.applies(previous, token)
  local statement = previous.statement
  local declares = statement.tokens[1].text == "local" and statement.tokens[2].kind == "name"
  return (statement.equals ~= nil or declares or statements.is_expression(statement))
    and statements.continues(token, statement)
end

---What to put before the line, so that the outcome is that of the whole statement.
---@param previous vela.shell.Previous
---@param token vela.shell.Token the line's first
---@return string? code nil when the statement has overwritten what it needs
---@return boolean? repeats whether `code` does the statement's work again
function continuation.prefix(previous, token)
  local statement = previous.statement
  local targets, value = sides(statement)
  local code = previous.value_kept and binds_last(value, token.text) and resumed(statement)
  if code then return code, false end
  if previous.has_written and feeds_on_itself(targets, value) then return nil end
  return statement.text, true
end

return continuation
