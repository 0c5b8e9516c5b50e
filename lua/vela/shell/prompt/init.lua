-- The prompt's loop.

local Session = require "vela.shell.prompt.session"
local errors = require "vela.base.errors"
local files = require "vela.core.files"
local interrupt = require "vela.host.interrupt"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local readline = require "vela.host.readline"
local settings = require "vela.base.settings"
local terminal = require "vela.host.terminal"

local PROMPT, MORE = "vela> ", "  ... "

---@return string? folder
local function state_folder()
  local state, home = os.getenv "XDG_STATE_HOME" or "", os.getenv "HOME" or ""
  if state ~= "" then return state .. "/vela" end
  if home ~= "" then return home .. "/.local/state/vela" end
end

---Loads the earlier entries. Each new one goes to the file at once, so neither a crash nor a second prompt loses any.
---@return fun(entry: string) record
local function open_history()
  local folder, previous = state_folder(), nil
  local path = folder and folder .. "/history"

  local function check(done, message)
    if done then return end
    note("the history will not be kept: %s", message)
    path = nil
  end

  check(folder, "HOME is not set")
  if folder then check(files.make_folders(folder)) end
  if path then check(readline.load_history(path)) end
  return function(entry)
    entry = entry:match "^(.*%S)"
    if not entry or entry == previous then return end
    previous = entry
    check(readline.remember(entry, path))
  end
end

---@param session vela.shell.Session
---@return fun(): string? read
---@return fun(entry: string) record
local function edited_input(session)
  local complete = require "vela.shell.prompt.complete"
  if not settings.quiet then
    io.stderr:write(("vela %s. help() lists what there is, Tab completes, Ctrl-D leaves.\n"):format(settings.version),
      marks.banner(marks.of_run()))
  end
  local function matches(before, word)
    return complete((session.pending and session.pending .. "\n" or "") .. before, word, session.scope)
  end
  return function() return readline.read(session.pending and MORE or PROMPT, matches) end, open_history()
end

---@param line string?
---@param session vela.shell.Session
local function asks_to_leave(line, session)
  if session.pending then return false end
  local word = line and (line:match "^%s*(exit)[%s()]*$" or line:match "^%s*(quit)[%s()]*$")
  return not line or word and not session.scope.cells[word] and rawget(_G, word) == nil
end

---Reads and runs input until it ends.
---@param scope vela.shell.Scope
local function prompt(scope)
  local session, on_terminal = Session.new(scope), terminal.is_terminal(io.stdin)
  local read, record = function() return io.stdin:read "l" end, nil
  if on_terminal then read, record = edited_input(session) end
  io.stdout:flush()
  while true do
    local line = read()
    if interrupt.pending() then
      interrupt.clear()
      session.pending = nil
    elseif asks_to_leave(line, session) then
      break
    else
      session:feed(line, record)
    end
  end
  errors.guard(function() scope:close() end)
end

return prompt
