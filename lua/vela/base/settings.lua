-- What the command line chose, and where vela's own files are.

local system = require "vela.host.system"

---@class vela.Settings
---@field script string? the path of the script being run
local settings = {
  version = "0.2.0",
  root = system.root, -- holds lua/, data/, examples/ and doc/
  executable = system.executable,
  seed = 1,
  threads = system.cores,
  out = ".",
  quiet = false,
  simulated = false,
  resume = false,
  code = {}, -- the text of each -e, of the script and of each input at the prompt, as they start to run
  arguments = {}, -- the script's
  interactive = false, -- true while the prompt evaluates
}

return settings
