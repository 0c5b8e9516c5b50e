-- Runs the specs inside vela: those named as arguments, or all of them.
local root = require("vela.base.settings").root
package.path = ("%s/tests/?.lua;%s/tests/?/init.lua;%s"):format(root, root, package.path)

local chosen = #arg > 0 and arg or { root .. "/tests" }
_G.arg = { "--output=" .. root .. "/tests/support/report.lua", "--no-auto-insulate", table.unpack(chosen) }
require "busted.runner" { standalone = false }
