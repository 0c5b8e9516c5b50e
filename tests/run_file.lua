-- run_file.lua SPEC [--option=for-busted ...]: runs one file of specs in this process.
local root = require("vela.base.settings").root
package.path = ("%s/tests/?.lua;%s/tests/?/init.lua;%s"):format(root, root, package.path)

_G.arg = { "--output=" .. root .. "/tests/support/report.lua", "--no-auto-insulate", table.unpack(arg) }
require "busted.runner" { standalone = false }
