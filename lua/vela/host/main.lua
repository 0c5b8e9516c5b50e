-- The program's first Lua: takes argv, from index 0, and returns the exit status.

local root = require("vela.host.system").root
package.path = ("%s/lua/?.lua;%s/lua/?/init.lua;%s;%s/examples/?.lua"):format(root, root, package.path, root)

return require "vela.host.command"(...)
