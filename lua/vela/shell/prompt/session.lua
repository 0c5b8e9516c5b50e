-- Takes the prompt's input line by line, and runs it as soon as it is complete.

local continuation = require "vela.shell.prompt.continuation"
local errors = require "vela.base.errors"
local format = require "vela.shell.prompt.format"
local habits = require "vela.shell.habits"
local lexer = require "vela.shell.lexer"
local note = require "vela.base.note"
local script = require "vela.shell.script"
local settings = require "vela.base.settings"
local statements = require "vela.shell.prompt.statements"

local SOURCE = "=prompt"
local PAST_CONTINUING = "this line continues the statement above, which has already overwritten a value that it reads"

---@class vela.shell.Session
---@field scope vela.shell.Scope
---@field pending string? lines that wait for the rest of their statement
---@field previous vela.shell.Previous?
---@field unfinished string? the last input, if it did not run to its end
---@field kept boolean? whether `_` holds the value of the last expression
local Session = {}
Session.__index = Session

---@param scope vela.shell.Scope
---@return vela.shell.Session
function Session.new(scope)
  scope:declare("_", nil)
  return setmetatable({ scope = scope }, Session)
end

---Prints an expression's values, and keeps the first as `_` unless it is nil.
---@param ... any
function Session:show(...)
  local first = ...
  self.kept = false
  if select("#", ...) == 0 or rawequal(first, io.stdout) or rawequal(first, io.stderr) then return end
  self.kept = first ~= nil
  if self.kept then debug.setupvalue(self.scope.cells._.read, 1, first) end
  if rawequal(first, require("vela").help) then return first() end
  print(format.values(...))
end

---@class vela.shell.Input
---@field code string what is to run
---@field whole string the text with the statement that it continues, if any
---@field continues vela.shell.Previous?
---@field remark string?

---@param text string
---@return vela.shell.Input? input nil if it continues a statement that is past continuing
function Session:compose(text)
  local first, previous = lexer.tokens(text)[1], self.previous
  if not (first and previous and continuation.applies(previous, first)) then return { code = text, whole = text } end
  local prefix, repeats = continuation.prefix(previous, first)
  local could_stand_alone = load("return " .. text)
  return prefix and {
    code = prefix .. " " .. text:gsub("^%s+", ""),
    whole = (" "):rep(previous.statement.tokens[1].indent or 0) .. previous.statement.text .. "\n" .. text,
    continues = previous,
    remark = repeats and "this line continues the statement above, which runs again with it"
      or could_stand_alone and "this line is indented, so it continues the statement above" or nil,
  }
end

---@param chunk function
---@param input vela.shell.Input
---@return boolean succeeded
function Session:run(chunk, input)
  local last = table.remove(statements.split(input.whole))
  if not last then return true end
  if input.remark then note(input.remark) end
  -- Typed again after Ctrl-C or an error, it is the same input, and a batch in it is the same batch.
  if input.code ~= self.unfinished then table.insert(settings.code, input.code) end
  self.kept = false
  local succeeded = not errors.guard(function()
    local results = table.pack(chunk())
    if results.n > 0 then self:show(table.unpack(results, 1, results.n)) end
  end)
  self.unfinished = not succeeded and input.code or nil
  self.previous = {
    statement = last,
    has_written = succeeded or input.continues ~= nil and input.continues.has_written,
    value_kept = succeeded and (self.kept or not statements.is_expression(last)),
  }
  return succeeded
end

---@param line string? one line or a paste of several; nil to give up waiting for the rest of a statement
---@param record? fun(entry: string) is given the complete input before it runs
---@return boolean succeeded false if an error was reported
function Session:feed(line, record)
  local text = self.pending and table.concat({ self.pending, line }, "\n") or script.without_preamble(line or "")
  local input, chunk, problem = self:compose(text), nil, PAST_CONTINUING --[[@as string?]]
  if input then chunk, problem = self.scope:compile_input(input.code, SOURCE, function(...) self:show(...) end) end
  self.pending = line and problem and problem:find "<eof>$" and text or nil
  if self.pending then return true end
  if record then record(text) end
  settings.interactive = true
  local succeeded = input ~= nil and chunk ~= nil and self:run(chunk, input)
  if problem then
    errors.report(habits.explain(problem, text))
    self.previous = nil
  end
  settings.interactive = false
  io.stdout:flush()
  return succeeded
end

return Session
