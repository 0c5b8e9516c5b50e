-- Runs items on this machine. Each gets a fresh copy of the process, so none sees what another did, wherever it ran.

local ItemFolder = require "vela.batch.item_folder"
local codec = require "vela.store.codec"
local digest = require "vela.core.digest"
local errors = require "vela.base.errors"
local fail = require "vela.base.fail"
local failures = require "vela.base.failures"
local inputs = require "vela.base.inputs"
local settings = require "vela.base.settings"
local worker = require "vela.host.worker"

---@class vela.batch.Outcome
---@field value string? what the item returned, encoded
---@field inputs table<string, vela.Input>? what it read
---@field unheeded string[]? the failures that it met and did not acknowledge
---@field failure string?
---@field out string what it printed
---@field err string

---@class vela.batch.Job
---@field item fun(i: integer): any
---@field stream string what the items' seeds derive from
---@field workers integer
---@field threads integer for each worker
---@field prepare fun(item: integer) called first in each worker

---@class vela.batch.Pool
---@field job vela.batch.Job
---@field workers vela.host.Worker[]
---@field tasks { item: integer, result: file*, out: file*, err: file* }[] one a worker
local Pool = {}
Pool.__index = Pool

local PRIME = (1 << 31) - 1

---Steps through 1 … 2^31 - 1 from a start and by a stride that the stream picks, so no two items get one seed.
---@param stream string
---@param item integer
---@return integer
local function seed_of(stream, item)
  local hex = digest.sha256(stream)
  local start, stride = tonumber(hex:sub(1, 8), 16), 1 + tonumber(hex:sub(9, 16), 16) % (PRIME - 1)
  return 1 + (start + item * stride) % PRIME
end

---@param job vela.batch.Job
---@param item integer
---@param result file*
local function work(job, item, result)
  job.prepare(item)
  settings.seed, settings.threads, settings.interactive = seed_of(job.stream, item), job.threads, false
  math.randomseed(settings.seed)
  -- A real exit would run the parent's finalisers.
  rawset(os, "exit", function() fail "an item may not call os.exit" end)
  failures.take() -- those are the parent's
  local succeeded, value = xpcall(function()
    local returned = table.pack(job.item(item))
    if returned.n > 1 and returned[2] ~= nil then
      fail("an item returns one value, not %d; put them in a table", returned.n)
    end
    return codec.encode(returned[1])
  end, errors.explain)
  ItemFolder.tidy(succeeded)
  local outcome = succeeded and { value = value, inputs = inputs.so_far(), unheeded = failures.take() }
  assert(result:write(codec.encode(outcome or { failure = value })))
end

---@param job vela.batch.Job
---@return vela.batch.Pool
function Pool.new(job) return setmetatable({ job = job, workers = {}, tasks = {} }, Pool) end

---@return boolean
function Pool:has_room() return #self.workers < self.job.workers end

---@param item integer
function Pool:start(item)
  local function must(made, cause) return made or fail("cannot start item %d of the batch: %s", item, cause) end
  local task = { item = item, result = must(io.tmpfile()), out = must(io.tmpfile()), err = must(io.tmpfile()) }
  self.tasks[#self.workers + 1] = task
  table.insert(self.workers, must(worker.start(function() work(self.job, item, task.result) end, task.out, task.err)))
end

---@param file file*
---@return string
local function drain(file)
  local closing <close> = file
  assert(closing:seek "set")
  return assert(closing:read "a")
end

---@param milliseconds integer how long to wait
---@return integer? item one that has ended
---@return vela.batch.Outcome outcome
function Pool:collect(milliseconds)
  local position, crash = worker.wait(self.workers, milliseconds)
  if not position then return nil, {} end
  table.remove(self.workers, position)
  local task = table.remove(self.tasks, position)
  local result = drain(task.result)
  local outcome = crash and { failure = "its process ended with " .. crash } or codec.decode(result)
  outcome.out, outcome.err = drain(task.out), drain(task.err)
  return task.item, outcome
end

function Pool:__close()
  for _, running in ipairs(self.workers) do worker.stop(running) end
end

return Pool
