local support = require "support"
local terminal = require "support.terminal"

local CTRL_C = "\3"
local READY = "print('RE' .. 'ADY')" -- its echo must not be taken for its output

local MODEL = "model = vela.model { vela.likelihood.normal { value = 0, sigma = 1, "
  .. "mean = vela.parameter('x', vela.prior.normal(0, 1)) } }"

local BUSY = {
  ["a loop"] = "READY while true do end",
  ["a coroutine"] = "coroutine.wrap(function() READY while true do end end)()",
  ["a loop that resumes"] = "while true do "
    .. "coroutine.resume(coroutine.create(function() READY while true do end end)) end",
  ["a loop of pcall"] = "while true do pcall(function() READY while true do end end) end",
  ["xpcall in a coroutine"] = "coroutine.wrap(function() while true do "
    .. "xpcall(function() READY while true do end end, function() return 0 end) end end)()",
  ["a loop of pcall that would end"] = "for _ = 1, 3 do pcall(function() READY while true do end end) end print 'on'",
  ["deferred work"] = "local i = require 'vela.host.interrupt'; i.defer(function() READY repeat until i.pending() end)",
}

describe("Ctrl-C", function()
  it("returns to the prompt, with its state, from every kind of work", function()
    local screen <close> = terminal.start {}
    screen:prompt()
    screen:enter "local kept = 41"
    for name, code in pairs(BUSY) do
      screen:send(code:gsub("READY", READY) .. "\r"):expect "READY\n"
      assert.equal("^C\ninterrupted\nvela> ", screen:send(CTRL_C):prompt(), name)
    end
    assert.equal("42\n", screen:enter "kept + 1")
    assert.equal(0, screen:send "\4":status())
  end)

  it("never ends the prompt, however often it comes", function()
    local screen <close> = terminal.start {}
    screen:prompt()
    screen:send(READY .. " while true do end\r"):expect "READY\n"
    screen:send(CTRL_C:rep(20)):expect "interrupted"
    screen:expect("42\n", "6 * 7\r") -- a late press may take a line with it
  end)

  it("in a fit, even pressed twice, gives the draws so far, which extend adds to", function()
    local screen <close> = terminal.start {}
    screen:prompt()
    screen:enter(MODEL)
    screen:send "local fit = model:sample { ess = 1e8 }\r":expect "draws a chain"
    screen:expect "draws a chain" -- the first report may be of none
    screen:send(CTRL_C .. CTRL_C):expect "Not converged: interrupted"
    screen:expect("false\ttrue\n", "fit.converged, #fit:draws() > 0\r")
    screen:send "before = #fit:draws(); print(#fit:extend { ess = 1.2 * before }:draws() > before, fit.converged)\r"
    screen:expect "true\ttrue\n"
  end)

  it("pressed again leaves a loop of fits #slow", function()
    local screen <close> = terminal.start {}
    screen:prompt()
    screen:enter(MODEL)
    screen:send "while true do model:sample { ess = 1e8 } end\r":expect "draws a chain"
    screen:send(CTRL_C):expect "Not converged"
    screen:expect("\ninterrupted\n", CTRL_C)
  end)

  it("in a script's fit ends the script", function()
    local screen <close> = terminal.start { "-e", MODEL .. " model:sample { ess = 1e8 } print 'went on'" }
    screen:expect "draws a chain"
    assert.is_nil(screen:send(CTRL_C):expect "vela: interrupted":find "went on")
    assert.equal(130, screen:status())
  end)

  it("drops the line being typed, and an unfinished statement", function()
    local screen <close> = terminal.start {}
    screen:prompt()
    screen:send "for i = 1, 2 do\r":expect "... "
    screen:send "error 'typed'":expect "typed"
    screen:send(CTRL_C):prompt()
    screen:send "\18abc":expect "reverse-i-search"
    screen:send(CTRL_C):expect "\nvela> "
    assert.equal("2\n", screen:enter "1 + 1")
  end)

  it("lets <close> variables clean up", function()
    local screen <close> = terminal.start { "-e", [[
      local _ <close> = setmetatable({}, { __close = function() for i = 1, 2 do print("clean" .. i) end end })
      print "ready"
      while true do end]] }
    screen:expect "ready\n"
    screen:send(CTRL_C):expect "clean2\n"
    assert.equal(130, screen:status())
  end)

  it("ends a script with status 130, and its child process too", function()
    local screen <close> = terminal.start { "-e",
      [[require("vela.host.process").run { "sh", "-c", "trap '' INT; echo ready >/dev/tty; exec sleep 1000" }]] }
    screen:expect "ready\n"
    screen:send(CTRL_C):expect "vela: interrupted\n"
    assert.equal(130, screen:status())
  end)

  it("ends the script of -i, and not the prompt after it", function()
    local screen <close> = terminal.start { "-i", support.file "local a = 7\nprint 'ready'\nwhile true do end" }
    screen:expect "ready\n"
    screen:send(CTRL_C):prompt()
    assert.equal("7\n", screen:enter "a")
  end)

  it("pressed again and again gets out of deferred work that never looks at it #slow", function()
    local screen <close> = terminal.start {}
    screen:prompt()
    screen:send(("require('vela.host.interrupt').defer(function() %s while true do end end)\r"):format(READY))
    screen:expect "READY\n"
    screen:expect("interrupted", CTRL_C)
    screen:prompt()
  end)
end)
