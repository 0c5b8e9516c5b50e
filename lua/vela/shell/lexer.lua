-- Cuts Lua source into tokens. It accepts anything: finding mistakes is left to Lua's compiler.

local lexer = {}

---@class vela.shell.Token
---@field kind "name"|"keyword"|"number"|"string"|"label"|"symbol"|"comment"
---@field text string
---@field from integer
---@field to integer
---@field indent integer? the width of the blanks before it, if it is the first on its line
---@field open boolean? a string that is not closed
---@field depth integer? brackets and blocks around it, once `statements.split` has seen it

---@param words string separated by blanks
---@return table<string, true>
function lexer.set(words)
  local set = {}
  for word in words:gmatch "%S+" do set[word] = true end
  return set
end

lexer.KEYWORDS = lexer.set [[and break do else elseif end false for function goto if in local nil not or repeat return
  then true until while]]
local PAIRS = lexer.set ".. == ~= <= >= << >> //"

---@return integer? to where the long bracket at `from` ends; nil if none begins there
---@return boolean? open
local function long_bracket(text, from)
  local level = text:match("^%[(=*)%[", from)
  if not level then return nil end
  local _, to = text:find("]" .. level .. "]", from, true)
  return to or #text, not to
end

---@return integer to
---@return boolean? open
local function quoted(text, from)
  local stops, at = "[\\\n" .. text:sub(from, from) .. "]", from
  while true do
    at = text:find(stops, at + 1) or #text + 1
    local stop = text:sub(at, at)
    if stop == "" or stop == "\n" then return at - 1, true end
    if stop ~= "\\" then return at end
    at = (text:match("^z%s*()", at + 1) or at + 2) - 1
  end
end

---@return integer to
local function numeral(text, from)
  local exponent = text:find("^0[xX]", from) and "^[pP][+-]" or "^[eE][+-]"
  local to = text:match("^[%w.]+()", from) - 1
  return text:find(exponent, to) and text:match("^%w*()", to + 2) - 1 or to
end

---@return string kind
---@return integer to
---@return boolean? open
local function scan(text, from)
  local word = text:match("^[%a_][%w_]*", from)
  if word then return lexer.KEYWORDS[word] and "keyword" or "name", from + #word - 1 end
  if text:find("^%.?%d", from) then return "number", numeral(text, from) end
  if text:find("^[\"']", from) then return "string", quoted(text, from) end
  if text:find("^%-%-", from) then
    return "comment", long_bracket(text, from + 2) or text:match("[^\n]*()", from) - 1
  end
  local to, open = long_bracket(text, from)
  if to then return "string", to, open end
  local after_label = text:match("^::%s*[%w_]+%s*::()", from)
  if after_label then return "label", after_label - 1 end
  if text:find("^%.%.%.", from) then return "symbol", from + 2 end
  return "symbol", PAIRS[text:sub(from, from + 1)] and from + 1 or from
end

---@param text string
---@return vela.shell.Token[] tokens without the comments
function lexer.tokens(text)
  local tokens, at = {}, 1
  while true do
    local from = text:find("%S", at)
    if not from then return tokens end
    local kind, to, open = scan(text, from)
    if kind ~= "comment" then
      local blanks = ((at == 1 and "\n" or "") .. text:sub(at, from - 1)):match "\n([^\n]*)$"
      tokens[#tokens + 1] = { kind = kind, text = text:sub(from, to), from = from, to = to, open = open,
        indent = blanks and #blanks:gsub("\t", "    ") }
    end
    at = to + 1
  end
end

---Whether the token at `index` names a variable, not a field or a method.
---@param tokens vela.shell.Token[]
---@param index integer
---@return boolean
function lexer.is_variable(tokens, index)
  local before = index > 1 and tokens[index - 1].text
  return tokens[index].kind == "name" and before ~= "." and before ~= ":"
end

return lexer
