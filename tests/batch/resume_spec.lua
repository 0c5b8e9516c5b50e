local support = require "support"
local background = require "support.background"

-- Items log themselves; those after the second wait for as long as the file "hold" exists.
local SCRIPT = [[
  local scale = { by = tonumber(arg[3] or 10) }
  local results = vela.batch(tonumber(arg[2] or 4), function(i)
    local log <close> = io.open("log", "a")
    log:write(i, "\n"):flush()
    if i > 2 and io.open "hold" then
      require("vela.base.output").write("pid" .. i, io.open("/proc/self/stat"):read "a":match "%d+")
      while true do require("vela.host.worker").wait({}, 1000) end
    end
    assert(i ~= 2 or not io.open "break")
    print("item", i)
    return i * scale.by + math.random()
  end, { workers = 2, folder = arg[1] })
  for _, result in ipairs(results) do print(result) end]]

local function project()
  local folder = support.folder()
  support.write(folder .. "/mocks.lua", SCRIPT)
  return folder
end

-- Gives the run, and the items that it worked on.
local function run(folder, arguments)
  support.write(folder .. "/log", "")
  local result, items = support.run(arguments, { cwd = folder }), {}
  for item in io.lines(folder .. "/log") do items[#items + 1] = item end
  table.sort(items)
  return result, table.concat(items, " ")
end

local function start_and_hold(folder, arguments)
  support.write(folder .. "/hold", "")
  local running = background.start(folder, arguments)
  background.await(function() return background.exists(folder .. "/pid3") and background.exists(folder .. "/pid4") end,
    "the last items to start")
  os.remove(folder .. "/hold")
  return running
end

describe("a batch's folder", function()
  for signal, status in pairs { KILL = 137, INT = 130 } do
    it("lets a batch go on after SIG" .. signal .. ", which no worker outlives", function()
      local folder = project()
      local running = start_and_hold(folder, { "mocks.lua" })
      running.signal(signal)
      local stopped = running.finish()
      assert.equal(status, stopped.status)
      if signal == "INT" then assert.matches("2 finished items are kept.*%-%-resume", stopped.out) end
      for item = 3, 4 do
        local pid = support.read(folder .. "/pid" .. item)
        background.await(function() return not background.is_running(pid) end, "a worker to die")
      end
      local resumed, items = run(folder, { "--resume", "mocks.lua" })
      assert.equal("3 4", items)
      assert.matches("2 of 4 items are done already", resumed.err)
      local unbroken, all = run(folder, { "mocks.lua" })
      assert.equal("1 2 3 4", all)
      assert.equal(unbroken.out, resumed.out)
    end)
  end

  it("keeps its items through a run that finishes none, and gives them until what they read changes", function()
    local folder = support.folder()
    support.write(folder .. "/mocks.lua", [[local results = vela.batch(2, function(i)
        assert(os.rename("go", "go"))
        return dofile "setting.lua" * i
      end)
      print(results[1], results[2])
      assert(os.rename("mended", "mended"))]])
    support.write(folder .. "/setting.lua", "return 1")
    support.write(folder .. "/go", "")
    assert.equal("1\t2\n", run(folder, { "mocks.lua" }).out)
    os.remove(folder .. "/go")
    assert.equal("false\tfalse\n", run(folder, { "mocks.lua" }).out)
    assert.equal("1\t2\n", run(folder, { "--resume", "mocks.lua" }).out)
    support.write(folder .. "/go", "")
    support.write(folder .. "/setting.lua", "return 100")
    assert.equal("100\t200\n", run(folder, { "--resume", "mocks.lua" }).out)
  end)

  it("never gives an item that read something else than it would now", function()
    local folder = support.folder()
    support.write(folder .. "/mocks.lua", [[print(table.unpack((vela.batch(3, function(i)
      local setting, broken = dofile "setting.lua"
      assert(i ~= broken)
      return setting
    end))))]])
    local function under(setting, ...)
      support.write(folder .. "/setting.lua", "return " .. setting)
      return run(folder, { ... }).out
    end
    assert.equal("1\t1\tfalse\n", under("1, 3", "mocks.lua"))
    assert.equal("false\t2\t2\n", under("2, 1", "mocks.lua"))
    assert.equal("3\t3\t3\n", under("3", "--resume", "mocks.lua"))
  end)

  it("is its own for each batch of a run, and --resume gives the numbers of an unbroken one", function()
    local folder = support.folder()
    local code = [[for round = 1, 3 do
      print(table.unpack((vela.batch(2, function()
        io.open("log", "a"):write("item\n"):close()
        return math.random()
      end))))
      assert(round < 2 or io.open "mended")
    end]]
    assert.equal(1, run(folder, { "-e", code }).status)
    support.write(folder .. "/mended", "")
    local resumed, items = run(folder, { "--resume", "-e", code })
    assert.equal("item item", items)
    assert.equal(run(folder, { "-e", code }).out, resumed.out)
  end)

  it("refuses a second batch while one runs", function()
    local folder = project()
    local running = start_and_hold(folder, { "mocks.lua", "kept" })
    local second = run(folder, { "mocks.lua", "kept" })
    running.signal "KILL"
    running.finish()
    assert.matches("kept is in use", second.err)
  end)

  it("runs again only the items that failed or are damaged", function()
    local folder = project()
    support.write(folder .. "/break", "")
    assert.matches("item 2 failed", run(folder, { "mocks.lua", "kept" }).err)
    os.remove(folder .. "/break")
    support.write(folder .. "/kept/item_3.vela", support.read(folder .. "/kept/item_1.vela"))
    local mended, items = run(folder, { "mocks.lua", "kept" })
    assert.equal("2 3", items)
    local again, none = run(folder, { "mocks.lua", "kept" })
    assert.equal("", none)
    assert.equal(run(folder, { "mocks.lua" }).out, mended.out)
    assert.equal(mended.out, again.out)
  end)

  it("says what differs from the batch that it holds, and touches nothing", function()
    local folder = project()
    run(folder, { "mocks.lua", "kept" })
    local before = background.snapshot(folder .. "/kept")
    local function refused(change, arguments)
      local result, items = run(folder, arguments)
      assert.same({ 1, "" }, { result.status, items })
      assert.matches("another batch: .*" .. change:gsub("%p", "%%%0"), result.err)
      assert.same(before, background.snapshot(folder .. "/kept"))
    end
    refused("the seed was 1 and is now 2", { "--seed", 2, "mocks.lua", "kept" })
    refused("the number of items was 4 and is now 5", { "mocks.lua", "kept", 5 })
    refused("the value of scale changed", { "mocks.lua", "kept", 4, 11 })
    refused("the script's arguments changed", { "mocks.lua", "kept", 4, 10, "more" })
    refused("--simulated is new", { "--simulated", "mocks.lua", "kept" })
    support.write(folder .. "/mocks.lua", SCRIPT .. " print()")
    refused("the script changed", { "mocks.lua", "kept" })
  end)

  it("notices a changed global, helper or module", function()
    local folder = support.folder()
    support.write(folder .. "/mocks.lua", [[local helper = dofile "helper.lua"
      offset = dofile "offset.lua"
      print(vela.batch(1, function() return offset + helper() + require "extra" end, { folder = "kept" })[1])]])
    local function try(global, helper, module)
      support.write(folder .. "/offset.lua", "return " .. global)
      support.write(folder .. "/helper.lua", ("return function() return %d end"):format(helper))
      support.write(folder .. "/extra.lua", "return " .. module)
      return (run(folder, { "mocks.lua" }))
    end
    assert.equal("", try(1, 1, 1).err)
    assert.matches("1 of 1 items are done", try(1, 1, 1).err)
    assert.matches("the file offset.lua changed", try(2, 1, 1).err)
    assert.matches("the file helper.lua changed", try(1, 2, 1).err)
    assert.equal("4\n", try(1, 1, 2).out)
  end)

  it("is refused to a calibration of another model", function()
    local folder = support.folder()
    local function calibrate(sigma)
      return support.run({ "-e", [[
        local x = vela.parameter("x", vela.prior.normal(0, 1))
        local data, sigma = vela.table { y = { 0.5, 1.5 } }, tonumber(os.getenv "SIGMA")
        vela.model { vela.likelihood.normal { data = data, value = vela.column "y", mean = x, sigma = sigma } }
          :calibrate { mocks = 20, folder = "kept", sample = { ess = 400 } }]] },
        { cwd = folder, env = { SIGMA = sigma } }).err
    end
    calibrate(1)
    assert.matches("20 of 20 items are done", calibrate(1))
    assert.matches("holds the items of another batch", calibrate(2))
  end)

  it("runs again the items whose own tables or fits have changed", function()
    local folder, fits = support.folder(), require "support.fits"
    support.write(folder .. "/mocks.lua", [[print(table.unpack((vela.batch(3, function(i)
      io.open("log", "a"):write(i, "\n"):close()
      return i == 3 and vela.load "fit":means().x or vela.data.read(i .. ".csv"):row(1).x
    end, { folder = "kept" }))))]])
    for item = 1, 2 do support.write(("%s/%d.csv"):format(folder, item), "x,y\n" .. item .. ",0.5\n") end
    fits.counting(1):save(folder .. "/fit")
    assert.equal("1\t2\t25.5\n", run(folder, { "mocks.lua" }).out)
    support.write(folder .. "/2.csv", "x,y\n20,0.5\n")
    fits.counting(2):save(folder .. "/fit")
    local result, items = run(folder, { "mocks.lua" })
    assert.same({ "1\t20\t50.5\n", "2 3" }, { result.out, items })
    assert.matches("such as the file 2.csv, run again", result.err)
  end)

  it("keeps a finished batch when the script fails later", function()
    local folder = project()
    support.write(folder .. "/mocks.lua", SCRIPT .. ' assert(io.open "mended")')
    assert.equal(1, run(folder, { "mocks.lua" }).status)
    support.write(folder .. "/mended", "")
    local result, items = run(folder, { "--resume", "mocks.lua" })
    assert.same({ 0, "" }, { result.status, items })
  end)

  it("is never a folder of the user's", function()
    local folder = project()
    assert.matches("files that vela did not write", run(folder, { "mocks.lua", "." }).err)
  end)
end)
