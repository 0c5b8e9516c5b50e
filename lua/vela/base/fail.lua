-- Errors that point at the user's line, however deep in the library they arise.

local library = "@" .. require("vela.base.settings").root .. "/lua/"

---Raises an error at the innermost line that is not vela's own.
---@param message string a `string.format` pattern
---@param ... any
---@return any ... nothing, but saying so lets `x or fail(...)` keep the type of x
local function fail(message, ...)
  local level = 2
  local frame = debug.getinfo(level, "S")
  while frame and (frame.what == "C" or frame.source:sub(1, #library) == library) do
    level = level + 1
    frame = debug.getinfo(level, "S")
  end
  error(message:format(...), frame and level or 0)
end

return fail
