local files = require "vela.core.files"
local mocked = require "platforms.mocked"
local process = require "vela.host.process"
local support = require "support"

local CORES = 'print(require("vela.base.settings").threads)'
local FIT = [[
  local a, b = vela.parameter("a", vela.prior.normal(0, 1)), vela.parameter("b", vela.prior.normal(0, 1))
  vela.model { vela.likelihood.normal { data = vela.table { y = { 0.1, 0.3 } }, value = vela.column "y",
    mean = a + b, sigma = 1 } }:sample()
  print(io.open("/proc/self/status"):read "a":match "Threads:%s*(%d+)")]]

describe("on a node of 64 cores, vela", function()
  local function cores(contents)
    local root = support.folder()
    for path, text in pairs(contents) do
      assert(files.make_folders(root .. path:match "(.*)/"))
      support.write(root .. path, text .. "\n")
    end
    return tonumber(mocked.run("big_node", { "MOCK_ROOT=" .. root }, CORES).out)
  end

  it("keeps to the tightest quota of its cgroup and those above it, rounded up", function()
    local function version_2(job, step)
      return cores { ["/proc/self/cgroup"] = "0::/job/step", ["/sys/fs/cgroup/job/cpu.max"] = job,
        ["/sys/fs/cgroup/job/step/cpu.max"] = step, ["/sys/fs/cgroup/other/cpu.max"] = "100000 100000" }
    end
    assert.equal(64, cores {})
    assert.equal(64, version_2("max 100000", "max 100000"))
    assert.equal(64, version_2("max 100000", "12800000 100000"))
    assert.equal(3, version_2("250000 100000", "800000 100000"))
    assert.equal(1, version_2("max 100000", "5000 100000"))
  end)

  it("reads version 1 of cgroups, in a container that sees only its own", function()
    local function version_1(quota)
      return cores { ["/proc/self/cgroup"] = "4:cpuset:/\n3:cpuacct,cpu:/docker/1f\n0::/",
        ["/sys/fs/cgroup/cpu/cpu.cfs_quota_us"] = quota, ["/sys/fs/cgroup/cpu/cpu.cfs_period_us"] = "50000" }
    end
    assert.equal(4, version_1 "200000")
    assert.equal(64, version_1 "-1")
  end)

  it("has OpenBLAS start no thread, whatever the environment asks", function()
    assert.equal("1\n", mocked.run("big_node", {}, FIT).out)
    assert.equal("1\n", mocked.run("big_node", { "OPENBLAS_NUM_THREADS=8", "OMP_NUM_THREADS=8" }, FIT).out)
  end)

  it("gives the programs that a script runs the user's own settings", function()
    local code = 'os.execute "env | grep _NUM_THREADS= | grep -e OMP -e OPENBLAS"'
    assert.equal("", mocked.run("big_node", {}, code).out)
    assert.equal("OMP_NUM_THREADS=8\n", mocked.run("big_node", { "OMP_NUM_THREADS=8" }, code).out)
    assert.equal("OPENBLAS_NUM_THREADS=1\n", mocked.run("big_node", { "OPENBLAS_NUM_THREADS=1" }, code).out)
  end)

  -- AddressSanitizer reserves terabytes.
  if mocked.sanitized then return end

  -- The limit on CPU time ends an OpenBLAS that waits for memory.
  local function limited(megabytes, code)
    return process.run { "sh", "-c", ('ulimit -t 60; ulimit -v %d; exec "$@"'):format(megabytes * 1024), "sh",
      table.unpack(mocked.command("big_node", { "MOCK_ROOT=" .. support.folder() }, code)) }
  end

  it("runs as many threads as `ulimit -v` has room for", function()
    assert.equal("1\n1\n", limited(500, CORES .. FIT).out)
    assert.equal("5\n1\n", limited(2000, CORES .. FIT).out)
  end)

  it("says so when there is no room for OpenBLAS's work space", function()
    local in_use = tonumber(mocked.run("big_node", {},
      'print(io.open("/proc/self/status"):read "a":match "VmSize:%s*(%d+)")').out) // 1024
    local result = limited(in_use + 60, FIT)
    assert.equal(1, result.status)
    assert.matches("raise `ulimit -v`", result.err, 1, true)
  end)
end)
