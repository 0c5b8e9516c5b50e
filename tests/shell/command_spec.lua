local support = require "support"

local function run_code(code, options) return support.run({ "-e", code }, options) end

local function shell(command)
  local pipe = assert(io.popen("VELA_OFFLINE=1; export VELA_OFFLINE; " .. command:gsub("VELA ", function()
    return support.quote(support.vela) .. " "
  end)))
  return pipe:read "a", select(3, pipe:close())
end

describe("the command", function()
  it("gives a script its arguments as lua does", function()
    local script = support.file("print(arg[-2], arg[-1], arg[0], #arg, ...)", "s.lua")
    local result = support.run { "--seed", "3", script, "a b", "--mine", "-e" }
    assert.same({ 0, ("--seed\t3\t%s\t3\ta b\t--mine\t-e\n"):format(script), "" },
      { result.status, result.out, result.err })
  end)

  it("runs each -e in order, then the script", function()
    assert.equal("12\n", support.run { "-e", "x = 1", "-ex = x .. 2", support.file "print(x)" }.out)
  end)

  it("reads a script from standard input", function()
    assert.equal("-\tone\n", support.run({ "-", "one" }, { input = "print(arg[0], ...)" }).out)
    assert.equal("0\n", support.run({ "--quiet" }, { input = "print(select('#', ...))" }).out)
    assert.equal("", run_code("x = 1", { input = "print 'unread'" }).out)
  end)

  it("skips a byte-order mark and a #! line, keeping line numbers", function()
    local result = support.run { support.file("\239\187\191#!/usr/bin/env vela\r\nerror 'here'\r\n", "s.lua") }
    assert.matches("s.lua:2: here", result.err, 1, true)
  end)

  it("has vela loaded, and finds modules beside the script, on LUA_PATH and in examples/", function()
    local beside, elsewhere = support.folder(), support.folder()
    support.write(beside .. "/near.lua", "return 'near'")
    support.write(beside .. "/vela.lua", "error 'must not hide the library'")
    support.write(elsewhere .. "/far.lua", "return 'far'")
    local script = support.write(beside .. "/s.lua",
      "print(vela == require 'vela', (require 'near'), (require 'far')) print(package.path)")
    local out = support.run({ script }, { env = { LUA_PATH = elsewhere .. "/?.lua" } }).out
    assert.matches("^true\tnear\tfar\n", out)
    assert.matches(support.root .. "/examples/?.lua", out, 1, true)
  end)

  it("finds its files through a link", function()
    local link = support.folder() .. "/vela"
    assert(require("lfs").link(support.vela, link, true))
    assert.equal(support.root .. "\n", (shell(link .. [[ -e 'print(require("vela.base.settings").root)']])))
  end)

  it("passes its options to the settings", function()
    local code = "local s = require 'vela.base.settings' print(s.seed, s.threads, s.out, s.quiet, s.simulated)"
    local cores = tonumber((shell "env -u OMP_NUM_THREADS nproc"))
    assert.equal(("1\t%d\t.\tfalse\tfalse\n"):format(cores), run_code(code).out)
    assert.equal("0\t7\tmy out\ttrue\ttrue\n",
      support.run { "--seed=0", "--threads", "7", "--out", "my out", "--quiet", "--simulated", "-e", code }.out)
  end)

  it("seeds math.random", function()
    local function draw(seed) return support.run { "--seed", seed, "-e", "print(math.random())" }.out end
    assert.equal(draw "5", draw "5")
    assert.are_not.equal(draw "5", draw "6")
  end)

  it("shows its usage and version", function()
    assert.matches("^usage: vela .*%-%-simulated", support.run { "--help" }.out)
    assert.matches("^vela %d+%.%d+%.%d+\n$", support.run { "--version" }.out)
  end)

  it("has each long option in the man page and the manual", function()
    local page, manual = support.read(support.root .. "/doc/vela.1"), support.read(support.root .. "/doc/prompt.md")
    for name in support.run { "--help" }.out:gmatch "\n  %-%-(%a+)" do
      assert.matches("\\-\\-" .. name, page, 1, true)
      assert.matches("`--" .. name, manual, 1, true)
    end
  end)

  it("hands fetch to the downloader, which heeds VELA_OFFLINE", function()
    local result = support.run({ "fetch" }, { env = { VELA_DATA = false } })
    assert.equal(1, result.status)
    assert.matches("VELA_OFFLINE", result.err, 1, true)
  end)

  for complaint, arguments in pairs {
    ['unknown option "--thraeds"; did you mean "--threads"?'] = { "--thraeds=2" },
    ['unknown option "-simulated"; did you mean "--simulated"?'] = { "-simulated" },
    ['unknown option "-x"'] = { "--quiet", "-x" },
    ["--seed needs a value"] = { "--seed" },
    ["-e needs a value"] = { "-e" },
    ["--quiet takes no value"] = { "--quiet=yes" },
    ['--seed needs a whole number from 0 to 9223372036854775807, not "1.5"'] = { "--seed", "1.5" },
    ['not "99999999999999999999"'] = { "--seed", "99999999999999999999" },
    ['--threads needs a whole number from 1 to 4096, not "0"'] = { "--threads", "0" },
    ['--out needs a folder, not ""'] = { "--out", "" },
    ["fetch takes one release"] = { "fetch", "union3", "all" },
  } do
    it("refuses with: " .. complaint, function()
      local result = support.run(arguments)
      assert.same({ 2, "" }, { result.status, result.out })
      assert.matches(complaint, result.err, 1, true)
    end)
  end

  it("says when one of its options stands after the script, which still gets it", function()
    local result = support.run { support.file "print(...)", "--resume" }
    assert.equal("--resume\n", result.out)
    assert.matches("--resume is left to the script", result.err, 1, true)
  end)

  it("fails when standard output cannot be written", function()
    for _, code in ipairs { "print(1)", "io.write(1)", "print(1) os.exit(0)" } do
      assert.same({ "vela: cannot write to standard output: No space left on device\n", 1 },
        { shell("VELA -e '" .. code .. "' 2>&1 >/dev/full") })
    end
  end)

  it("ends quietly when its reader has gone", function()
    assert.equal("1\n", (shell "{ VELA -e 'while true do print(1) end' | head -n 1; } 2>&1"))
  end)

  it("outlives any other broken pipe", function()
    local result = run_code [[
      local pipe, written, problem = io.popen("true", "w"), true, nil
      while written do written, problem = pipe:write(("x"):rep(10000)) end
      print(problem)]]
    assert.same({ 0, "Broken pipe\n" }, { result.status, result.out })
  end)
end)

describe("a recorded failure", function()
  local RECORD = 'local failure = require("vela.base.failures").record "it went wrong" '

  it("is reported at the end, even under --quiet, and fails a script that would have succeeded", function()
    for ending, status in pairs { [""] = 1, ["os.exit()"] = 1, ["os.exit(0)"] = 1, ["os.exit(true, true)"] = 1,
      ["os.exit(false)"] = 1, ["os.exit(7)"] = 7 } do
      local result = support.run { "--quiet", "-e", RECORD .. "print 'on' " .. ending }
      assert.same({ status, "on\n", "vela: it went wrong\n" }, { result.status, result.out, result.err }, ending)
    end
  end)

  it("is forgotten once acknowledged, and at the prompt", function()
    for _, result in ipairs {
      run_code(RECORD .. "failure:acknowledge()"),
      run_code(RECORD .. "failure:acknowledge() os.exit(true)"),
      support.run({ "-i" }, { input = RECORD }),
      support.run({ "-i" }, { input = RECORD .. "os.exit()" }),
    } do
      assert.same({ 0, "" }, { result.status, result.err })
    end
  end)

  it("is only counted after the first ten", function()
    local err = run_code("for _ = 1, 25 do " .. RECORD .. "end").err
    assert.equal(("vela: it went wrong\n"):rep(10) .. "vela: and 15 more failures\n", err)
  end)
end)
