-- One batch, from its arguments to its results.

local Pool = require "vela.batch.pool"
local Shelf = require "vela.batch.shelf"
local codec = require "vela.store.codec"
local failures = require "vela.base.failures"
local fingerprint = require "vela.store.fingerprint"
local list = require "vela.base.list"
local origin = require "vela.store.origin"
local ranks = require "vela.batch.ranks"
local schedule = require "vela.batch.schedule"
local settings = require "vela.base.settings"

local batches = 0 -- begun so far, by the script or by this item
local places = {} -- by folder: a batch that comes back to one keeps its place in the run, and so its seeds

---@param folder string?
---@return integer place 1 for the first batch of the run
local function take_place(folder)
  if places[folder] then return places[folder] end
  batches = batches + 1
  if folder then places[folder] = batches end
  return batches
end

---What a batch's results depend on.
---@param count integer
---@param item function
---@param seed integer
---@param place integer?
---@return vela.store.Identity
local function identify(count, item, seed, place)
  return list.merged(fingerprint.of_function(item), {
    ["vela's version"] = settings.version,
    ["the script"] = fingerprint.of(settings.code),
    ["the script's arguments"] = fingerprint.of(settings.arguments),
    ["the number of items"] = count,
    ["the seed"] = seed,
    ["the batch's place in the run"] = place,
    ["--simulated"] = settings.simulated or nil,
    ["the blinding"] = origin.blinding(),
  })
end

---@param outcomes vela.batch.Outcome[]
---@return any[] results
---@return vela.BatchFailure[] failed
local function unpack_outcomes(outcomes)
  local results, failed = {}, {}
  for item, outcome in ipairs(outcomes) do
    if outcome.failure then
      results[item], failed[#failed + 1] = false, { item = item, message = outcome.failure }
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
---@return any[] results
---@return vela.BatchFailure[] failures
local function run(count, item, options)
  local shelf ---@type vela.batch.Shelf?
  local seed, place = options.seed or settings.seed, take_place(options.folder)
  local cores = math.min(settings.threads, ranks.cores)
  local workers = math.max(1, math.min(count, options.workers or ranks.size > 1 and 1 or cores))
  local pool <close> = Pool.new {
    item = item, workers = workers, threads = math.max(1, cores // workers),
    stream = "batch " .. seed .. ((options.seed or place == 1) and "" or " at place " .. place),
    prepare = function()
      batches, places = 0, {}
      Shelf.enter_worker(shelf)
      ranks.leave()
    end,
  }
  local identity = identify(count, item, seed, not (options.seed and options.folder) and place or nil)
  local outcomes
  if ranks.rank > 0 then
    outcomes = ranks.serve(pool, identity)
  else
    local crew = ranks.gather(identity)
    local opened <close> = Shelf.open(options.folder, identity)
    shelf = opened
    outcomes = schedule(count, opened, pool, crew)
    ranks.remember(outcomes)
  end
  local results, failed = unpack_outcomes(outcomes)
  if failed[1] then io.stderr:write(("vela: %d of %d items failed\n"):format(#failed, count)) end
  if failed[1] and not options.may_fail then return results, watched(failed, count) end
  if shelf then shelf.finished = true end
  return results, failed
end

return run
