-- What Python would understand, and how Lua says it.

local lexer = require "vela.shell.lexer"

local habits = {}

local ARRAYS = "vela's columns do arithmetic and statistics themselves, as in (t.z * 2):mean()"

---By a name that no script has defined.
habits.NAMES = {
  len = "the length of a table, a column or a list is #t",
  range = "count with `for i = 1, n do ... end`",
  enumerate = "loop with `for i, item in ipairs(list) do ... end`, or over a table with `for i, row in t:rows() do`",
  True = "Lua writes true", False = "Lua writes false", None = "Lua writes nil",
  str = "Lua has tostring", float = "Lua has tonumber", int = "Lua has math.floor",
  abs = "Lua has math.abs", sqrt = "Lua has math.sqrt; for a parameter, use vela.sqrt",
  sum = "a column has :sum(), and a vector vela.sum", min = "Lua has math.min, and a column :min()",
  max = "Lua has math.max, and a column :max()",
  np = ARRAYS, numpy = ARRAYS, plt = "plots are in vela.plot: see help(vela.plot)",
  pd = "tables come from vela.data.read(path)", dir = "try help(x), or type x. and press Tab",
}

local OPERATORS = { ["!="] = "Lua writes ~= for !=", ["**"] = "Lua writes ^ for **", ["&&"] = "Lua writes `and`",
  ["||"] = "Lua writes `or`", ["+="] = "Lua has no +=: write x = x + 1", ["-="] = "Lua has no -=: write x = x - 1",
  ["*="] = "Lua has no *=: write x = x * 2", ["# "] = "a comment begins with --" }
local WORDS = { import = "Lua has no import: `vela` is already there, and help \"coming-from\" lists the differences",
  def = "Lua writes function f(x) ... end", lambda = "Lua writes function(x) return ... end",
  elif = "Lua writes elseif" }
local VALUE_ENDS, BLOCKS = lexer.set ") ] }", lexer.set "if elseif else for while"

---@param tokens vela.shell.Token[] of one line
---@param i integer
---@param bracket string? the innermost that is open there
---@return string? cure
local function cure_at(tokens, i, bracket)
  local token, before, after = tokens[i], tokens[i - 1] or {}, tokens[i + 1] or {}
  local follows_value = before.kind == "name" or before.kind == "string" or VALUE_ENDS[before.text]
  if token.text == "[" and not follows_value and bracket ~= "{" then
    return "Lua writes a list in braces, as in { 1, 2 }"
  elseif token.text == ":" and not after.text and BLOCKS[tokens[1].text] then
    return "Lua writes `if x then ... end`, and `for i = 1, n do ... end`"
  elseif token.text == ":" and bracket == "{" and after.kind ~= "name" then
    return "Lua names the entries in braces with =, as in { a = 1 }"
  elseif token.text == ":" and bracket == "[" then
    return "Lua has no slices: use t:head(n), or :take { 1, 2, 3 }"
  elseif token.text == "=" and bracket == "(" then
    return "named arguments go in braces, as in model:sample { seed = 2 }"
  end
  return WORDS[token.text] or OPERATORS[token.text .. (after.from == token.to + 1 and after.text or " ")]
end

---@param problem string the compiler's
---@param text string what it was given
---@return string problem with the cure, if its line is Python's
function habits.explain(problem, text)
  local lines = {}
  for line in text:gmatch "[^\n]*" do lines[#lines + 1] = line end
  local tokens, open = lexer.tokens(lines[tonumber(problem:match ":(%d+):")] or lines[#lines]), {}
  for i, token in ipairs(tokens) do
    local cure = cure_at(tokens, i, open[#open])
    if cure then return ("%s; %s"):format(problem, cure) end
    if token.text:find "^[%[({]$" or token.text == "function" then open[#open + 1] = token.text end
    if VALUE_ENDS[token.text] then table.remove(open) end
  end
  return problem
end

return habits
