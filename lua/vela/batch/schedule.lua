-- Hands a batch's items to whoever is free, keeps those that finish, and prints what they printed, in order.

local Progress = require "vela.base.progress"
local inputs = require "vela.base.inputs"
local list = require "vela.base.list"
local note = require "vela.base.note"
local ranks = require "vela.batch.ranks"

local LOCAL_WAIT_MILLISECONDS = 200

---@param count integer
---@param folder vela.batch.ItemFolder
---@return table<integer, vela.batch.Outcome> outcomes those kept from an earlier run
---@return integer[] waiting the others, last first
local function take_stock(count, folder)
  local outcomes, waiting, checksums, changed = {}, {}, {}, nil
  local function stale_input(outcome)
    return list.find(list.keys(outcome.inputs), function(phrase)
      checksums[phrase] = checksums[phrase] or inputs.checksum(outcome.inputs[phrase])
      return checksums[phrase] ~= outcome.inputs[phrase].checksum or checksums[phrase] == inputs.UNKNOWN
    end)
  end
  for item = count, 1, -1 do
    local outcome = folder:get(item)
    local stale = outcome and stale_input(outcome)
    if outcome and not stale then outcomes[item] = outcome else table.insert(waiting, item) end
    changed = stale or changed
  end
  if changed then note("items whose inputs may have changed, such as %s, run again", changed) end
  if #waiting < count then note("%d of %d items are done already, in %s", count - #waiting, count, folder.path) end
  return outcomes, waiting
end

---@param item integer
---@param outcome vela.batch.Outcome
local function relay(item, outcome)
  io.stdout:write(outcome.out)
  io.stdout:flush()
  io.stderr:write(outcome.err, outcome.failure and ("vela: item %d failed: %s\n"):format(item, outcome.failure) or "")
  outcome.out, outcome.err = "", ""
end

---@param pool vela.batch.Pool
---@param remote vela.batch.RemoteWorkers
---@return integer? item one that has ended, after a short wait at most
---@return vela.batch.Outcome outcome
local function collect(pool, remote)
  local item, outcome = remote:collect()
  if item then return item, outcome end
  return pool:collect(ranks.size > 1 and ranks.POLL_MILLISECONDS or LOCAL_WAIT_MILLISECONDS)
end

---@param count integer
---@param folder vela.batch.ItemFolder
---@param pool vela.batch.Pool
---@param remote vela.batch.RemoteWorkers
---@return vela.batch.Outcome[]
local function schedule(count, folder, pool, remote)
  local outcomes, waiting = take_stock(count, folder)
  local progress <close> = Progress.new()
  local done, relayed = count - #waiting, 0
  while true do
    for _, workers in ipairs { remote, pool } do
      while #waiting > 0 and workers:has_room() do workers:start(table.remove(waiting)) end
    end
    while outcomes[relayed + 1] do
      progress:wipe()
      relayed = relayed + 1
      relay(relayed, outcomes[relayed])
    end
    if done == count then return outcomes end
    progress:show("batch", done / count, ("%d of %d items done"):format(done, count))
    local item, outcome = collect(pool, remote)
    if item and not outcome.failure then folder:put(item, outcome) end
    if item then outcomes[item], done = outcome, done + 1 end
  end
end

return schedule
