local fail = require "vela.base.fail"

---Explains a function, an object or a topic, as in `help(vela.model)`, `help(fit)`, `help "sample"` or
---`help "tutorial"`. Alone, it lists what there is. It is also the global `help`.
---@param ... any a value, a name, a page of the manual, or a word to search for
local function help(...)
  local text, subject = require "vela.shell.help.text", ...
  if select("#", ...) == 0 or rawequal(subject, require "vela") then return print(text.overview()) end
  if subject == nil then fail "help was given nil: is the name spelt right? help() lists what there is" end
  print(type(subject) == "string" and text.about_topic(subject) or text.about_value(subject))
end

return help
