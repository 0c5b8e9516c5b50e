-- Batches across MPI ranks. The first rank runs the script and hands out items; the others sleep until it comes to a
-- batch, catch up, and serve. The first sends { item } to run, and at its next batch every { item, outcome } of this
-- one, then { advance, complete }. The others send { identity, workers } and { item, outcome }.

local codec = require "vela.store.codec"
local fail = require "vela.base.fail"
local mpi = require "vela.host.mpi"
local output = require "vela.base.output"
local provenance = require "vela.store.provenance"
local settings = require "vela.base.settings"
local system = require "vela.host.system"
local worker = require "vela.host.worker"

local ranks = {
  rank = 0,
  size = 1,
  cores = math.maxinteger, -- this rank's share of its machine
  POLL_MILLISECONDS = 2,
}

-- What Open MPI, MPICH and srun tell the processes that they start.
local SIZE_VARIABLES = { "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS" }

local last_outcomes ---@type vela.batch.Outcome[]? of the latest batch, which the other ranks need to go on

---@return integer size
---@return string? variable that says so
local function launched()
  for _, name in ipairs(SIZE_VARIABLES) do
    local size = math.tointeger(tonumber(os.getenv(name) or ""))
    if size then return size, name end
  end
  return 1
end

---@param rank integer
---@param message table
local function send(rank, message) mpi.send(rank, codec.encode(message)) end

---@return table? message
---@return integer sender
local function receive()
  local bytes, sender = mpi.receive()
  if bytes ~= "" then return bytes and codec.decode(bytes), sender end
  if ranks.rank > 0 then os.exit(true) end
  return fail("MPI rank %d has stopped; every rank must be able to run the script up to the batch", sender)
end

---@return table message
---@return integer sender
local function await()
  while true do
    local message, sender = receive()
    if message then return message, sender end
    worker.wait({}, ranks.POLL_MILLISECONDS)
  end
end

local NOWHERE = "/dev/null"
local stderr = io.stderr

---@param library table
---@param name string
---@param instead fun(original: function, ...: any): ...
local function divert(library, name, instead)
  local original = library[name]
  library[name] = function(...)
    if output.repeating then return instead(original, ...) end
    return original(...)
  end
end

---A rank other than the first gets a batch's function by running the script up to it. The first has been through those
---lines already, so here they print nothing and change no file.
local function fall_silent()
  mpi.mute()
  rawset(io, "stderr", assert(io.open(NOWHERE, "w")))
  output.repeating = true
  divert(io, "open", function(open, path, mode) return open(mode and mode:find "[wa+]" and NOWHERE or path, mode) end)
  divert(io, "output", function(choose, file) return choose(type(file) == "string" and NOWHERE or file) end)
  divert(os, "remove", function() return true end)
  divert(os, "rename", function() return true end)
end

---Under a launcher, joins the other ranks. All but the first then wait here for its first batch, or exit with it.
function ranks.join()
  local expected = launched()
  if expected == 1 or not mpi.join then return end
  local sharers
  ranks.rank, ranks.size, sharers = mpi.join(SIZE_VARIABLES)
  ranks.cores = math.max(1, system.cores // sharers)
  if ranks.size ~= expected then
    fail("%d processes were started, but MPI joins only %d; with srun, try --mpi=pmix", expected, ranks.size)
  end
  if ranks.rank == 0 then return end
  settings.threads = math.min(settings.threads, ranks.cores)
  fall_silent()
  await()
end

---Makes a worker a process on its own, in which a batch stays local.
function ranks.leave()
  ranks.rank, ranks.size = 0, 1
  if output.repeating then rawset(io, "stderr", stderr) end
  output.repeating = false
end

---The other ranks, as the first sees them.
---@class vela.batch.RemoteWorkers
---@field free integer[] a rank for each idle worker
local RemoteWorkers = {}
RemoteWorkers.__index = RemoteWorkers

---Waits for the other ranks to come to this batch.
---@param facts vela.store.Identity
---@return vela.batch.RemoteWorkers
function ranks.gather(facts)
  local size, variable = launched()
  if size > 1 then
    fail("this is one of %d processes, but vela was built without MPI. Build it with `make MPI=1`; or, if this process "
      .. "is to work alone, unset %s", size, variable)
  end
  for rank = 1, ranks.size - 1 do
    for item, outcome in ipairs(last_outcomes or {}) do send(rank, { item = item, outcome = outcome }) end
    send(rank, { advance = true, complete = last_outcomes ~= nil })
  end
  last_outcomes = nil
  local free, missing, mismatch = {}, ranks.size - 1, nil
  while missing > 0 do
    local message, sender = await()
    if message.identity then -- anything else is left over from a batch that ended in an error
      missing = missing - 1
      mismatch = mismatch or provenance.changes(facts, message.identity)
      for _ = 1, message.workers do free[#free + 1] = sender end
    end
  end
  if mismatch then fail("the MPI ranks do not agree on this batch: from one to another, %s", mismatch) end
  return setmetatable({ free = free }, RemoteWorkers)
end

---@return boolean
function RemoteWorkers:has_room() return #self.free > 0 end

---@param item integer
function RemoteWorkers:start(item) send(table.remove(self.free), { item = item }) end

---@return integer? item one that has ended
---@return vela.batch.Outcome outcome
function RemoteWorkers:collect()
  if ranks.size == 1 then return nil, {} end
  local message, sender = receive()
  if not message then return nil, {} end
  self.free[#self.free + 1] = sender
  return message.item, message.outcome
end

---@param outcomes vela.batch.Outcome[] of a batch that has ended
function ranks.remember(outcomes) last_outcomes = ranks.size > 1 and outcomes or nil end

---Runs the items that the first rank sends, until it comes to its next batch or exits.
---@param pool vela.batch.Pool
---@param facts vela.store.Identity
---@return vela.batch.Outcome[] outcomes of every item, wherever it ran
function ranks.serve(pool, facts)
  send(0, { identity = facts, workers = pool.job.workers })
  local outcomes = {}
  while true do
    local message = receive()
    if not message then
      local item, outcome = pool:collect(ranks.POLL_MILLISECONDS)
      if item then send(0, { item = item, outcome = outcome }) end
    elseif message.advance then
      if not message.complete then fail "the batch failed on the first MPI rank" end
      return outcomes
    elseif message.outcome then
      outcomes[message.item] = message.outcome
    else
      pool:start(message.item)
    end
  end
end

return ranks
