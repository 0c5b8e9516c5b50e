local lfs = require "lfs"
local process = require "vela.host.process"
local support = require "support"

local PLOT = 'local p = vela.plot { vela.plot.line { x = { 1, 2, 3 }, y = { 1, 4, 9 } }, x = "phase" }; '
local NO_DISPLAY = { DISPLAY = false, WAYLAND_DISPLAY = false }

local function run(code, options) return support.run({ "-e", PLOT .. code }, options) end

local function files(folder)
  local names = {}
  for name in lfs.dir(folder) do names[#names + 1] = name:find "[^.]" and name or nil end
  table.sort(names)
  return names
end

-- The environment in which `gnuplot` is this shell script.
local function with_gnuplot(script, env)
  local path = support.file("#!/bin/sh\nPATH=" .. support.quote(os.getenv "PATH") .. "\n" .. script, "gnuplot")
  assert(os.execute("chmod +x " .. support.quote(path)))
  env = env or {}
  env.PATH = path:match "(.*)/"
  return env
end

describe("saving a plot", function()
  it("writes the format of the extension, under --out", function()
    local result = support.run { "--out", "new", "-e",
      PLOT .. 'p:save "a.png"; p:save "a.PDF"; print(p:save "b/a.svg")' }
    assert.are.same({ 0, "" }, { result.status, result.err })
    assert.matches("^/.*/new/b/a%.svg\n$", result.out)
    local png = support.read(result.folder .. "/new/a.png")
    assert.are.same({ "\137PNG", 1080, 760 }, { png:sub(1, 4), (">I4"):unpack(png, 17), ((">I4"):unpack(png, 21)) })
    assert.matches("^%%PDF.*%%%%EOF%s*$", support.read(result.folder .. "/new/a.PDF"))
    assert.matches("phase.*</svg>%s*$", support.read(result.folder .. "/new/b/a.svg"))
  end)

  it("refuses an unknown format", function()
    local result = run 'p:save "a.jpg"'
    assert.matches('cannot tell the format of "a.jpg"', result.err, 1, true)
    assert.are.same({}, files(result.folder))
  end)

  for _, case in ipairs {
    { "gnuplot is missing", "cannot run gnuplot", env = function() return { PATH = support.folder() } end },
    { "gnuplot lacks the terminal", "unknown or ambiguous terminal",
      env = function() return with_gnuplot "sed s/pngcairo/absent/ | gnuplot /dev/stdin" end },
    { "gnuplot dies half way", "status 137", env = function() return with_gnuplot "printf PNG; kill -9 $$" end },
    { "gnuplot draws nothing", "drew nothing", env = function() return with_gnuplot "" end },
    { "a raw command is wrong", "set nonsense",
      change = 'p = vela.plot.panels { p, p:with { vela.plot.gnuplot "set nonsense" } }' },
    { "the panels do not fit", "do not fit", change = "p = p:with { size = { 0.5, 0.5 } }" },
  } do
    it("reports that " .. case[1] .. ", keeps the old file and goes on", function()
      local old, code = support.file("old", "a.png"), (case.change or "") .. ' print((p:save "a.png"), "went on")'
      local result = support.run({ "--quiet", "-e", PLOT .. code },
        { cwd = old:match "(.*)/", env = case.env and case.env() })
      assert.are.same({ 1, "nil\twent on\n" }, { result.status, result.out })
      assert.matches("cannot draw a.png: .*" .. case[2], result.err)
      assert.are.same({ "old", { "a.png" } }, { support.read(old), files(result.folder) })
    end)
  end

  it("ends with status 1 if an item of a batch could not save its plot", function()
    local path = support.file "" .. "/a.svg"
    local result = run(("print(vela.batch(1, function() p:save %q return 7 end)[1])"):format(path))
    assert.are.same({ 1, "7\n" }, { result.status, result.out })
    assert.matches("in item 1 of a batch: a plot is missing", result.err)
  end)

  it("reports a path that cannot be written, and goes on", function()
    local result = run(("print((p:save %q), 'went on')"):format(support.file "" .. "/a.svg"))
    assert.are.same({ 1, "nil\twent on\n" }, { result.status, result.out })
    assert.matches("cannot", result.err)
  end)
end)

describe("showing a plot", function()
  it("draws in the terminal when there is no display, within its width", function()
    local result = run("p:show()", { env = NO_DISPLAY })
    assert.are.same({ 0, "" }, { result.status, result.err })
    assert.matches("%*%*%*.*phase\n$", result.out)
    for line in result.out:gmatch "[^\n]+" do assert.is_true(utf8.len(line) <= 80) end
  end)

  it("draws in the terminal when gnuplot has no window", function()
    local result = run("p:show()", { env = with_gnuplot('GNUTERM=unknown exec gnuplot "$@"', { DISPLAY = "unused" }) })
    assert.matches("%*%*%*.*phase", result.out)
  end)

  it("sends a window's script to a gnuplot that has one", function()
    local result = run("p:show()", { env = with_gnuplot("cat > sent", { DISPLAY = "unused" }) })
    assert.are.same({ 0, "", "" }, { result.status, result.out, result.err })
    assert.matches("persist.*plot %$data1", support.read(result.folder .. "/sent"))
  end)

  it("falls back on the terminal when the window fails", function()
    local result = run("p:show()", { env = with_gnuplot([[
      grep -q dumb /dev/stdin && exec gnuplot "$@"
      grep -q persist /dev/stdin && echo "unable to open display" >&2; exit 0]], { DISPLAY = "unused" }) })
    assert.matches("no window could be opened", result.err)
    assert.matches("phase", result.out)
  end)

  it("reports a missing gnuplot and goes on", function()
    local result = run('p:show(); print "went on"', { env = { PATH = support.folder() } })
    assert.are.same({ 1, "went on\n" }, { result.status, result.out })
    assert.matches("cannot run gnuplot", result.err)
  end)
end)

describe("a plot's script", function()
  local function piped(code, terminal)
    local result = process.run({ "env", "LC_ALL=C.UTF-8", "GNUTERM=" .. terminal, "gnuplot" },
      { input = run(code).out })
    assert.are.same({ 0, "" }, { result.status, result.err })
    return result.out
  end

  it("draws as text in a gnuplot with no window", function()
    assert.matches("%*%*%*.*phase", piped("print(vela.plot.panels { p, p }:script())", "unknown"))
  end)

  it("uses the terminal that gnuplot has been given", function()
    assert.matches("<svg.*phase.*</svg>", piped("print(p:script())", "svg"))
  end)

  it("writes the very file that save does", function()
    assert.are.equal(support.read(run('p:save "a.png"').folder .. "/a.png"), piped('print(p:script "png")', "unknown"))
  end)
end)

describe("marks", function()
  it("of the run appear in every output, though the plot is of bare numbers", function()
    local result = support.run({ "--simulated", "-e", PLOT .. 'p:save "a.svg"; p:show(); print(p); print(p:script())' },
      { env = { VELA_BLIND = "secret words", DISPLAY = false, WAYLAND_DISPLAY = false } })
    assert.matches("[BLINDED] [SIMULATED]", support.read(result.folder .. "/a.svg"), 1, true)
    assert.are.equal(3, select(2, result.out:gsub("%[BLINDED%] %[SIMULATED%]", "")))
    assert.is_nil(result.out:find "secret")
  end)

  it("of a table follow it through panels and insets", function()
    local result = run [[
      local t = vela.table { a = { 1, 2 } }:with_meta({}, { "NOT A VALID LIKELIHOOD" })
      local marked = vela.plot { vela.plot.points { data = t, x = "a", y = "a" } }
      vela.plot.panels { p, p:inset(marked, { x = { 0.2, 0.6 }, y = { 0.5, 0.9 } }) }:save "a.svg"]]
    assert.matches("[NOT A VALID LIKELIHOOD]", support.read(result.folder .. "/a.svg"), 1, true)
  end)
end)
