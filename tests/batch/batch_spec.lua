local support = require "support"
local files = require "vela.core.files"

local function run(code, ...)
  local arguments = { ... }
  table.move({ "-e", code }, 1, 2, #arguments + 1, arguments)
  return support.run(arguments)
end

local function succeed(code, ...)
  local result = run(code, ...)
  assert.equal(0, result.status, result.err)
  return result
end

describe("vela.batch", function()
  local RANDOM = [[
    local calls = 0
    io.write "before "
    local results = vela.batch(7, function(i)
      calls = calls + 1
      print("item", i)
      return ("%%d %%d %%a"):format(calls, require("vela.base.settings").seed, math.random())
    end, { workers = %d })
    print(table.concat(results, "\n"), calls)]]

  it("gives the same results and output with any number of workers", function()
    local alone = succeed(RANDOM:format(1))
    assert.matches("^before item\t1\nitem\t2\nitem\t3\nitem\t4\nitem\t5\nitem\t6\nitem\t7\n1 ", alone.out)
    assert.matches("\t0\n$", alone.out)
    for _, workers in ipairs { 2, 5, 40 } do assert.equal(alone.out, succeed(RANDOM:format(workers)).out) end
    assert.same({}, files.list(alone.folder))
  end)

  it("gives every item of every run a seed and a random stream of its own", function()
    local seen, count = {}, 0
    for seed = 0, 2 do
      for item_seed, number in succeed(RANDOM:format(2), "--seed", seed).out:gmatch "\n1 (%d+) (%S+)" do
        assert(not seen[item_seed] and not seen[number])
        seen[item_seed], seen[number], count = true, true, count + 1
      end
    end
    assert.equal(21, count)
  end)

  it("draws fresh numbers in each batch of a run, unless it is given a seed", function()
    local code = [[
      local function draw(options) return vela.batch(1, function() return math.random(0) end, options)[1] end
      local first, second, third = draw(), draw(), draw { folder = "kept" }
      assert(first ~= second and second ~= third and first ~= third)
      assert(draw { seed = 5 } == first and not pcall(draw, { folder = "kept" }))
      local nested = vela.batch(1, function() return { draw(), draw() } end)[1]
      assert(nested[1] ~= nested[2])
      print(second, third, nested[2])]]
    assert.equal(succeed(code, "--seed", 5).out, succeed(code, "--seed", 5, "--threads", 1).out)
  end)

  it("shares the threads among the workers", function()
    local code = 'print(vela.batch(%d, function() return require("vela.base.settings").threads end, %s)[1])'
    assert.equal("1\n", succeed(code:format(6, "nil"), "--threads", 6).out)
    assert.equal("3\n", succeed(code:format(2, "nil"), "--threads", 6).out)
    assert.equal("2\n", succeed(code:format(6, "{ workers = 3 }"), "--threads", 6).out)
  end)

  it("runs items side by side", function()
    assert.equal("met\tmet\n", succeed [[
      print(table.unpack((vela.batch(2, function(i)
        io.open("here" .. i, "w"):close()
        local limit = os.time() + 60
        repeat assert(os.time() < limit) until io.open("here" .. 3 - i)
        return "met"
      end, { workers = 2 }))))]].out)
  end)

  it("reports items that fail or crash, and spares the rest", function()
    local result = succeed([[
      local results, failures = vela.batch(7, function(i)
        if i == 2 then error "no good" end
        if i == 3 then os.execute "kill -KILL $PPID" end
        if i == 4 then return { print } end
        if i == 5 then os.exit(0) end
        if i == 6 then return 1, 2 end
        return i * 10
      end)
      print(table.unpack(results))
      for _, failure in ipairs(failures) do print(failure.item, failure.message) end]], "--quiet")
    assert.matches("^10\tfalse\tfalse\tfalse\tfalse\tfalse\t70\n2\t%(command line%):2: no good\n", result.out)
    for _, cause in ipairs { "3\tits process ended with signal 9", "4\t[^\n]*a function cannot be returned",
      "5\t[^\n]*os.exit", "6\t[^\n]*one value" } do
      assert.matches("\n" .. cause, result.out)
    end
    assert.matches("item 2 failed: (command line):2: no good", result.err, 1, true)
    assert.matches("5 of 7 items failed", result.err)
  end)

  local FAILING = 'local _, failures = vela.batch(3, function(i) assert(i ~= 2, "boom") end, %s) %s'

  it("makes the exit status 1 when the script never looks at its failures", function()
    for _, rest in ipairs { "", "os.exit(true)", "vela.batch(1, function() return failures[1].item end)" } do
      local result = run(FAILING:format("nil", rest), "--quiet")
      assert.equal(1, result.status)
      assert.matches("1 of 3 items of a batch failed.*may_fail.*2 finished items are kept.*%-%-resume", result.err)
    end
  end)

  it("leaves the exit status alone when the script reads its failures, or expects them", function()
    for _, look in ipairs { "print(#failures + 1)", "print(next(failures) and failures[1].item)",
      "for _, failure in ipairs(failures) do print(failure.item) end",
      "for _, failure in pairs(failures) do print(failure.item) end" } do
      assert.equal("2\n", succeed(FAILING:format("nil", look)).out)
    end
    assert.same({}, files.list(succeed(FAILING:format("{ may_fail = true }", "")).folder))
    assert.matches("item = 2", support.run({ "-i", "-e", FAILING:format("nil", "") }, { input = "failures" }).out)
  end)

  it("passes on the failures that an item records and leaves, also from a kept item", function()
    local arguments = { "-e", [[
      local record = require("vela.base.failures").record
      local own = record "the parent's"
      vela.batch(2, function(i)
        record "seen":acknowledge()
        if i == 2 then vela.batch(1, function() record "unseen" end) end
      end, { folder = "kept" })
      own:acknowledge()]] }
    local folder = support.folder()
    for _ = 1, 2 do
      local result = support.run({ "--quiet", table.unpack(arguments) }, { cwd = folder })
      assert.same({ 1, "vela: in item 2 of a batch: in item 1 of a batch: unseen\n" }, { result.status, result.err })
    end
  end)

  it("nests, takes large output, and may be empty", function()
    local result = succeed [[
      local sums = vela.batch(2, function(i)
        io.write(("x"):rep(300000))
        local inner = vela.batch(2, function(j) return i * j end)
        return inner[1] + inner[2]
      end)
      print(sums[1], sums[2], #vela.batch(0, error))]]
    assert.equal(("x"):rep(600000) .. "3\t6\t0\n", result.out)
    assert.same({}, files.list(result.folder))
  end)

  it("refuses bad arguments", function()
    local batch = require("vela").batch
    support.fails(function() batch(2.5, print) end, "whole number")
    support.fails(function() batch(2, {}) end, "takes a function")
    support.fails(function() batch(2, print, { worker = 2 }) end, 'did you mean "workers"')
    support.fails(function() batch(2, print, { workers = 0 }) end, "workers")
    support.fails(function() batch(2, print, { may_fail = "no" }) end, "true or false")
    support.fails(function() batch(2, print, { "mocks" }) end, "folder =")
  end)

  if not require("vela.host.mpi").join then
    it("refuses to run once on every rank when built without MPI", function()
      local result = support.run({ "-e", "vela.batch(2, print)" }, { env = { OMPI_COMM_WORLD_SIZE = 2 } })
      assert.equal(1, result.status)
      assert.matches("make MPI=1", result.err)
    end)
  end
end)
