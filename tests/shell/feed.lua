-- Run as a script: feeds the file named by its argument to the prompt, line by line, and stops at the first error.
local session = require("vela.shell.prompt.session").new(require("vela.shell.prompt.scope").new())
local number = 0
for line in io.lines(arg[1]) do
  number = number + 1
  if not session:feed(line) then error(("line %d failed"):format(number), 0) end
end
assert(session:feed(nil), "the last statement is unfinished")
