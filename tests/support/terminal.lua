-- Runs the real binary on a pseudo-terminal, by way of util-linux's `script`.
local support = require "support"
local system = require "system"

local PATIENCE = 60 -- seconds; only a failing test waits that long

local Terminal = {}
Terminal.__index = Terminal

-- options: home (a folder, also the current one), columns, env (a string of NAME=value words).
-- The result is to be closed, as with `<close>`.
local function start(arguments, options)
  options = options or {}
  local streams, home = support.folder(), options.home or support.folder()
  local words = { support.quote(support.vela) }
  for _, argument in ipairs(arguments) do words[#words + 1] = support.quote(argument) end
  -- The limit on CPU time ends a busy program that a killed test run has left behind.
  local command = ("ulimit -t 300; stty rows 50 cols %d; echo $$ >%s/pid; exec %s"):format(options.columns or 200,
    streams, table.concat(words, " "))
  local screen = support.write(streams .. "/screen", "")
  local keys = assert(io.popen(("cd %s && env -u XDG_STATE_HOME -u XDG_CACHE_HOME -u VELA_BLIND -u NO_COLOR "
    .. "HOME=\"$PWD\" INPUTRC=/dev/null TERM=xterm LC_ALL=C.UTF-8 SHELL=/bin/sh VELA_OFFLINE=1 %s "
    .. "script -qec %s /dev/null >%s 2>&1; echo \"[exit $?]\" >>%s"):format(support.quote(home), options.env or "",
    support.quote(command), screen, screen), "w"))
  return setmetatable({ keys = keys, screen = screen, streams = streams, home = home, seen = 0 }, Terminal)
end

function Terminal:send(keys)
  assert(self.keys:write(keys))
  assert(self.keys:flush())
  return self
end

-- All output so far, with plain line ends and no control sequences.
function Terminal:text() return (support.read(self.screen):gsub("\27%[[%d;?]*%a", ""):gsub("[\r\a]", "")) end

-- Waits for `wanted` in the output not yet seen, and gives that output up to its end.
-- Meanwhile it sends `keys`, if given, again and again.
function Terminal:expect(wanted, keys)
  local deadline = system.monotime() + PATIENCE
  while true do
    local text = self:text()
    local _, to = text:find(wanted, self.seen + 1, true)
    if to then
      text, self.seen = text:sub(self.seen + 1, to), to
      return text
    end
    assert(system.monotime() < deadline and not text:find "%[exit %d+%]\n$",
      ("expected %q, after byte %d of:\n%s"):format(wanted, self.seen, text))
    if keys then self:send(keys) end
    system.sleep(keys and 0.1 or 0.005)
  end
end

function Terminal:prompt() return self:expect "vela> " end

-- Types a line at a waiting prompt, and gives what it prints before the next one.
function Terminal:enter(line)
  self:send(line .. "\r"):expect "\n"
  return self:prompt():sub(1, -#"vela> " - 1)
end

-- Waits for the program to end.
function Terminal:status()
  self:expect "[exit "
  return tonumber(self:expect "]":sub(1, -2))
end

function Terminal:__close()
  if not self:text():find "%[exit %d+%]" then
    os.execute(("kill -KILL $(cat %s/pid) 2>/dev/null"):format(self.streams))
  end
  self.keys:close()
end

return { start = start }
