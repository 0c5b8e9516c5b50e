local support = require "support"
local terminal = require "support.terminal"

local UP, CTRL_D = "\27[A", "\4"

local SCRIPT = [[
#!/usr/bin/env vela
local calls = 0
local function word()
	calls = calls + 1	-- a tab before and a tab within

	return "ab"
end
local text = word()
  :upper()
  :rep(2)
local total = 10
  - 3
print(text .. " " .. total .. " " .. calls)
]]

local function started(...)
  local screen = terminal.start(...)
  screen:prompt()
  return screen
end

describe("the prompt on a terminal", function()
  it("opens when there is nothing to run, and ends with Ctrl-D or exit", function()
    local screen <close> = terminal.start { "--simulated" }
    assert.matches("^vela %d.*help%(%).*%[SIMULATED%]", screen:prompt())
    assert.equal("3\n", screen:enter "1 + 2")
    assert.equal(0, screen:send(CTRL_D):status())
    local other <close> = started {}
    assert.equal(0, other:send "exit\r":status())
  end)

  it("keeps its state through an error", function()
    local screen <close> = started {}
    screen:enter "local a = 5"
    assert.equal("error: prompt:1: boom\n", screen:enter "error 'boom'")
    assert.equal("5\n", screen:enter "a")
  end)

  for manner, keys in pairs { bracketed = "\27[200~" .. SCRIPT .. "\27[201~\n", plain = SCRIPT } do
    it("takes a " .. manner .. " paste of a whole script", function()
      local screen <close> = started {}
      assert.is_nil(screen:send(keys:gsub("\n", "\r")):expect "ABAB 7 1\n":find "error")
      screen:prompt()
      assert.equal("ab\t2\n", screen:enter "word(), calls")
    end)
  end

  it("takes a pasted example, and prints what the script prints", function()
    local path = support.root .. "/examples/ladder/H0.lua"
    local screen <close> = started { "--simulated" }
    screen:send(support.read(path):gsub("\n", "\r") .. "'THE' .. 'END'\r")
    local shown = screen:expect "THEEND"
    local result = support.run { "--simulated", path }
    assert.same({ 0, true }, { result.status, #result.out > 100 })
    for word in result.out:gmatch "%S+" do assert.matches(word, shown, 1, true) end
    assert.is_nil(shown:find "\nerror: ")
  end)

  it("stops a bracketed paste at its first error, and keeps what came before", function()
    local screen <close> = started {}
    screen:send "\27[200~local a = 1\ra + 10\rerror 'boom'\rlocal a = 2\27[201~\r":expect "11\nerror: prompt:3: boom\n"
    screen:prompt()
    assert.equal("1\n", screen:enter "a")
  end)

  it("remembers its input next time, several lines as one entry, even after a kill", function()
    local home = support.folder()
    do
      local first <close> = started({}, { home = home })
      first:enter "#'four'"
      first:send "for i = 1, 2 do\r":expect "... "
      first:send "print(i * 111) end\r":expect "222\n"
    end
    local second <close> = started({}, { home = home })
    second:send(UP .. "\r"):expect "111\n222\nvela> "
    second:send(UP:rep(3) .. "\r"):expect "\n4\n"
    assert.equal("rw-------", require("lfs").attributes(home .. "/.local/state/vela/history", "permissions"))
  end)

  it("works without a history file, and says so", function()
    local screen <close> = terminal.start({}, { env = "XDG_STATE_HOME=" .. support.file "" })
    assert.matches("the history will not be kept", screen:prompt())
    assert.equal("2\n", screen:enter "1 + 1")
  end)

  it("completes with Tab, and lists with a second", function()
    local screen <close> = started {}
    screen:enter "local settings = { first_one = 'yes', first_two = 2 }"
    assert.equal("YES\n", screen:enter "setti\t.first_o\t:upp\t()")
    assert.matches("first_one +first_two", screen:send "settings.first_\t\t":expect "first_two")
  end)
end)
