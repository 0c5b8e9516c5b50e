-- The real binary in the background, for tests that signal it.
local support = require "support"
local terminal = require "vela.host.terminal"
local worker = require "vela.host.worker"

local background = {}

function background.sleep(seconds) worker.wait({}, math.floor(seconds * 1000)) end

function background.exists(path) return require("vela.core.files").kind(path) ~= nil end

-- Waits until `condition` holds. The limit only keeps a broken build from hanging the suite.
function background.await(condition, what)
  local limit = terminal.now() + 120
  while not condition() do
    assert(terminal.now() < limit, "gave up waiting for " .. what)
    background.sleep(0.005)
  end
end

function background.is_running(pid)
  local status <close> = io.open("/proc/" .. pid .. "/stat")
  local line = status and status:read "a"
  return line ~= nil and not line:find "%) Z "
end

-- Starts vela in `folder`. Gives { pid, signal(name), finish() }; `finish` waits and gives { status, out }.
function background.start(folder, arguments)
  local words = { support.quote(support.vela) }
  for _, argument in ipairs(arguments) do words[#words + 1] = support.quote(argument) end
  local pipe = assert(io.popen(("cd %s && echo $$ && VELA_OFFLINE=1 exec %s 2>&1 </dev/null"):format(
    support.quote(folder), table.concat(words, " "))))
  local pid = tonumber(pipe:read "l")
  return {
    pid = pid,
    signal = function(name) assert(os.execute(("kill -%s %d"):format(name, pid))) end,
    finish = function()
      local out = pipe:read "a"
      local _, how, code = pipe:close()
      return { status = how == "exit" and code or 128 + code, out = out }
    end,
  }
end

-- Every file below `folder`, by name, with its bytes.
function background.snapshot(folder)
  local files, found = require "vela.core.files", {}
  for _, name in ipairs(assert(files.list(folder))) do
    local path = folder .. "/" .. name
    found[name] = files.kind(path) == "folder" and background.snapshot(path) or support.read(path)
  end
  return found
end

return background
