local settings = require "vela.base.settings"

---Tells the user something on standard error, unless `--quiet`.
---@param message string a `string.format` pattern
---@param ... any
local function note(message, ...)
  if not settings.quiet then io.stderr:write("vela: ", message:format(...), "\n") end
end

return note
