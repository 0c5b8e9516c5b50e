-- The real binary on a mock of another machine: one of the libraries of this folder, which `make test` builds.
local process = require "vela.host.process"
local support = require "support"

local mocked = { sanitized = support.vela:find "sanitized$" ~= nil }

-- The words of a command that runs `code`, with `variables` a list of "NAME=value".
function mocked.command(mock, variables, code)
  local library = ("%s/build/mocks/%s.so"):format(support.root, mock)
  assert(io.open(library)):close()
  local words = { "env", "-u", "OMP_NUM_THREADS", "-u", "OPENBLAS_NUM_THREADS", "LD_PRELOAD=" .. library,
    "ASAN_OPTIONS=verify_asan_link_order=0", "VELA_OFFLINE=1", table.unpack(variables) }
  return table.move({ support.vela, "--quiet", "-e", code }, 1, 4, #words + 1, words)
end

function mocked.run(...) return assert(process.run(mocked.command(...))) end

-- In the background. Gives a pipe from its output.
function mocked.start(...)
  local words = require("vela.base.list").map(mocked.command(...), support.quote)
  return assert(io.popen("exec " .. table.concat(words, " ")))
end

return mocked
