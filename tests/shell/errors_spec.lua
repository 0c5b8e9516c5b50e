local support = require "support"

local function run_script(text, env)
  local folder = support.folder()
  support.write(folder .. "/mine.lua", text)
  return support.run({ "mine.lua" }, { cwd = folder, env = env })
end

local function complaint(text, env)
  local result = run_script(text, env)
  assert.equal(1, result.status)
  return result.err
end

describe("an error", function()
  it("gives the user's lines, and none of the library's", function()
    assert.equal('vela: mine.lua:2: H0 must be a finite number, not "x"\n  called from mine.lua:4\n',
      complaint 'local function f()\n  require("vela.base.check").number("x", "H0")\nend\nf()')
  end)

  it("that Lua raises inside the library still starts with the user's line", function()
    assert.matches("^vela: mine.lua:2: map cannot use .*, in vela/base/list.lua:%d+%)\n$",
      complaint '\nrequire("vela.base.list").map(nil, print)')
  end)

  it("need not be a string", function()
    assert.equal("vela: mine.lua:1: (error object is a table value)\n", complaint "error {}")
    assert.equal("vela: mine.lua:1: (error object is a nil value)\n", complaint "error()")
    assert.equal("vela: mine.lua:1: mine\n",
      complaint "error(setmetatable({}, { __tostring = function() return 'mine' end }))")
  end)

  it("of syntax, or of endless recursion, takes a line or two", function()
    assert.equal("vela: mine.lua:2: unexpected symbol near '='\n", complaint "x = 1\ny = = 2")
    assert.matches("^vela: mine.lua:1: stack overflow[^\n]*\n$", complaint "local function f() return 1 + f() end\nf()")
  end)

  it("names a script that cannot be read", function()
    assert.equal("vela: cannot open absent.lua: No such file or directory\n", support.run { "absent.lua" }.err)
    assert.equal("vela: cannot read .: Is a directory\n", support.run { "." }.err)
  end)

  it("shows the whole stack on request", function()
    assert.matches("stack traceback:.*check.lua",
      complaint('require("vela.base.check").number("x", "H0")', { VELA_TRACEBACK = "1" }))
  end)
end)

describe("a global that was never assigned", function()
  it("is an error where its nil would pass for a value left out", function()
    assert.equal('vela: mine.lua:2: unknown variable "R_hihg"; did you mean "R_high"?\n',
      complaint "local R_high = 4\nlocal slots = { R_B = R_hihg }")
    assert.matches('mine.lua:1: unknown variable "alpha"', complaint "return { alpha = alpha }", 1, true)
  end)

  it("is an error in a module beside the script, but not in other people's", function()
    local folder, elsewhere = support.folder(), support.folder()
    support.write(folder .. "/near.lua", "return { missing }")
    support.write(elsewhere .. "/far.lua", "return { missing }")
    local result = support.run({ support.write(folder .. "/s.lua", "print(#require 'far') require 'near'") },
      { env = { LUA_PATH = elsewhere .. "/?.lua" } })
    assert.equal("0\n", result.out)
    assert.matches('near.lua:1: unknown variable "missing"', result.err, 1, true)
  end)

  it("is an error wherever it is read, whatever other lines do with it", function()
    for _, line in ipairs { "print(R_hihg)", "if R_hihg then end", "local x = R_hihg or 1", "print(_G.R_hihg)",
      "local slots = { R_B = R_hihg } if R_hihg == nil then end" } do
      assert.matches('mine.lua:1: unknown variable "R_hihg"', complaint(line), 1, true)
    end
  end)

  it("can be asked for by rawget, and is no error once it has been assigned, even nil", function()
    local result = run_script [[
      cleared = nil
      count = (rawget(_G, "count") or 0) + 1
      print(cleared, count)]]
    assert.same({ "", "nil\t1\n" }, { result.err, result.out })
  end)
end)
