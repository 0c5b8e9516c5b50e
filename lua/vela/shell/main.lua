-- The program's first Lua: takes argv, from index 0, and returns the exit status.

local root = require("vela.host.system").root
local library = root .. "/lua/"
package.path = ("%s?.lua;%s?/init.lua;%s;%s/examples/?.lua"):format(library, library, package.path, root)

-- Numbers are written and read with a point, whatever locale a script chooses.
local setlocale = os.setlocale
---@diagnostic disable-next-line: duplicate-set-field
os.setlocale = function(...) -- luacheck: ignore 122
  local name = setlocale(...)
  setlocale("C", "numeric")
  return name
end

-- The library has its own copy of Lua's globals, so that a user's `table = ...` or `error = 0.1` cannot break it.
-- `print` stays shared, for those who redirect it.
local environment = setmetatable({}, { __index = _G })
for name, value in pairs(_G) do environment[name] = name ~= "print" and value or nil end

local search, setupvalue = package.searchers[2], debug.setupvalue
package.searchers[2] = function(name)
  local loader, path = search(name)
  if path and path:sub(1, #library) == library then
    setupvalue(loader, 1, environment)
  elseif path then
    require("vela.base.inputs").record("file", path)
  end
  return loader, path
end

return require "vela.shell.command"(...)
