-- What the command does: fetch, or else the code of each -e, then a script, then the prompt.

local errors = require "vela.base.errors"
local globals = require "vela.shell.globals"
local interrupt = require "vela.host.interrupt"
local options = require "vela.shell.options"
local script = require "vela.shell.script"
local settings = require "vela.base.settings"
local terminal = require "vela.host.terminal"

local FAILED, USAGE_ERROR = 1, 2

---@param problem string
---@return integer status
local function refuse(problem)
  errors.report(problem .. "\nTry `vela --help`.")
  return USAGE_ERROR
end

local function prepare()
  math.randomseed(settings.seed)
  globals.install()
  _G.vela = require "vela"
  _G.vela.help = require "vela.shell.help"
  _G.help = _G.vela.help
end

---@param text string
---@param source string the chunk's name
---@param scope? vela.shell.Scope to keep the top-level locals in
---@return function
local function compile(text, source, scope)
  local chunk, problem = load(text, source)
  if not chunk then error(problem, 0) end
  globals.watch(source, text)
  return scope and scope:compile_script(text, source) or chunk
end

---@param request vela.shell.Request
---@param path? string of the script
---@param scope? vela.shell.Scope
local function run(request, path, scope)
  prepare()
  local arguments = table.move(arg, 1, path == arg[0] and #arg or 0, 1, {})
  for _, code in ipairs(request.chunks) do compile(code, "=(command line)", scope)() end
  if not path then return end
  local text, source = script.read(path)
  script.check_arguments(text, arguments)
  compile(text, source, scope)(table.unpack(arguments))
end

---@param request vela.shell.Request
---@param path? string
---@return integer status
local function run_then_prompt(request, path)
  local scope = require("vela.shell.prompt.scope").new()
  interrupt.keep_alive()
  local failed = errors.guard(function() run(request, path, scope) end) ~= nil
  settings.failed = settings.failed or failed
  require "vela.shell.prompt"(scope)
  return failed and FAILED or 0
end

---@param request vela.shell.Request
---@param argv string[]
---@return integer status
local function start(request, argv)
  local path = argv[request.script]
  _G.arg = table.move(argv, 0, #argv, path and -request.script or 0, {})
  if path == "fetch" then
    if arg[1] then return refuse(('fetch takes no arguments, but was given "%s"'):format(arg[1])) end
    return errors.guard(function() require "vela.sn.data.fetch"() end) or 0
  end
  if path and path ~= "-" then
    settings.script = path
    script.add_folder(path)
  end
  local idle = not path and #request.chunks == 0
  if request.prompt or idle and terminal.is_terminal(io.stdin) then return run_then_prompt(request, path) end
  local status = errors.guard(function() run(request, idle and "-" or path) end)
  settings.failed = settings.failed or status ~= nil
  return status or settings.failed and FAILED or 0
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
