local support = require "support"

local function session(input, ...)
  local result = support.run({ "-i", ... }, { input = input })
  return result.out, result.err, result.status
end

local function prints(expected, input, ...)
  local out, err = session(input, ...)
  assert.same({ expected, "" }, { out, (err:gsub("vela: this line [^\n]*\n", "")) })
end

describe("the prompt", function()
  it("prints the values of expressions, and keeps the last as _", function()
    prints("2\n4\na\tnil\t3\n-1\n2\n7\n", '1 + 1\n_ * 2\n"a", nil, 3\nx = 1\n-x\n#"ab"\n(function() end)()\nreturn 7\n')
  end)

  it("keeps _ through calls that give nothing, and does not print the file that io.write gives", function()
    prints("5\n5\nx5\n", "5\nprint(_)\nio.write 'x'\n_")
  end)

  it("goes on working when Lua's own globals are overwritten", function()
    prints("2\n{ 1 }\n", "table = vela.table { a = { 1, 2 } }\nerror, type, load, string, require = 0.1, 'Ia'\n"
      .. "#table:where(function() return true end)\n{ 1 }")
  end)

  it("waits for the rest of a statement, an expression or a long string", function()
    prints("1\n2\n3\na\nb\n", "for i = 1, 2 do\n  print(i)\nend\n1 +\n\n2\n[[a\nb]]\n--[[ no\n1 ]]\n")
  end)

  it("prints plain tables as one would write them", function()
    prints('{ 1, "two\\n", { x = true }, a = 1.5, ["b c"] = {}, ["end"] = <function> }\n{ me = <cycle> }\n',
      '{ 1, "two\\n", { x = true }, a = 1.5, ["b c"] = {}, ["end"] = print }\nt = {}; t.me = t; t\n')
    local out = session "t = {}\nfor i = 1, 1000 do t[i] = i end\nt"
    assert.matches("^{\n  1, 2, 3,.* 100,%s+%.%.%. 900 more,\n}\n$", out)
    for line in out:gmatch "[^\n]+" do assert.is_true(#line <= 80) end
  end)

  it("keeps locals as the very variables that closures captured", function()
    prints("2\n2\n11\n12\t100\n", [[
      local n = 1
      local function count() n = n + 1; return n end
      count()
      n
      n = 10
      count()
      local n = 100
      count(), n]])
  end)

  it("keeps locals out of the globals, and inner ones to their blocks", function()
    prints("1\tnil\nnil\n", "local a = 1\na, rawget(_G, 'a')\ndo local inner = 1 end\nprint(rawget(_G, 'inner'))")
    assert.matches('unknown variable "inner"', select(2, session "do local inner = 1 end\ninner\n"))
  end)

  it("keeps more locals than one function may have", function()
    local lines = {}
    for i = 1, 300 do lines[i] = ("local v%d = %d"):format(i, i) end
    prints("301\n", table.concat(lines, "\n") .. "\nv1 + v300")
  end)

  it("keeps <const> constant, and closes <close> on leaving", function()
    local out, err = session [[
      local k <const>, f <close> = 5, setmetatable({}, { __close = function() print "closed" end })
      local folded <const> = 2
      k = 6
      k * folded]]
    assert.equal("10\nclosed\n", out)
    assert.matches("attempt to assign to const variable 'k'", err, 1, true)
  end)

  it("keeps its state through errors", function()
    local out, err, status =
      session 'local a = 1; error "boom"; local a = 2\nprint a\na + * 2\n"open\nb + 1\na\nif a then'
    assert.same({ "1\n", 0 }, { out, status })
    assert.equal([[
error: prompt:1: boom
error: prompt:1: syntax error near 'a'
error: prompt:1: unexpected symbol near '*'
error: prompt:1: unfinished string near '"open'
error: prompt:1: unknown variable "b"
error: prompt:2: 'end' expected (to close 'if' at line 1) near <eof>
]], err)
  end)

  it("goes on with a statement that has run, without running it twice", function()
    prints("once\nABAB\n", [[
local function once() print "once"; return "ab" end
local s = once()
  :upper()
  -- a comment between

  :rep(
    2)
s]])
  end)

  it("goes on with a statement that could not run alone", function()
    assert.equal("6\n", (session 'local n = 2 * ("abc")\n  :len()\nn'))
  end)

  it("refuses a continuation that it cannot make exact", function()
    local out, err = session "y = 1\ny = y + 1\n  * 5\ny"
    assert.equal("2\n", out)
    assert.matches("already overwritten", err, 1, true)
    out, err = session 'y = 1\ny = y * 2\n  + ("abc")\n  :len()\ny'
    assert.equal("2\n", out)
    assert.matches("already overwritten", err, 1, true)
  end)

  it("never runs a block again, nor prints an assertion that holds", function()
    prints("1\n2\n", "do print(1) end\n  (print)(2)\nassert(true, 'wrong')")
  end)

  it("gives arithmetic broken over lines the value that Lua gives it", function()
    local operators, lines, expected = { "+", "-", "*", "/", "//", "%", "^", "and", "or" }, {}, {}
    math.randomseed(1)
    for i = 1, 200 do
      local parts = { ("local x = %s%d.5"):format(math.random(3) == 1 and "-" or "", math.random(3)) }
      for j = 2, math.random(2, 5) do parts[j] = operators[math.random(#operators)] .. " " .. math.random(3) end
      lines[i] = table.concat(parts, "\n  ") .. "\nx\n"
      expected[i] = tostring(load(table.concat(parts, " ") .. " return x")()) .. "\n"
    end
    prints(table.concat(expected), table.concat(lines))
  end)

  it("has a script's top-level locals after -i", function()
    prints("arg\n3\t2\tnil\n6\n", "n, half(4) // 1 | 0, rawget(_G, 'n')\nn = 5\nnext_n()", support.file [==[
      local n <const> = 0
      local n = 3 -- local hidden = 1
      local text = [[ local inside = "end" ]]
      local function half(x) return x / 2 end
      local next_n = function() return n + 1 end
      for i = 1, 2 do local n = i end
      goto done
      do error "skipped" end
      ::done::
      print(...)
      return n]==], "arg")
  end)

  it("opens after a script that failed, with the locals so far", function()
    local out, err, status = session("a", support.file("local a = 4\nerror 'boom'\nlocal a = 5", "s.lua"))
    assert.same({ "4\n", 1 }, { out, status })
    assert.matches("s.lua:2: boom\n$", err)
  end)
end)

describe("keeping top-level locals", function()
  it("finds in each of the host's files those declared at the left margin", function()
    local statements = require "vela.shell.prompt.statements"
    for path in io.popen(("find %s -name '*.lua'"):format(support.quote(support.root .. "/lua/vela/shell"))):lines() do
      local text, found = support.read(path), {}
      for _, statement in ipairs(statements.split(text)) do
        assert(load(statement.text), path .. ": " .. statement.text)
        for _, variable in ipairs(statements.locals(statement)) do found[#found + 1] = variable.name end
      end
      local expected = {}
      for names in ("\n" .. text):gsub("\nlocal function ", "\nlocal "):gmatch "\nlocal ([%w_, ]+)" do
        for name in names:gmatch "[%w_]+" do expected[#expected + 1] = name end
      end
      assert.same(expected, found, path)
    end
  end)
end)
