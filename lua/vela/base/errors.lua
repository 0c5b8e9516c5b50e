-- Runs the user's code, and reports its errors by the user's own files and lines.

local fail = require "vela.base.fail"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local settings = require "vela.base.settings"
local terminal = require "vela.host.terminal"

local errors = {}

local LIBRARY = "@" .. settings.root .. "/lua/"
local OWN_SOURCE = debug.getinfo(1, "S").source
local DEEPEST_LEVEL, MOST_CALLERS = 200, 8
local FAILED, INTERRUPTED = 1, 130 -- exit statuses
local stderr = io.stderr -- still heard on an MPI rank that is otherwise silent

---@param source string a chunk's name
---@return boolean
function errors.is_library(source) return source:sub(1, #LIBRARY) == LIBRARY end

---@return string[] places "file:line" of the user's calls under way, innermost first
local function user_places()
  local places = {}
  for level = 2, DEEPEST_LEVEL do
    local frame = debug.getinfo(level, "Sl")
    if not frame or #places > MOST_CALLERS then break end
    local place = frame.short_src .. ":" .. frame.currentline
    local is_users = frame.currentline > 0 and not errors.is_library(frame.source)
    if is_users and place ~= places[#places] then table.insert(places, place) end
  end
  return places
end

---@param level integer of a function that reads a field, as its caller would count
---@return boolean whether that is the user's own script, or the prompt
function errors.is_users(level)
  local source = (debug.getinfo(level + 1, "S") or {}).source
  return source == "=prompt" or source == "=(command line)" or source == "=stdin"
    or source == "@" .. (settings.script or "")
end

---A method that ends in a tail call leaves no frame to look at, so such calls stand in brackets.
---@return string? cure if the user's innermost call was of a method, written with a dot
local function missing_colon()
  local level = 2
  local function is_own(frame) return frame and (frame.what == "C" or errors.is_library(frame.source)) end
  while level < DEEPEST_LEVEL and is_own(debug.getinfo(level + 1, "S")) do level = level + 1 end
  local frame = debug.getinfo(level, "Snf")
  local name, self = debug.getlocal(level, 1)
  if name ~= "self" or frame.namewhat ~= "field" or not errors.is_library(frame.source) then return nil end
  local class = getmetatable(self)
  if type(class) == "table" and rawget(class, frame.name) == frame.func then return nil end
  return ("%s is a method, so it is called with a colon: write x:%s(...), not x.%s(...)"):format(frame.name, frame.name,
    frame.name)
end

-- How Lua's own complaints read. They name the library's variables, of which the user knows nothing.
local RAW = { "^attempt to ", "^bad ", "^invalid ", "^table index is ", "^'for' ", "^number.* has no integer repr" }

---@return string? name of what the user's innermost call was to, if that is a function of the library
local function called_by_user()
  local called
  for level = 2, DEEPEST_LEVEL do
    local frame = debug.getinfo(level, "Sn")
    if not frame or frame.what ~= "C" and not errors.is_library(frame.source) then break end
    local is_handler = frame.source == OWN_SOURCE and not called
    if frame.what ~= "C" and not is_handler then called = frame end
  end
  if not called then return nil end
  local is_named = called.name and called.namewhat ~= "metamethod" and called.namewhat ~= "for iterator"
  return is_named and called.name or "the call on this line"
end

---Says whose call it was, in place of a complaint of Lua's from inside the library.
---@param message string
---@param place string? in the library
---@return string? explained nil for any other message
local function explain_raw(message, place)
  local called = list.find(RAW, function(pattern) return message:find(pattern) end) and called_by_user()
  if not called then return nil end
  return ("%s cannot use what it was given: an argument or option is missing, or of the wrong kind. If all are as the "
    .. "manual says, this is a fault in vela (%s%s)"):format(called, message, place and ", in " .. place or "")
end

---Takes a place in the library off the front of a message. Lua shortens a long path to "..." and its end.
---@param message string
---@return string
local function without_library_place(message)
  local path, module, line, rest = message:match "^([^\n]-lua/)(vela/[%w_/]+%.lua):(%d+): (.*)"
  if not path then return explain_raw(message) or message end
  path = path:gsub("^%.%.%.", "")
  if LIBRARY:sub(-#path) ~= path then return message end
  return explain_raw(rest, module .. ":" .. line) or without_library_place(rest)
end

---@param problem any
---@return string
local function as_text(problem)
  local class = getmetatable(problem)
  if type(problem) == "string" or type(problem) == "number" or type(class) == "table" and class.__tostring then
    return tostring(problem)
  end
  return ("(error object is a %s value)"):format(type(problem))
end

---A message handler for `xpcall`.
---@param problem any
---@return string
function errors.explain(problem)
  if os.getenv "VELA_TRACEBACK" then return debug.traceback(as_text(problem), 2) end
  local message = missing_colon() or without_library_place(as_text(problem))
  local places, place = user_places(), message:match "^([^\n]-:%d+): "
  if not place and places[1] then
    place = places[1]
    message = place .. ": " .. message
  end
  for _, caller in ipairs(places) do
    if caller ~= place then message = message .. "\n  called from " .. caller end
  end
  return message
end

---Like `pcall`, but only for what vela refuses by `fail`. Faults and interruptions go on.
---@param action function
---@param ... any
---@return boolean succeeded
---@return any result or the refusal
function errors.try(action, ...)
  local is_refusal = false
  local succeeded, result = xpcall(action, function(problem)
    is_refusal = debug.getinfo(3, "f").func == fail -- above this handler and `error`
    return problem
  end, ...)
  if not (succeeded or is_refusal) then error(result, 0) end
  return succeeded, result
end

---@param message string
function errors.report(message)
  io.stdout:flush()
  local label = settings.interactive and "error:" or "vela:"
  stderr:write(terminal.colour(stderr) and "\27[1;31m" .. label .. "\27[0m" or label, " ", message, "\n")
end

---Calls `action`, which Ctrl-C may stop, and reports what goes wrong.
---@param action function
---@return integer? status for the process; nothing on success
function errors.guard(action)
  local problem, interrupted = interrupt.attempt(action, errors.explain)
  if interrupted then
    io.stdout:flush()
    io.stderr:write(terminal.is_terminal(io.stderr) and "\n" or "", settings.interactive and "" or "vela: ",
      "interrupted\n")
    return INTERRUPTED
  end
  if problem == nil then return nil end
  errors.report(problem)
  return FAILED
end

return errors
