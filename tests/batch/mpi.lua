-- Two real Open MPI ranks on this machine. `make test-mpi` runs it; `make test` does not.
local support = require "support"
local background = require "support.background"
local list = require "vela.base.list"
local process = require "vela.host.process"

-- Shared memory between the ranks and loopback to their launcher; no scheduler, no other host.
local MPIRUN = { "timeout", "120", "mpirun", "--allow-run-as-root", "--oversubscribe", "--host", "localhost:2",
  "-n", "2", "--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "btl_vader_single_copy_mechanism", "none",
  "--mca", "plm", "isolated", "--mca", "oob_tcp_if_include", "lo", "-x", "VELA_OFFLINE=1" }

local function on_two_ranks(script, folder, command)
  folder = folder or support.folder()
  support.write(folder .. "/script.lua", script)
  local result = assert(process.run(list.join(MPIRUN, { "--wdir", folder }, command or { support.vela },
    { "script.lua" })))
  assert.is_not.equal(124, result.status, "the ranks hung")
  result.folder = folder
  return result
end

local function on_one_process(script)
  local folder = support.folder()
  support.write(folder .. "/script.lua", script)
  return support.run({ "script.lua" }, { cwd = folder })
end

describe("a batch under mpirun", function()
  it("uses both ranks", function()
    local result = on_two_ranks [[
      local ranks = vela.batch(2, function() return os.getenv "OMPI_COMM_WORLD_RANK" end)
      table.sort(ranks)
      print(table.unpack(ranks))]]
    assert.same({ 0, "0\t1\n" }, { result.status, result.out }, result.err)
  end)

  it("prints and writes once, and the same as one process does", function()
    local script = [[
      local function log(text)
        print(text)
        io.stderr:write(text, "\n")
        io.open("log", "a"):write(text, "\n"):close()
      end
      log "start"
      local x = vela.parameter("x", vela.prior.normal(0, 1))
      local model = vela.model { vela.likelihood.normal { value = { 0.5, 1.5 }, mean = x, sigma = 1 } }
      local pilot = model:sample { checkpoint = "pilot" }
      pilot:save "pilot"
      local fits = vela.batch(5, function(i)
        print("item", i)
        require("vela.base.output").write("item" .. i, "written")
        return { fit = model:sample(), noise = math.random() + pilot:means().x, padding = ("x"):rep(1 << 20) }
      end)
      log "between"
      local digests = vela.batch(5, function(i)
        return fits[i].fit:draws():digest() .. fits[i].noise .. math.random()
      end)
      log(table.concat(digests, "\n"))]]
    local ranks, alone = on_two_ranks(script), on_one_process(script)
    assert.same({ 0, 0 }, { ranks.status, alone.status }, ranks.err)
    assert.equal(alone.out, ranks.out)
    assert.equal(1, select(2, ranks.err:gsub("between", "")))
    local written, expected = background.snapshot(ranks.folder), background.snapshot(alone.folder)
    assert.equal(expected.pilot["draws.bin"], written.pilot["draws.bin"])
    written.pilot, expected.pilot = nil, nil
    assert.same(expected, written)
  end)

  it("runs a script with no batch once", function()
    local result = on_two_ranks 'print "once"'
    assert.same({ 0, "once\n" }, { result.status, result.out })
  end)

  it("spares the rest when items crash on either rank, and later runs only those", function()
    local script, folder = [[
      print(table.unpack((vela.batch(5, function(i)
        if os.rename("mended", "mended") then return -i end -- which vela does not take for an input
        if i <= 2 then os.execute "kill -KILL $PPID" end
        return i
      end))))]], support.folder()
    assert.equal("false\tfalse\t3\t4\t5\n", on_two_ranks(script, folder).out)
    support.write(folder .. "/mended", "")
    assert.equal("-1\t-2\t3\t4\t5\n", on_two_ranks(script, folder, { support.vela, "--resume" }).out)
  end)

  it("reports unread failures once, and carries them to the next batch", function()
    local result = on_two_ranks [[
      local _, failures = vela.batch(2, function(i) assert(i == 1) end)
      print(table.unpack((vela.batch(2, function() return failures[1].item end))))]]
    assert.same({ 1, "2\t2\n" }, { result.status, result.out }, result.err)
    assert.equal(1, select(2, result.err:gsub("items of a batch failed", "")))
  end)

  it("carries results longer than one message, both ways", function()
    local result = on_two_ranks [[
      local function text(i) return ("%07d"):format(i):rep(10000000) end
      local texts = vela.batch(2, text)
      print(table.unpack((vela.batch(2, function(i) return texts[1] == text(1) and texts[2] == text(2) end))))]]
    assert.same({ 0, "true\ttrue\n" }, { result.status, result.out }, result.err)
  end)

  it("gives an item its rank's share of the job's cores, bound or not", function()
    local script = [[local settings = require "vela.base.settings"
      print(table.unpack((vela.batch(2, function() return settings.threads end))))]]
    local half = math.max(1, require("vela.host.system").cores // 2)
    local unbound = on_two_ranks(script, nil, { "--bind-to", "none", support.vela })
    assert.equal(half .. "\t" .. half .. "\n", unbound.out)
    local bound = on_two_ranks(script, nil,
      { "--bind-to", "hwthread:overload-allowed", support.vela, "--threads", "8" })
    assert.equal("1\t1\n", bound.out)
  end)

  it("goes on without MPI after a rank is killed", function()
    local folder = support.folder()
    local killed = on_two_ranks([[
      print(table.unpack((vela.batch(6, function(i)
        if os.rename("mended", "mended") then return -i end
        if i == 6 then
          repeat until io.open "kept/item_1.vela" and io.open "kept/item_2.vela"
          os.execute("kill -KILL " .. io.open("/proc/self/stat"):read "a":match "%) %a (%d+)")
          while true do end
        end
        return i
      end, { folder = "kept" }))))]], folder)
    assert.is_not.equal(0, killed.status)
    support.write(folder .. "/mended", "")
    assert.matches("^1\t2\t.*\t%-6\n$", support.run({ "script.lua" }, { cwd = folder }).out)
  end)

  it("ends, with the cause, when a rank fails or the ranks disagree", function()
    for cause, script in pairs {
      ["after the batch"] = 'vela.batch(2, math.abs) error "after the batch"',
      ["on this rank alone"] = [[assert(os.getenv "OMPI_COMM_WORLD_RANK" == "0", "on this rank alone")
        vela.batch(2, math.abs)]],
      ["the value of rank changed"] = [[local rank = os.getenv "OMPI_COMM_WORLD_RANK"
        vela.batch(2, function() return rank end)]],
    } do
      local result = on_two_ranks(script)
      assert.is_not.equal(0, result.status)
      assert.matches(cause, result.err)
    end
  end)
end)
