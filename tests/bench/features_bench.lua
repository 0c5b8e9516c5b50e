-- The processor time and added memory of each public feature, as users call it: at its usual size, and at ten times
-- that. Each group and size runs in a process of its own, on one thread. Arguments name the groups to run.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local disk = require "vela.base.disk"
local layout = require "vela.base.layout"
local list = require "vela.base.list"

local GROUPS = { "tables", "catalogues", "plots", "flow", "calibrators", "hosts", "surveys", "parameters",
  "expressions", "ladder", "dark_energy", "covariances", "studies" }

-- This process's own, and that of the programs that it has waited for, such as gnuplot.
local function seconds()
  local waited, waited_system = disk.read "/proc/self/stat":match(".*%)" .. (" %S+"):rep(13) .. " (%d+) (%d+)")
  return os.clock() + (waited + waited_system) / 100
end

local function megabytes(field) return disk.read "/proc/self/status":match(field .. ":%s*(%d+)") / 1000 end

local function time(label, action, ...)
  collectgarbage()
  assert(io.open("/proc/self/clear_refs", "w")):write "5":close() -- forgets the peak
  local started, held = seconds(), megabytes "VmRSS"
  local result = action(...)
  print(("%s\t%.2f\t%.0f"):format(label, seconds() - started, megabytes "VmHWM" - held))
  io.stdout:flush()
  return result
end

if tonumber(arg[2] or "") then return require("bench.features." .. arg[1]).run(time, tonumber(arg[2])) end

local rows = {}
for _, group in ipairs(arg[1] and arg or GROUPS) do
  local folders = { os.tmpname(), os.tmpname() }
  local runs = list.map({ 1, 10 }, function(scale, i)
    os.remove(folders[i])
    return assert(io.popen(("%q --quiet --threads 1 --out %q %q %s %d"):format(settings.executable, folders[i], arg[0],
      group, scale)))
  end)
  rows[#rows + 1] = { require("bench.features." .. group).USUAL:upper(), "", "", "", "" }
  for line in runs[1]:lines() do
    local label, usual, memory = line:match "(.*)\t(.*)\t(.*)"
    local large, more = (runs[2]:read "l" or ""):match "\t(.*)\t(.*)"
    rows[#rows + 1] = { "  " .. label, usual, large or "-", memory, more or "" }
  end
  for i, run in ipairs(runs) do
    if not run:close() then rows.has_failed = true end
    disk.discard(folders[i])
  end
end
print(layout.grid(rows, { header = { "", "s", "s, × 10", "MB", "MB, × 10" }, align = "lrrrr" }))
assert(not rows.has_failed, "a feature failed")
