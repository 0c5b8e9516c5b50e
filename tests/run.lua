-- run.lua [--option=for-busted ...] [file or folder ...]
-- Runs the specs inside vela: each file in a process of its own, and as many side by side as there are cores.
local files = require "vela.core.files"
local process = require "vela.host.process"
local settings = require "vela.base.settings"
local worker = require "vela.host.worker"

local TOTALS = "(%d+) passed, (%d+) failed, (%d+) skipped\n"

local function add_specs(path, specs)
  local kind = assert(files.kind(path), "there is no spec " .. path)
  if kind == "file" then return table.insert(specs, path) end
  local names = assert(files.list(path))
  table.sort(names)
  for _, name in ipairs(names) do
    local inner = path .. "/" .. name
    if name:find "_spec%.lua$" or files.kind(inner) == "folder" then add_specs(inner, specs) end
  end
end

local options, specs = {}, {}
for _, argument in ipairs(arg) do
  if argument:find "^%-%-" then table.insert(options, argument) else add_specs(argument, specs) end
end
if #options == #arg then add_specs(settings.root .. "/tests", specs) end

-- The specs share the fits that they keep here.
local shared = io.popen("mktemp -d"):read "l"
local _ <close> = setmetatable({}, { __close = function() process.run { "rm", "-rf", shared } end })

local function start(spec)
  local output = assert(io.tmpfile())
  local command = { "env", "VELA_SHARED_FITS=" .. shared, settings.executable, "--seed", tostring(settings.seed),
    settings.root .. "/tests/run_file.lua", spec, table.unpack(options) }
  local running = assert(worker.start(function()
    local finished = assert(process.run(command))
    io.write(finished.err, finished.out)
    io.flush()
    os.exit(finished.status)
  end, output, output))
  return running, { spec = spec, output = output }
end

local passed, failed, skipped, failing = 0, 0, 0, {}

-- A process that crashes, or in which a sanitizer finds a leak at its exit, fails whatever its tests said.
local function report(job, crash)
  job.output:seek "set"
  local text = job.output:read "a"
  job.output:close()
  local passes, failures, skips = text:match(TOTALS)
  passed, failed, skipped = passed + (passes or 0), failed + (failures or 0), skipped + (skips or 0)
  io.write((text:gsub(TOTALS, "")))
  if not passes or crash and failures == "0" then
    print(("FAILED %s: %s"):format(job.spec, crash or "it gave no totals"))
    failed = failed + 1
  end
  if crash or failures ~= "0" then table.insert(failing, job.spec) end
  io.flush()
end

local workers, jobs = {}, {}
while specs[1] or workers[1] do
  if specs[1] and #workers < settings.threads then
    workers[#workers + 1], jobs[#jobs + 1] = start(table.remove(specs, 1))
  else
    local position, crash = worker.wait(workers, 1000)
    if position then
      table.remove(workers, position)
      report(table.remove(jobs, position), crash)
    end
  end
end

if failing[1] then print("Failures are above, in " .. table.concat(failing, ", ")) end
print(("%d passed, %d failed, %d skipped"):format(passed, failed, skipped))
os.exit(failed == 0 and passed + skipped > 0, true)
