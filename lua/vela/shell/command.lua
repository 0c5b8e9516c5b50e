-- What the command does: fetch, or else the code of each -e, then a script, then the prompt.

local errors = require "vela.base.errors"
local fail = require "vela.base.fail"
local failures = require "vela.base.failures"
local inputs = require "vela.base.inputs"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local note = require "vela.base.note"
local options = require "vela.shell.options"
local output = require "vela.base.output"
local script = require "vela.shell.script"
local settings = require "vela.base.settings"
local terminal = require "vela.host.terminal"

local FAILED, USAGE_ERROR = 1, 2
local MOST_REPORTED = 10

---@param problem string
---@return integer status
local function refuse(problem)
  errors.report(problem .. "\nTry `vela --help`.")
  return USAGE_ERROR
end

---Explains a function, an object or a topic, as in `help(vela.model)`, `help(fit)`, `help "sample"` or
---`help "tutorial"`. Alone, it lists what there is. It is also the global `help`.
---@param ... any a value, a name, a page of the manual, or a word to search for
local function help(...)
  local text, asked = require "vela.shell.help.text", ...
  if select("#", ...) == 0 or rawequal(asked, require "vela") then return print(text.overview()) end
  if asked == nil then fail "help was given nil: is the name spelt right? help() lists what there is" end
  print(type(asked) == "string" and text.about_topic(asked) or text.about_value(asked))
end

local function prepare()
  math.randomseed(settings.seed)
  script.guard_globals()
  _G.vela = require "vela"
  _G.vela.help, _G.help = help, help
  inputs.watch()
end

---@param text string
---@param source string the chunk's name
---@param scope? vela.shell.Scope to keep the top-level locals in
---@return function
local function compile(text, source, scope)
  local chunk, problem = load(text, source)
  if not chunk then error(require("vela.shell.habits").explain(problem --[[@as string]], text), 0) end
  table.insert(settings.code, text)
  return scope and scope:compile_script(text, source) or chunk
end

---@param request vela.shell.Request
---@param path? string of the script
---@param scope? vela.shell.Scope
local function run(request, path, scope)
  prepare()
  settings.arguments = path == arg[0] and list.join(arg) or {}
  for _, word in ipairs(list.filter(settings.arguments, options.named)) do
    note("%s is left to the script: vela's own options go before it", word)
  end
  for _, code in ipairs(request.chunks) do compile(code, "=(command line)", scope)() end
  if not path then return end
  local text, source = script.read(path)
  compile(text, source, scope)(table.unpack(settings.arguments))
end

---The last step of a run, be it by `os.exit`.
---@param status integer so far
---@param prompted boolean whether the user has been at the prompt, and has seen what failed
---@return integer status
local function conclude(status, prompted)
  if output.repeating then return status end -- the first MPI rank speaks for all
  local unheeded = prompted and {} or failures.take()
  for i = 1, math.min(#unheeded, MOST_REPORTED) do errors.report(unheeded[i]) end
  if #unheeded > MOST_REPORTED then errors.report(("and %d more failures"):format(#unheeded - MOST_REPORTED)) end
  if status == 0 and unheeded[1] then status = FAILED end
  require("vela.batch.item_folder").tidy(status == 0)
  return status
end

---@param request vela.shell.Request
---@param argv string[]
---@return integer status
local function start(request, argv)
  local path = argv[request.script]
  _G.arg = table.move(argv, 0, #argv, path and -request.script or 0, {})
  if path == "fetch" then
    if arg[2] then return refuse(('fetch takes one release, but was also given "%s"'):format(arg[2])) end
    return errors.guard(function() require "vela.sn.data.fetch"(arg[1]) end) or 0
  end
  if path and path ~= "-" then
    settings.script = path
    script.add_folder(path)
  end
  local idle = not path and #request.chunks == 0
  local prompted, exit = request.prompt or idle and terminal.is_terminal(io.stdin), os.exit
  rawset(os, "exit", function(code, close)
    if type(code) == "boolean" then code = code and 0 or FAILED end
    exit(conclude(code or 0, prompted), close)
  end)
  if not prompted then
    local status = errors.guard(function() run(request, idle and "-" or path) end)
    return conclude(status or 0, false)
  end
  local scope = require("vela.shell.prompt.scope").new()
  interrupt.keep_alive()
  local failed = errors.guard(function() run(request, path, scope) end)
  require "vela.shell.prompt"(scope)
  return conclude(failed and FAILED or 0, true)
end

---@param argv string[] from index 0
---@return integer status
local function command(argv)
  local request, problem = options.parse(argv)
  if not request then return refuse(problem --[[@as string]]) end
  if request.chosen.help or request.chosen.version then
    io.write(request.chosen.help and options.usage() or "vela " .. settings.version .. "\n")
    return 0
  end
  for name, value in pairs(request.chosen) do settings[name] = value end
  return start(request, argv)
end

return command
