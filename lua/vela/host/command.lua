-- What the command does: fetch, or code given with -e, then a script, then the prompt.

local errors = require "vela.host.errors"
local options = require "vela.host.options"
local settings = require "vela.host.settings"

local USAGE_ERROR = 2

local function run(request)
  _G.vela = require "vela"
  if arg[0] == "fetch" then return require "vela.data.fetch"() end
  for _, code in ipairs(request.chunks) do assert(load(code, "=(command line)"))() end
  if request.has_script then assert(loadfile(settings.script))(table.unpack(arg)) end
end

return function(argv)
  local request, problem = options.parse(argv)
  if not request then
    errors.report(problem .. "\nTry `vela --help`.")
    return USAGE_ERROR
  end
  if request.chosen.help then io.write(options.usage()) return 0 end
  if request.chosen.version then print("vela " .. settings.version) return 0 end
  for name, value in pairs(request.chosen) do settings[name] = value end
  local script = argv[request.script]
  request.has_script = script or #request.chunks == 0
  _G.arg = table.move(argv, 0, #argv, script and -request.script or 0, {})
  if script and script ~= "-" then
    settings.script = script
    package.path = package.path .. ";" .. (script:match "^(.*)/" or ".") .. "/?.lua"
  end
  return errors.guard(function() run(request) end) or 0
end
