-- Many fits at once, on this machine or across MPI ranks.

local ItemFolder = require "vela.batch.item_folder"
local Pool = require "vela.batch.pool"
local check = require "vela.base.check"
local codec = require "vela.store.codec"
local fail = require "vela.base.fail"
local failures = require "vela.base.failures"
local identity = require "vela.store.identity"
local list = require "vela.base.list"
local ranks = require "vela.batch.ranks"
local schedule = require "vela.batch.schedule"
local settings = require "vela.base.settings"

ranks.join()

local ended = 0 -- batches, of the script or of this item. One that was interrupted may be tried again in its place

---@class vela.BatchOptions
---@field folder string? where finished items are kept for good; by default they are kept until the script ends well
---@field workers integer? items that run at once: one a thread, or under MPI one on each rank
---@field seed integer? what the items' seeds derive from; by default `--seed` and the batch's place in the run
---@field may_fail boolean? true if failed items are expected, and are not to make the exit status 1

---@class vela.BatchFailure
---@field item integer
---@field message string

---@param outcomes vela.batch.Outcome[]
---@return any[] results
---@return vela.BatchFailure[] failed
local function unpack_outcomes(outcomes)
  local results, failed = {}, {}
  for item, outcome in ipairs(outcomes) do
    if outcome.failure then
      results[item] = false
      table.insert(failed, { item = item, message = outcome.failure })
    else
      results[item] = codec.decode(outcome.value)
      for _, message in ipairs(outcome.unheeded) do
        failures.record(("in item %d of a batch: %s"):format(item, message))
      end
    end
  end
  return results, failed
end

---@param failed vela.BatchFailure[]
---@param count integer
---@return vela.BatchFailure[] stand_in becomes the plain list when it is first read, which acknowledges the failure
local function watched(failed, count)
  local failure = failures.record(("%d of %d items of a batch failed. If that is expected, read the failures that "
    .. "vela.batch returns, or give it may_fail = true"):format(#failed, count))
  local function read(stand_in)
    failure:acknowledge()
    stand_in.unread = nil
    return table.move(failed, 1, #failed, 1, setmetatable(stand_in, nil))
  end
  return setmetatable({ unread = failed }, { -- so that `next` does not find it empty
    __index = function(stand_in, key) return read(stand_in)[key] end,
    __len = function(stand_in) return #read(stand_in) end,
    __pairs = function(stand_in) return pairs(read(stand_in)) end,
  })
end

---@param count integer
---@param item fun(i: integer): any
---@param options vela.BatchOptions checked
---@return vela.batch.Outcome[] outcomes
---@return vela.batch.ItemFolder? folder on the first MPI rank
local function run(count, item, options)
  local seed, place = options.seed or settings.seed, ended + 1
  local facts = list.merged(identity.of_function(item),
    { ["the number of items"] = count, ["the seed"] = seed, ["the batch's place in the run"] = place })
  local cores = math.min(settings.threads, ranks.cores)
  local workers = math.max(1, math.min(count, options.workers or (ranks.size > 1 and 1 or cores)))
  local remote = ranks.rank == 0 and ranks.gather(facts)
  local folder <close> = remote and ItemFolder.open(options.folder, facts) or nil
  local pool <close> = Pool.new {
    item = item, workers = workers, threads = math.max(1, cores // workers),
    stream = "batch " .. seed .. ((options.seed or place == 1) and "" or " at place " .. place),
    prepare = function(number)
      ended = 0
      identity.enter_item(identity.checksum { facts, number })
      ItemFolder.enter_worker(folder)
      ranks.leave()
    end,
  }
  if not (remote and folder) then return ranks.serve(pool, facts) end
  local outcomes = schedule(count, folder, pool, remote)
  ranks.remember(outcomes)
  return outcomes, folder
end

---Runs `item(1)` to `item(count)` in parallel, each in its own process and with its own seed, and gives the same
---results with any number of workers or MPI ranks. With `--resume`, a killed batch goes on where it stopped.
---@param count integer
---@param item fun(i: integer): any returns one value: plain Lua data, with tables, columns, modes and fits in it
---@param options? vela.BatchOptions
---@return any[] results what each item returned, or `false` where it failed
---@return vela.BatchFailure[] failures unless the script reads this list, a failed item makes the exit status 1
local function batch(count, item, options)
  count = check.count(count, "the number of items of a batch", 0)
  if type(item) ~= "function" then fail("batch takes a function of the item's number, not %s", check.describe(item)) end
  options = check.options(options, { "folder", "workers", "seed", "may_fail" }, "batch")
  if #options > 0 then fail 'the options of batch have names, as in { folder = "mocks" }' end
  local may_fail = check.flag(options.may_fail, "may_fail")
  local outcomes, folder = run(count, item, {
    folder = options.folder ~= nil and check.text(options.folder, "folder") or nil,
    workers = options.workers ~= nil and check.count(options.workers, "workers") or nil,
    seed = options.seed ~= nil and check.count(options.seed, "seed", 0) or nil,
  })
  ended = ended + 1
  local results, failed = unpack_outcomes(outcomes)
  if failed[1] then io.stderr:write(("vela: %d of %d items failed\n"):format(#failed, count)) end
  if failed[1] and not may_fail then return results, watched(failed, count) end
  if folder then folder.finished = true end
  return results, failed
end

return batch
