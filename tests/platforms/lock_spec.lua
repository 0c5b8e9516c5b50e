local background = require "support.background"
local disk = require "vela.base.disk"
local files = require "vela.core.files"
local lfs = require "lfs"
local mocked = require "platforms.mocked"
local support = require "support"
local worker = require "vela.host.worker"

local FLOCK = { ENOLCK = 37, ENOSYS = 38, EOPNOTSUPP = 95, ["a lock for each node"] = 0 }

describe("where flock is no use,", function()
  local folder, take

  before_each(function()
    folder = support.folder()
    take = ("local lock = require('vela.core.files').lock %q "):format(folder .. "/" .. disk.LOCK)
  end)

  local function can_lock(...)
    local result = mocked.run("cluster_disk", { ... }, take .. "print(lock and true)")
    assert.equal("", result.err)
    return ({ ["true\n"] = true, ["false\n"] = false })[result.out]
  end

  -- A vela that holds the lock until it is signalled. Closing it kills it.
  local function hold(...)
    local pipe = mocked.start("cluster_disk", { ... }, take .. [[assert(lock)
      print((io.open("/proc/self/stat"):read "n")) io.stdout:flush() require("vela.host.worker").wait({}, 300e3)]])
    local pid = assert(pipe:read "n")
    local holder = { pid = pid, signal = function(name) assert(os.execute(("kill -%s %d"):format(name, pid))) end }
    return setmetatable(holder, { __close = function()
      holder.signal "KILL"
      pipe:close()
    end })
  end

  local function claim() return folder .. "/" .. assert(disk.names(folder)[2]) end

  for name, code in pairs(FLOCK) do
    it("a fit, a checkpoint and a batch are kept, and a second writer is refused: " .. name, function()
      local result = mocked.run("cluster_disk", { "MOCK_FLOCK=" .. code }, ([[
        local folder = %q
        require("vela.base.settings").out = folder
        local m = vela.parameter("m", vela.prior.normal(0, 1))
        local fit = vela.model { vela.likelihood.normal { data = vela.table { y = { 0.1, 0.3 } },
          value = vela.column "y", mean = m, sigma = 1 } }:sample { checkpoint = "checkpoint" }
        fit:save "fit"
        print(vela.load(folder .. "/fit"):means().m == fit:means().m, vela.batch(2, function(i) return 7 * i end)[2])
        ]]):format(folder))
      assert.equal("true\t14\n", result.out, result.err)
      assert.same({ "checkpoint", "fit" }, disk.names(folder))
      assert.same({ disk.LOCK, disk.CHECKPOINT }, disk.names(folder .. "/checkpoint"))
      local _ <close> = hold("MOCK_FLOCK=" .. code)
      assert.is_false(can_lock("MOCK_FLOCK=" .. code))
    end)
  end

  it("a writer on this machine keeps the lock while suspended, and loses it when killed", function()
    local holder <close> = hold()
    holder.signal "STOP"
    lfs.touch(claim(), 0, 0)
    assert.is_false(can_lock "MOCK_HASTE=100")
    holder.signal "KILL"
    background.await(function() return not background.is_running(holder.pid) end, "its death")
    assert.is_true(can_lock())
    assert.same({ disk.LOCK }, disk.names(folder))
  end)

  it("a later process with a dead writer's id is not taken for it", function()
    local _ <close> = hold()
    assert(os.rename(claim(), (claim():gsub("%d+$", "1"))))
    assert.is_true(can_lock())
  end)

  it("a live writer on another machine keeps the lock, whatever its clock says #slow", function()
    local _ <close> = hold "MOCK_HOST=far"
    for _, skew in ipairs { 0, -3600, 3600 } do
      lfs.touch(claim(), os.time() + skew, os.time() + skew)
      assert.is_false(can_lock())
    end
  end)

  it("a writer killed on another machine loses the lock, whatever its clock said", function()
    for _, skew in ipairs { 0, -3600, 3600 } do
      do local _ <close> = hold "MOCK_HOST=far" end
      lfs.touch(claim(), os.time() + skew, os.time() + skew)
      assert.is_true(can_lock "MOCK_HASTE=200")
      assert.same({ disk.LOCK }, disk.names(folder))
    end
  end)

  it("writers that race, past a dead one's claim, never hold it together", function()
    do local _ <close> = hold() end
    local counter, racers = support.file "0", {}
    for i = 1, 4 do
      racers[i] = mocked.start("cluster_disk", {}, ([[
        local counter, added = %q, 0
        while added < 50 do
          %s
          assert(lock ~= nil)
          if lock then
            local reading <close> = io.open(counter)
            local count = reading:read "n"
            require("vela.host.worker").wait({}, 1)
            io.open(counter, "w"):write(count + 1):close()
            added = added + 1
            lock:close()
          end
        end]]):format(counter, take))
    end
    for _, racer in ipairs(racers) do assert(racer:close()) end
    assert.equal("200", support.read(counter))
  end)

  it("a forked worker that closes its parent's lock does not release it", function()
    local lock <close> = assert(files.lock(folder .. "/" .. disk.LOCK))
    local forked = assert(worker.start(function() lock:close() end, io.stdout, io.stderr))
    assert.same({ 1 }, { worker.wait({ forked }, 120e3) })
    assert.equal(2, #disk.names(folder))
    assert.is_false(files.lock(folder .. "/" .. disk.LOCK))
    lock:close()
    assert.is_true(can_lock())
  end)
end)

describe("a lock's heartbeat", function()
  it("has started before a batch forks its workers", function()
    local result = mocked.run("late_thread", {}, ([[require("vela.base.settings").out = %q
      print(vela.batch(2, function(i) return 7 * i end)[2])]]):format(support.folder()))
    assert.same({ "14\n", "" }, { result.out, result.err })
  end)
end)

describe("a lock that cannot be made", function()
  it("gives the cause", function()
    local lock, cause = files.lock(support.folder() .. "/absent/lock")
    assert.same({ nil, "No such file or directory" }, { lock, cause })
  end)
end)
