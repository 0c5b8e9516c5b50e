-- Keeps top-level locals alive from one input to the next.
--
-- After each top-level `local` a closure over the new variable is handed to the scope. Later input is compiled
-- as a function whose upvalues are joined to those closures'. So it is the very same variable, shared with
-- every function that has captured it, and declaring the name again makes a new one, as in a file.

local statements = require "vela.shell.prompt.statements"

---@class vela.shell.Scope
---@field cells table<string, { read: function, constant: boolean }> by name
---@field to_close any[] the values of the prompt's `<close>` variables
local Scope = {}
Scope.__index = Scope

---@return vela.shell.Scope
function Scope.new() return setmetatable({ cells = {}, to_close = {} }, Scope) end

---@param name string
---@param value any
function Scope:declare(name, value)
  self.cells[name] = { read = function() return value end, constant = false }
end

---Called by compiled input.
---@param name string
---@param read function
---@param attribute "const"|"close"|""
function Scope:keep(name, read, attribute)
  if not debug.getupvalue(read, 1) then -- a constant that the compiler has folded in
    self:declare(name, read())
    read = self.cells[name].read
  end
  self.cells[name] = { read = read, constant = attribute ~= "" }
end

---Called by compiled input.
---@param value any
function Scope:close_later(value) self.to_close[#self.to_close + 1] = value or nil end

---Closes the values of `<close>` variables, the newest first.
function Scope:close()
  while self.to_close[1] do local _ <close> = table.remove(self.to_close) end
end

---@param statement vela.shell.Statement a well-formed one
---@param postpone_closing boolean
---@return string code the statement, and the calls that keep its locals
local function keeping_locals(statement, postpone_closing)
  local code = statement.text
  for _, variable in ipairs(statements.locals(statement)) do
    local name, attribute = variable.name, variable.attribute
    code = code .. (";__scope:keep(%q, function() return %s end, %q);"):format(name, name,
      attribute and attribute.text or "")
    if postpone_closing and attribute and attribute.text == "close" then
      code = ("%sconst%s__scope:close_later(%s);"):format(code:sub(1, attribute.from - statement.from),
        code:sub(attribute.to - statement.from + 2), name)
    end
  end
  return code
end

---@param text string
---@param found vela.shell.Statement[]
---@param change fun(statement: vela.shell.Statement, following: vela.shell.Statement?): string
---@return string code with every line where it was
local function rewrite(text, found, change)
  local parts, at = {}, 1
  for i, statement in ipairs(found) do
    parts[i] = text:sub(at, statement.from - 1) .. change(statement, found[i + 1])
    at = statement.to + 1
  end
  return table.concat(parts) .. text:sub(at)
end

---@param code string
---@param source string the chunk's name
---@param show? function
---@return function? chunk that sees the scope's variables
---@return string? problem
function Scope:bind(code, source, show)
  local _, problem = load(code .. "\n", source)
  if problem then return nil, problem end
  local header, declared = { "local __scope, __show = ...;" }, {}
  for name in ("_ENV " .. code):gmatch "[%a_][%w_]*" do
    if self.cells[name] and not declared[name] then
      declared[name] = self.cells[name]
      header[#header + 1] = ("local %s %s = ...;"):format(name, declared[name].constant and "<const>" or "")
    end
  end
  local make
  make, problem = load(table.concat(header) .. "return function(...) " .. code .. "\nend", source)
  if not make then return nil, problem end
  local chunk = make(self, show)
  for index = 1, debug.getinfo(chunk, "u").nups do
    local cell = declared[debug.getupvalue(chunk, index)]
    if cell then debug.upvaluejoin(chunk, index, cell.read, 1) end
  end
  return chunk
end

---@param text string valid Lua
---@param source string
---@return function? chunk that runs as it would alone, and leaves its top-level locals; nil for compiled code
function Scope:compile_script(text, source)
  if text:find "^\27" then return nil end
  return assert(self:bind(rewrite(text, statements.split(text), function(statement)
    return keeping_locals(statement, false)
  end), source))
end

---`print x` is a mistake, not two expressions.
---@param statement vela.shell.Statement
---@param following vela.shell.Statement?
---@return boolean
local function ends_line(statement, following)
  return not following or following.tokens[1].indent ~= nil or following.text == ";" or load(statement.text) ~= nil
end

---An assertion that holds returns its own complaint, which must not be printed.
---@param statement vela.shell.Statement
local function is_assertion(statement) return statement.text:find "^assert%s*%b()$" end

---@param text string
---@param source string
---@param show function is given the values of each top-level expression
---@return function? chunk
---@return string? problem ends in "<eof>" if more lines may mend it
function Scope:compile_input(text, source, show)
  local broken = false
  return self:bind(rewrite(text, statements.split(text), function(statement, following)
    broken = broken or statements.is_expression(statement) and not ends_line(statement, following)
    if broken then return statement.text end
    if not statements.is_expression(statement) or is_assertion(statement) then
      return load(statement.text) and ";" .. keeping_locals(statement, true) or statement.text
    end
    -- With no bracket after it, Lua can tell an unfinished expression from a wrong one.
    if not following and not load("return " .. statement.text) then return ";return " .. statement.text end
    return ";__show(" .. statement.text .. ");"
  end), source, show)
end

return Scope
