-- The prompt's history. Each entry goes to the file at once, so neither a crash nor a second prompt loses any.

local files = require "vela.core.files"
local note = require "vela.base.note"
local readline = require "vela.host.readline"

---@return string? folder
local function state_folder()
  local state, home = os.getenv "XDG_STATE_HOME" or "", os.getenv "HOME" or ""
  return state ~= "" and state .. "/vela" or home ~= "" and home .. "/.local/state/vela" or nil
end

---Loads the earlier entries.
---@return fun(entry: string) record
local function open()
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

return open
