local process = require "vela.host.process"
local support = require "support"
local terminal = require "vela.host.terminal"

describe("a child process", function()
  it("gives its status and both streams", function()
    assert.same({ status = 3, out = "o\n", err = "e\n" }, process.run { "sh", "-c", "echo o; echo e >&2; exit 3" })
    assert.equal(128 + 15, process.run { "sh", "-c", "kill -TERM $$" }.status)
  end)

  it("gets its words as they are", function()
    assert.equal("$HOME `id` * 'a b'", process.run { "printf", "%s", "$HOME `id` * 'a b'" }.out)
    support.fails(function() process.run { "echo", "a\0b" } end, "zero byte")
  end)

  it("passes more than a pipe holds each way, read or not", function()
    local input = ("\0\1\2 line\n"):rep(300000)
    assert.is_true(process.run({ "cat" }, { input = input }).out == input)
    assert.equal(0, process.run({ "true" }, { input = input }).status)
  end)

  it("that cannot start is named", function()
    assert.same({ nil, "cannot run no-such-program: No such file or directory" }, { process.run { "no-such-program" } })
  end)

  it("leaves no descriptor open", function()
    local function count() return #require("vela.core.files").list "/proc/self/fd" end
    collectgarbage()
    local before = count()
    process.run { "true" }
    process.run { "no-such-program" }
    assert.equal(before, count())
  end)
end)

describe("the terminal module", function()
  local CODE = "local t = require 'vela.host.terminal' print(t.is_terminal(io.stdout), t.colour(io.stdout), t.size())"

  it("knows a file from a terminal, and heeds NO_COLOR", function()
    assert.equal("false\tfalse\t80\t24\n", support.run { "-e", CODE }.out)
    local coloured <close> = require("support.terminal").start({ "-e", CODE }, { columns = 123 })
    assert.equal("true\ttrue\t123\t50\n", coloured:expect "\n")
    local plain <close> = require("support.terminal").start({ "-e", CODE }, { env = "NO_COLOR=1" })
    assert.equal("true\tfalse\t200\t50\n", plain:expect "\n")
  end)

  it("counts seconds and bytes", function()
    local started, ballast = terminal.now(), ("x"):rep(30e6)
    process.run { "sleep", "0.05" }
    assert.is_true(terminal.now() - started >= 0.05)
    assert.is_true(terminal.peak_memory() > #ballast)
  end)
end)
