-- What specs share: scratch files, the real binary, the real data, and two assertions.
local assert = require "luassert"
local busted = require "busted"
local settings = require "vela.base.settings"

local support = { root = settings.root, vela = settings.executable }

function support.quote(word) return "'" .. tostring(word):gsub("'", [['\'']]) .. "'" end

function support.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function support.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

local scratch, folders = io.popen("mktemp -d"):read "l", 0
busted.subscribe({ "suite", "end" }, function()
  os.execute("rm -rf " .. support.quote(scratch))
  return nil, true
end)

-- A new empty folder, removed when the suite ends.
function support.folder()
  folders = folders + 1
  local path = scratch .. "/" .. folders
  assert(require("lfs").mkdir(path))
  return path
end

-- A new file that holds `text`.
function support.file(text, name) return support.write(support.folder() .. "/" .. (name or "file"), text) end

-- Runs the real binary offline, in an empty folder that is also its home.
-- options: input (text), cwd, env (a value of false unsets). Gives { status, out, err, folder }.
function support.run(arguments, options)
  options = options or {}
  local streams, folder = support.folder(), options.cwd or support.folder()
  local env = { VELA_OFFLINE = "1", HOME = folder, XDG_CACHE_HOME = false, XDG_STATE_HOME = false, VELA_BLIND = false }
  for name, value in pairs(options.env or {}) do env[name] = value end
  local words = { "cd", support.quote(folder), "&&" }
  for name, value in pairs(env) do
    words[#words + 1] = value and ("export %s=%s &&"):format(name, support.quote(value)) or "unset " .. name .. " &&"
  end
  words[#words + 1] = support.quote(support.vela)
  for _, argument in ipairs(arguments) do words[#words + 1] = support.quote(argument) end
  support.write(streams .. "/in", options.input or "")
  local _, how, code = os.execute(("%s <%s/in >%s/out 2>%s/err"):format(table.concat(words, " "),
    streams, streams, streams))
  return { status = how == "exit" and code or 128 + code, folder = folder,
    out = support.read(streams .. "/out"), err = support.read(streams .. "/err") }
end

-- Like `it`, for a test that needs VELA_DATA, whose path `body` is given.
-- Without the data it is skipped, or fails in CI.
function support.with_data(name, body)
  local folder = os.getenv "VELA_DATA" or ""
  if folder == "" and not os.getenv "CI" then return busted.pending(name .. " (needs the real data in VELA_DATA)") end
  busted.it(name, function()
    assert(folder ~= "", "CI must run on the real data: set VELA_DATA")
    body(folder)
  end)
end

-- The seed of a statistical test's own numbers, which `make test SEED=2` changes along with the run's.
function support.seed(own) return own + 1000 * (settings.seed - 1) end

-- Whether a trial passes, or else passes twice more with other random numbers. It is for a verdict that by its design
-- fails right code with a chance p, which this brings down to 2p².
function support.mostly(trial) return trial(1) or trial(2) and trial(3) end

-- The number that follows the pattern `before` in a printout.
function support.number_after(before, text)
  local number = text:match(before .. "([-+]?%d[%d.]*)")
  return tonumber((assert(number, ("no number follows %q in:\n%s"):format(before, text))))
end

function support.near(expected, actual, tolerance, what)
  assert(math.abs(actual - expected) <= tolerance,
    ("%s: expected %.12g within %g, got %.12g"):format(what or "value", expected, tolerance, actual))
end

-- Asserts that `action` fails with a message that holds each of the plain texts given.
function support.fails(action, ...)
  local succeeded, message = pcall(action)
  assert(not succeeded, "expected an error naming " .. table.concat({ ... }, ", "))
  for _, text in ipairs { ... } do assert.matches(text, tostring(message), 1, true) end
end

return support
